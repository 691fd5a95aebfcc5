import { basename, dirname, join } from "node:path";
import type { Session } from "../../core/session.ts";
import { bullets, distinctSlug, oneLine, slugify } from "../../core/text.ts";
import { readProofs } from "../../proofs/store.ts";
import { FEATURE_FILE, FEATURES_FOLDER, featureName, listFeatures } from "../../recipe/features.ts";
import type { Recipe } from "../../recipe/types.ts";
import { type Feature, featureSchema, type Question, questionsSchema } from "./answer.ts";
import { addCheckFiles, type Files, placesAt, printData } from "./check-files.ts";
import { Drafter } from "./drafter.ts";
import { type Drafted, save } from "./save.ts";

/** Puts the questions to a person, and gives an answer to each. */
export type Interview = (questions: readonly Question[]) => Promise<string[]>;

/** A name is what ties a run branch and proofs to a feature, so no two have the same. */
async function nameAndFolder(recipe: Recipe, wanted: string): Promise<{ name: string; folder: string }> {
  const others = await listFeatures(recipe.root);
  const taken = new Set([recipe.slug, ...others.map(featureName)]);
  const slug = distinctSlug(wanted.slice(0, 40), "feature");
  let name = slug;
  for (let copy = 2; taken.has(name); copy++) name = `${slug}-${copy}`;
  const number = Math.max(0, ...others.map((path) => Number.parseInt(basename(dirname(path)), 10) || 0)) + 1;
  return { name, folder: `${FEATURES_FOLDER}/${String(number).padStart(2, "0")}-${name}` };
}

function briefText({ title, brief, assumptions = [] }: Feature["increments"][number]): string {
  const body = brief.replaceAll("\r\n", "\n").trim();
  const assumed = bullets(assumptions.map((each) => oneLine(each, Number.POSITIVE_INFINITY)));
  const parts = [!body.startsWith("# ") && `# ${oneLine(title)}`, body, assumed && `## Assumptions\n\n${assumed}`];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

async function saveFeature(session: Session, idea: string, feature: Feature): Promise<Drafted> {
  const { recipe } = session;
  const { name, folder } = await nameAndFolder(recipe, feature.name);
  const files: Files = new Map();
  const prd = [];
  for (const [index, increment] of feature.increments.entries()) {
    const isLone = feature.increments.length === 1;
    const prefix = `${folder}/${isLone ? "" : `${index + 1}-`}`;
    const path = `${prefix}${isLone ? "brief" : slugify(increment.title, "brief")}.md`;
    files.set(path, briefText(increment));
    prd.push({ path, ...(await addCheckFiles(recipe.root, files, increment, placesAt(prefix))) });
  }
  const path = `${folder}/${FEATURE_FILE}`;
  files.set(path, printData(path, { name, description: session.supervisor.redact(idea), prd }));
  return save(session, join(recipe.root, path), files);
}

/** Has an agent turn an idea into a feature's briefs and checks. With no `interview` it may ask no questions. */
export async function newFeature(
  session: Session,
  forAgent: () => Promise<Session>,
  idea: string,
  interview?: Interview,
): Promise<Drafted> {
  const proofs = await readProofs(session.workspace);
  const drafter = await Drafter.open(session, forAgent);
  const schema = featureSchema(
    drafter.limits,
    proofs.map(({ path }) => path),
  );
  const variables = {
    idea: session.supervisor.redact(idea),
    proofs: bullets(proofs.map(({ path, assertion }) => `${path}: ${oneLine(assertion.statement, 300)}`)),
  };
  const ask = (label: string, mayAsk: boolean): Promise<unknown> =>
    drafter.ask({
      subject: idea,
      label,
      variables: { ...variables, mayAsk },
      schemaFor: (found) => (mayAsk && "questions" in found ? questionsSchema : schema),
    });

  const mayAsk = !!interview && !(await drafter.notes(idea)).replies;
  let answer = (await ask("new", mayAsk)) as Feature | { questions: Question[] };
  if ("questions" in answer) {
    const replies = (await interview?.(answer.questions)) ?? [];
    const pairs = answer.questions.map(({ question }, at) => `${question}\n  Answer: ${replies[at]}`);
    await drafter.keep(idea, { replies: bullets(pairs) });
    answer = (await ask("new-answered", false)) as Feature;
  }
  const drafted = await saveFeature(session, idea, answer);
  await drafter.discardNotes();
  return { ...drafted, contradicted: answer.contradicts };
}
