import { readFile } from "node:fs/promises";
import { isDeepStrictEqual as same } from "node:util";
import { Refusal } from "../../core/errors.ts";
import { agentsOf, presetSpelledOut } from "../agent-blocks.ts";
import {
  baselineOf,
  DEFAULT_SECRET_PATTERNS,
  DEFAULTS,
  defaultAgent,
  envFiles,
  otherManagersCommands,
  projectOf,
} from "../defaults.ts";
import { isBlock, isError, parseDocument } from "../document.ts";
import { refusalFor } from "../load.ts";
import { detectProject } from "../project.ts";
import { type Spec, specFile } from "../schema/spec.ts";
import { readSpecFile } from "../spec-file.ts";
import { parseSyntax } from "../syntax.ts";
import type { Project } from "../types.ts";
import { hasKey, liftKey, replaceKey, setFirstKey } from "./yaml-edits.ts";

const TARGET = 2;
const OLD_LOGS = { jsonl: ".harness/runs/harness.log.jsonl", notes: ".harness/runs/harness-notes.md" };

export interface Migration {
  /** The file's schema before. At 2 or above, nothing changes. */
  from: number;
  before: string;
  after: string;
  notes: { action: "set" | "moved" | "removed" | "kept"; key: string; reason: string }[];
}

/** Each key that has a default, and whether the recipe's value equals it. */
function equalsDefault(spec: Spec, project: Project): Record<string, boolean> {
  const { failOnFiles = envFiles(project), patterns = DEFAULT_SECRET_PATTERNS } = spec.secretScan;
  return {
    prd: same(spec.prd, [DEFAULTS.prd]) && !spec.plan,
    generator: presetSpelledOut(spec) !== undefined,
    "validators.static": spec.validators.static === DEFAULTS.static,
    "validators.commands": spec.validators.commands === DEFAULTS.commands,
    requiredFiles: spec.requiredFiles.length === 0,
    forbiddenFiles: same(spec.forbiddenFiles, envFiles(project)),
    secretScan: same([failOnFiles, patterns], [envFiles(project), DEFAULT_SECRET_PATTERNS]),
    "constraints.forbiddenCommands": same(spec.constraints.forbiddenCommands, otherManagersCommands(project)),
    maxAttempts: spec.maxAttempts === DEFAULTS.maxAttempts,
    logging: Object.entries(spec.logging ?? {}).every(([key, path]) => path === Reflect.get(OLD_LOGS, key)),
  };
}

/** What a recipe's text says, with every default filled in and no trace of how it was spelled. */
function meaningOf(text: string, project: Project): unknown {
  const { value: spec, diagnostics } = parseDocument(text, "recipe.yaml", specFile);
  if (!spec || diagnostics.some(isError)) return undefined;
  const defaulted = Object.entries(equalsDefault(spec, project)).filter(([, equal]) => equal);
  const ignored = new Set(["schemaVersion", "extend", ...defaulted.map(([key]) => key)]);
  const meaning = { ...spec, agent: undefined, ...agentsOf(spec), baseline: baselineOf(spec) };
  const without = (block: object, prefix: string): object =>
    Object.fromEntries(
      Object.entries(block).filter(([key, value]) => value !== undefined && !ignored.has(prefix + key)),
    );
  return {
    ...without(meaning, ""),
    validators: without(spec.validators, "validators."),
    constraints: without(spec.constraints, "constraints."),
  };
}

function migrateText(original: string, spec: Spec, project: Project): Pick<Migration, "after" | "notes"> {
  const meaning = meaningOf(original, project);
  const written = parseSyntax(original, false).data;
  const keysOf = (block: unknown): string[] => (isBlock(block) ? Object.keys(block) : []);
  const keysUnder = (key?: string): string[] => keysOf(key && isBlock(written) ? written[key] : written);
  const notes: Migration["notes"] = [];
  let text = original;

  /** An edit that would change the meaning, as by removing an anchor that is in use, is not made. */
  const tryEdit = (edited: string): boolean => {
    const safe = edited !== text && same(meaningOf(edited, project), meaning);
    if (safe) text = edited;
    return safe;
  };
  const note = (action: Migration["notes"][number]["action"], key: string, reason: string): void => {
    notes.push({ action, key, reason });
  };

  if (!tryEdit(setFirstKey(text, "schemaVersion", TARGET))) {
    throw new Refusal(`The recipe's layout cannot be edited safely. Add schemaVersion: ${TARGET} to it by hand.`);
  }
  note("set", "schemaVersion", String(TARGET));

  if (spec.extend) {
    const movable = !spec.baseline && same(keysUnder("extend"), ["baseline"]);
    if (movable && tryEdit(liftKey(text, "extend", "baseline"))) note("moved", "extend.baseline", "now baseline");
    else note("kept", "extend", "could not be moved safely; move its baseline to the top level by hand");
  }

  const verdicts = equalsDefault(spec, project);
  const preset = presetSpelledOut(spec);
  const agentLine = preset && !spec.agent && preset !== defaultAgent(TARGET) ? [`agent: ${preset}`] : [];
  for (const [key, equal] of Object.entries(verdicts)) {
    const path = key.split(".");
    const parent = path.length > 1 ? path[0] : undefined;
    if (!keysUnder(parent).includes(path.at(-1) ?? "")) continue;
    const emptiesParent = parent && keysUnder(parent).every((sibling) => verdicts[`${parent}.${sibling}`]);
    if (equal) tryEdit(replaceKey(text, emptiesParent ? [parent] : path, key === "generator" ? agentLine : []));
    const removed = !hasKey(text, path);
    if (removed) note("removed", key, key === "generator" ? `the same as agent: ${preset}` : "equal to the default");
    else
      note(
        "kept",
        key,
        equal ? "equal to the default, but it could not be removed safely" : "differs from the default",
      );
  }
  return { after: text, notes };
}

/** Works out the new text of a recipe with no version. It writes nothing. */
export async function planMigration(path: string, workspace: string): Promise<Migration> {
  const { document, root } = await readSpecFile(path, workspace);
  const spec = document.value;
  if (!spec || (spec.schemaVersion < TARGET && document.diagnostics.some(isError)))
    throw refusalFor(document.diagnostics);
  const before = await readFile(path, "utf8");
  if (spec.schemaVersion >= TARGET) return { from: spec.schemaVersion, before, after: before, notes: [] };

  const mark = before.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lineEnd = /\r\n?|\n/.exec(before)?.[0] ?? "\n";
  const project = projectOf(spec, await detectProject(root));
  const { after, notes } = migrateText(before.slice(mark.length).replace(/\r\n?/g, "\n"), spec, project);
  return { from: spec.schemaVersion, before, after: mark + after.replaceAll("\n", lineEnd), notes };
}
