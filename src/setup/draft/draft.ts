import { mkdir, writeFile } from "node:fs/promises";
import { format, parse, resolve } from "node:path";
import { parse as parseYaml, stringify } from "yaml";
import { createAgent } from "../../agents/create.ts";
import { Refusal } from "../../core/errors.ts";
import { readText, relativePath } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import type { Step } from "../../core/step.ts";
import { briefProblem } from "../../recipe/brief.ts";
import { DEFAULTS } from "../../recipe/defaults.ts";
import { isBlock } from "../../recipe/document.ts";
import { listScripts } from "../../recipe/scripts.ts";
import { findServers } from "../../recipe/server.ts";
import type { Recipe } from "../../recipe/types.ts";
import { type Proposal, propose } from "./proposal.ts";

/** Paths are relative to the project root. */
export interface DraftedFile {
  path: string;
  /** The existing file that it would replace. */
  replaces?: string;
  /** The setting that the recipe needs before a run uses it. */
  setting?: string;
}

interface Planned {
  path: string;
  content: unknown;
  setting?: string;
  /** The file's present checks are carried into the draft. */
  extends?: boolean;
}

const SMOKE_FILE = ".harness/validators/smoke.yaml";

const readYaml = async (path: string): Promise<unknown> =>
  parseYaml((await readText(path)) ?? "", { uniqueKeys: false });
const block = (value: unknown): Record<string, unknown> => (isBlock(value) ? value : {});

/** Lists are joined without repeats, and blocks key by key. Elsewhere what exists wins. */
function merge(existing: unknown, added: unknown): unknown {
  if (Array.isArray(added)) {
    return [...new Map([existing ?? [], added].flat().map((item) => [JSON.stringify(item), item])).values()];
  }
  if (!isBlock(added)) return existing ?? added;
  const merged = Object.entries(added).map(([key, value]) => [key, merge(block(existing)[key], value)]);
  return { ...block(existing), ...Object.fromEntries(merged) };
}

const isEmpty = (value: unknown): boolean =>
  value == null || (Array.isArray(value) ? value.length === 0 : isBlock(value) && Object.values(value).every(isEmpty));

/** The file that the recipe names, whether or not it exists yet, or else the usual one and how to name it. */
function place(named: unknown, usual: string, setting: string): Pick<Planned, "path" | "setting"> {
  return typeof named === "string" ? { path: named } : { path: usual, setting: `${setting}: ${usual}` };
}

function planChecks(recipe: Recipe, spec: Record<string, unknown>, step: Step, proposal: Proposal): Planned[] {
  const key = recipe.schemaVersion === 3 ? "eval" : "contract";
  const index = recipe.increments.indexOf(step);
  const entry = block([spec.prd].flat()[index]);
  const shared = spec.contract ?? spec.eval;
  const named = entry.contract ?? entry.eval ?? (Array.isArray(shared) ? shared[index] : undefined);
  const usual = key === "eval" ? "eval" : "acceptance-contract";
  const own = `.harness/checks/${index + 1}-${parse(step.id).name}`;
  const [contract, statics] =
    recipe.increments.length === 1
      ? [
          place(named ?? shared, `.harness/${usual}.json`, key),
          { path: String(block(spec.validators).static ?? DEFAULTS.static) },
        ]
      : [
          place(named, `${own}.contract.json`, `in the prd entry { path: ${step.id} }, ${key}`),
          place(entry.static, `${own}.static.json`, `in the prd entry { path: ${step.id} }, static`),
        ];
  return [
    { ...contract, content: { assertions: proposal.assertions } },
    ...(isEmpty(proposal.static) ? [] : [{ ...statics, content: proposal.static, extends: true }]),
  ];
}

/** The server comes from the project and never from the agent, since it is a command that will be run. */
async function planSmoke({ recipe, workspace, emit }: Session, named: unknown, routes: unknown): Promise<Planned[]> {
  if (isEmpty(routes)) return [];
  const { live, built } = findServers(await listScripts(workspace, recipe.project));
  const { command, url } = recipe.server ?? live ?? built ?? {};
  if (command) {
    return [
      {
        ...place(named, SMOKE_FILE, "validators.playwright"),
        content: { server: { command, url }, routes },
        extends: true,
      },
    ];
  }
  emit({
    type: "notice",
    kind: "skipped",
    message: "No smoke file was drafted: package.json has no dev, start or serve script.",
  });
  return [];
}

/** Writes `x.json`, or else the first free one of `x.draft.json`, `x.draft-2.json` and so on. */
async function writeNew(root: string, { path, content, setting, extends: extending }: Planned): Promise<DraftedFile> {
  const wanted = resolve(root, path);
  const data = extending ? merge(await readYaml(wanted), content) : content;
  const text = /\.json$/i.test(path) ? `${JSON.stringify(data, null, 2)}\n` : stringify(data, { lineWidth: 0 });
  const { dir, name, ext } = parse(wanted);
  await mkdir(dir, { recursive: true });
  for (let taken = 0; ; taken++) {
    const file = format({ dir, ext, name: name + (["", ".draft"][taken] ?? `.draft-${taken}`) });
    try {
      await writeFile(file, text, { flag: "wx" });
      return { path: relativePath(root, file), replaces: taken > 0 ? relativePath(root, wanted) : undefined, setting };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

/** Has an agent propose checks for each brief, and writes them as new files once all are valid. */
export async function draftChecks(session: Session, forAgent: () => Promise<Session>): Promise<DraftedFile[]> {
  const { recipe } = session;
  const problem =
    recipe.increments.length === 0 ? "The recipe has no brief (prd) to draft from." : await briefProblem(recipe);
  if (problem) throw new Refusal(problem);

  const agent = createAgent(await forAgent(), "drafter");
  const spec = block(await readYaml(recipe.path));
  const planned: Planned[] = [];
  for (const step of recipe.increments) {
    const proposal = await propose(session, agent, step);
    planned.push(...planChecks(recipe, spec, step, proposal));
    // Smoke routes must hold from the first increment on, when the later ones' pages do not exist.
    if (step === recipe.increments[0])
      planned.push(...(await planSmoke(session, block(spec.validators).playwright, proposal.routes)));
  }
  return Promise.all(planned.map((each) => writeNew(recipe.root, each)));
}
