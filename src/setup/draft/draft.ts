import { existsSync } from "node:fs";
import { posix, resolve } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { readText, relativePath } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { bullets, distinctSlug } from "../../core/text.ts";
import { serverFromScripts } from "../../recipe/app.ts";
import { briefProblem } from "../../recipe/brief.ts";
import { projectOfFeature } from "../../recipe/features.ts";
import type { Assertion, Recipe } from "../../recipe/types.ts";
import { type Checks, checksSchema, isEmpty } from "./answer.ts";
import { addCheckFiles, block, type Files, type Places, placesAt, printData, readData } from "./check-files.ts";
import { Drafter } from "./drafter.ts";
import { wireChecks } from "./recipe-edits.ts";
import { type Drafted, save } from "./save.ts";

type Spec = Record<string, unknown>;

function placesOf(recipe: Recipe, brief: string, index: number): Places {
  const isLone = recipe.increments.length === 1;
  if (projectOfFeature(recipe.path)) {
    return placesAt(`${relativePath(recipe.root, resolve(recipe.path, ".."))}/${isLone ? "" : `${index + 1}-`}`);
  }
  const own = placesAt(`.harness/checks/${index + 1}-${posix.parse(brief).name}.`);
  const usual = recipe.schemaVersion === 3 ? "eval" : "acceptance-contract";
  return isLone ? { ...own, contract: `.harness/${usual}.json` } : own;
}

/** The files that the recipe names for an increment, whether or not they exist yet. */
function namedFor(spec: Spec, index: number): Partial<Places> {
  const entry = block([spec.prd].flat()[index]);
  const shared = spec.contract ?? spec.eval;
  const contract = entry.contract ?? entry.eval ?? (Array.isArray(shared) ? shared[index] : shared);
  const named = Object.entries({ ...entry, contract }).filter(([, path]) => typeof path === "string");
  return Object.fromEntries(named.map(([key, path]) => [key, String(path).replaceAll("\\", "/")]));
}

/** The drafted assertions that the contract lacks, under ids that it does not use. */
function beside(present: readonly Assertion[], drafted: unknown): unknown[] {
  const taken = new Set(present.map(({ id }) => id.toLowerCase()));
  const added = [drafted ?? []]
    .flat()
    .map(block)
    .filter((each) => !present.some(({ statement }) => statement === each.statement));
  return added.map((assertion) => {
    let id = String(assertion.id);
    for (let copy = 2; taken.has(id.toLowerCase()); copy++) id = `${assertion.id}-${copy}`;
    taken.add(id.toLowerCase());
    return { ...assertion, id };
  });
}

/** A static or smoke file that the recipe names and that is missing takes the first brief's checks. Gives the rest. */
async function fillMissing({ recipe, workspace }: Session, spec: Spec, checks: Checks, files: Files): Promise<Checks> {
  const { static: statics, playwright } = block(spec.validators);
  const isMissing = (path: unknown): path is string =>
    typeof path === "string" && !existsSync(resolve(recipe.root, path));
  const rest = { ...checks };
  if (isMissing(statics)) {
    files.set(statics, printData(statics, checks.static ?? {}));
    rest.static = undefined;
  }
  // The server comes from the project and never from the agent, since it is a command that will be run.
  const server = isMissing(playwright) && (await serverFromScripts(workspace, recipe.project));
  if (server) {
    const routes = isEmpty(checks.routes) ? ["/"] : checks.routes;
    files.set(playwright, printData(playwright, { server, routes }));
    rest.routes = undefined;
  }
  return rest;
}

/** Has an agent propose checks for each of the recipe's briefs, writes them as new files and names them in the recipe. */
export async function draftChecks(session: Session, forAgent: () => Promise<Session>): Promise<Drafted> {
  const { recipe } = session;
  const problem =
    recipe.increments.length === 0 ? "The recipe has no brief (prd) to draft from." : await briefProblem(recipe);
  if (problem) throw new Refusal(problem);

  const drafter = await Drafter.open(session, forAgent);
  const answers: Checks[] = [];
  for (const [index, { id, brief, contract }] of recipe.increments.entries()) {
    const variables = {
      prd: brief,
      earlierBriefs: recipe.increments
        .slice(0, index)
        .map((step) => step.id)
        .join(", "),
      presentAssertions: bullets(contract?.assertions.map((each) => `${each.id}: ${each.statement}`) ?? []),
    };
    const request = { subject: `${id}\n${brief}`, label: `draft-${distinctSlug(id, "brief")}`, variables };
    answers.push((await drafter.ask({ ...request, schemaFor: () => checksSchema(brief, drafter.limits) })) as Checks);
  }

  // The recipe is read only now, since the user may have edited it while the agent worked.
  const spec = block(await readData(recipe.path));
  const files: Files = new Map();
  const entries = [];
  for (const [index, step] of recipe.increments.entries()) {
    const answer = {
      ...answers[index],
      assertions: beside(step.contract?.assertions ?? [], answers[index]?.assertions),
    };
    const checks = index === 0 ? await fillMissing(session, spec, answer, files) : answer;
    const places = placesOf(recipe, step.id, index);
    entries.push({
      path: step.id,
      ...(await addCheckFiles(recipe.root, files, checks, places, namedFor(spec, index))),
    });
  }
  // A feature's contract is graded with no setting.
  const enablesEvaluator =
    !("validator" in spec) && !projectOfFeature(recipe.path) && entries.some(({ contract }) => contract);
  const wired = wireChecks((await readText(recipe.path)) ?? "", entries, enablesEvaluator);
  files.set(relativePath(recipe.root, recipe.path), wired);
  const drafted = await save(session, recipe.path, files);
  await drafter.discardNotes();
  return drafted;
}
