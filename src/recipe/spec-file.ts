import { existsSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { Refusal } from "../core/errors.ts";
import { baselineOf, DEFAULT_RECIPE } from "./defaults.ts";
import { type Document, displayPath, isBlock, readDocument } from "./document.ts";
import { FEATURES_FOLDER, featureName, projectOfFeature } from "./features.ts";
import { governanceKeys } from "./schema/governance.ts";
import { featureFile, type Spec, specFile } from "./schema/spec.ts";

export interface SpecFile {
  path: string;
  document: Document<Spec>;
  /** For a feature: the project's recipe, whose settings it shares. */
  settings?: SpecFile;
  /** The project has features, which bring their own contracts. */
  hasFeatures: boolean;
  /** The project root. */
  root: string;
  /** A plan or a governance file gives the work, so no baseline, brief or web app is needed. */
  planned: boolean;
}

function checkBaseline({ broken, report }: Document<Spec>, spec: Spec, optional: boolean): void {
  if (spec.extend?.baseline) {
    const advice = spec.baseline ? "It has no effect beside baseline." : "Move it to the top level.";
    const command = spec.schemaVersion === 1 ? " `hedera-harness migrate` does that." : "";
    report(
      ["extend"],
      `extend.baseline is the old spelling of baseline. ${advice}${spec.baseline ? "" : command}`,
      "warning",
    );
  }
  if (optional || broken.has("baseline") || broken.has("extend")) return;
  const example = "such as { name: install, command: yarn install }";
  if (!spec.baseline && !spec.extend?.baseline) {
    report([], `missing key "baseline". Add baseline.commands with an entry named install, ${example}`);
  } else if (!baselineOf(spec).some(({ name }) => name === "install")) {
    report([spec.baseline ? "baseline" : "extend"], `baseline.commands needs an entry named "install", ${example}`);
  }
}

/** The rules that span keys. */
function checkSpec(document: Document<Spec>, spec: Spec, planned: boolean): void {
  const { broken, report } = document;
  if (!spec.name && !broken.has("name")) report([], 'missing key "name". It names the run branch');
  checkBaseline(document, spec, planned);
  if (spec.prd?.length === 0) report(["prd"], "prd: needs at least one brief");
  if (spec.logging != null)
    report(["logging"], "logging has no effect. Logs are always under .harness/runs/.", "warning");
  if (spec.seed != null) {
    report(
      ["seed"],
      "seed has no effect. A run works on the project that it is in; `hedera-harness init <dir>` clones a project.",
      "warning",
    );
  }
  const { enabled, command, args = [], env = {}, timeoutMs } = spec.validator ?? {};
  if (enabled && !command && (args.length > 0 || Object.keys(env).length > 0 || timeoutMs)) {
    report(["validator"], "validator has no command, so its args, env and timeoutMs have no effect.", "warning");
  }
}

/** The project's settings, with the feature's work in place of the project's own. */
function withFeature(settings: Spec, path: string, feature: Pick<Spec, "name" | "description" | "prd">): Spec {
  const { name = featureName(path), description, prd } = feature;
  const hasContract = prd?.some((entry) => typeof entry !== "string" && (entry.contract ?? entry.eval));
  const validator = settings.validator ?? (hasContract ? specFile.parse({ validator: true }).validator : undefined);
  const chain = settings.chainValidation;
  // An assertion with `from` belongs to one of the project's own briefs.
  const chainValidation =
    chain && "network" in chain ? { ...chain, assertions: chain.assertions.filter(({ from }) => !from) } : chain;
  const { plan: _plan, contract: _contract, eval: _eval, ...shared } = settings;
  return { ...shared, name, description, prd, validator, chainValidation };
}

async function readFeature(path: string, root: string, workspace: string): Promise<SpecFile> {
  const own = await readDocument(path, featureFile, workspace);
  if (!own) throw new Refusal(`There is no feature at ${displayPath(workspace, path)}. Check the path.`);
  const settings = await readSpecFile(join(root, DEFAULT_RECIPE), workspace);
  const shared = settings.document;
  const document: Document<Spec> = {
    ...own,
    value: shared.value && own.value && withFeature(shared.value, path, own.value),
    broken: new Set([...own.broken, ...shared.broken]),
    report: (key, ...rest) => (String(key[0]) in featureFile.shape ? own : shared).report(key, ...rest),
  };
  if (own.value?.prd.length === 0) own.report(["prd"], "prd: needs at least one brief");
  return { path, document, settings, root, planned: false, hasFeatures: true };
}

/** Reads the recipe alone, without the files that it names. */
export async function readSpecFile(path: string, workspace: string): Promise<SpecFile> {
  const project = projectOfFeature(path);
  if (project) return readFeature(path, project, workspace);
  const document = await readDocument(path, specFile, workspace);
  if (!document) {
    const other = path.replace(/\.yaml$/, ".yml");
    const advice = existsSync(other)
      ? `To use ${displayPath(workspace, other)}, name it on the command line.`
      : path === join(workspace, DEFAULT_RECIPE)
        ? "Create one with `hedera-harness init`."
        : "Check the path, or the feature's name.";
    throw new Refusal(`There is no recipe at ${displayPath(workspace, path)}. ${advice}`);
  }
  const folder = dirname(path);
  const inClaudeFolder = basename(folder) === "harness" && basename(dirname(folder)) === ".claude";
  const root = dirname(inClaudeFolder ? dirname(folder) : folder);
  const { value: spec, data, broken } = document;
  const file = { path, document, root, hasFeatures: existsSync(join(root, FEATURES_FOLDER)) };
  if (!spec) return { ...file, planned: false };

  const has = (key: string): boolean => (isBlock(data) && key in data) || broken.has(key);
  const governanceFile =
    inClaudeFolder ||
    (Object.keys(governanceKeys.shape).some(has) && !["schemaVersion", "baseline", "extend"].some(has));
  if (governanceFile) {
    // The format comes from Claude Code, and has no version of its own.
    spec.name ??= basename(path, extname(path));
    spec.agent ??= ["claude"];
    if (!has("schemaVersion")) spec.schemaVersion = 2;
  }
  const planned = governanceFile || has("plan");
  checkSpec(document, spec, planned);
  return { ...file, planned };
}
