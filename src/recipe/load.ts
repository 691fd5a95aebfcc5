import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { type Diagnostic, Refusal } from "../core/errors.ts";
import { ifMissing } from "../core/files.ts";
import { count, distinctSlug } from "../core/text.ts";
import { agentsOf } from "./agent-blocks.ts";
import { readApp } from "./app.ts";
import { chainOf } from "./chain-block.ts";
import { baselineOf, DEFAULT_RECIPE, DEFAULTS, otherManagersCommands, projectOf } from "./defaults.ts";
import { isError } from "./document.ts";
import { resolveRecipe } from "./features.ts";
import { readIncrements } from "./increments.ts";
import { type FileName, NamedFiles } from "./named-files.ts";
import type { NetworkName } from "./networks.ts";
import { detectProject } from "./project.ts";
import { commandsFile } from "./schema/commands.ts";
import { governanceConfig } from "./schema/governance.ts";
import { skillKeys } from "./schema/skills.ts";
import type { Spec } from "./schema/spec.ts";
import { staticFile } from "./schema/static.ts";
import { servicesOf } from "./services.ts";
import { readSpecFile, type SpecFile } from "./spec-file.ts";
import { joinStaticChecks } from "./static-checks.ts";
import type { Command, Recipe } from "./types.ts";
import { createNamer } from "./unique-names.ts";

export interface LoadOptions {
  /** Absolute. The default is `.harness/spec.yaml` in the workspace. A feature's name may stand for the file's. */
  path?: string;
  workspace: string;
  /** `ignore` judges only the files that exist. */
  missingFiles?: "error" | "ignore";
  /** The contract is about to be written, so the evaluator may have nothing to grade yet. */
  isDrafting?: boolean;
  /** In place of the recipe's `chainValidation.network`. */
  network?: NetworkName;
}

/** All the errors at once, with the warnings among them. */
export function refusalFor(diagnostics: Diagnostic[]): Refusal {
  const errors = count(diagnostics.filter(isError).length, "error");
  return new Refusal(
    `The recipe has ${errors}. After editing it, check it with \`hedera-harness doctor --recipe-only\`.`,
    diagnostics,
  );
}

/** With errors among the diagnostics, `recipe` is what could be made of the sound parts, and must not be run. */
export async function inspectRecipe(options: LoadOptions): Promise<{ recipe?: Recipe; diagnostics: Diagnostic[] }> {
  const { workspace, missingFiles = "error", isDrafting } = options;
  const path = options.path ? await resolveRecipe(options.path, workspace) : join(workspace, DEFAULT_RECIPE);
  const file = await readSpecFile(path, workspace);
  const files = new NamedFiles(file, workspace, missingFiles, isDrafting);
  const recipe = file.document.value && (await assemble(file, file.document.value, files, path, options.network));
  return { recipe, diagnostics: files.diagnostics() };
}

/** The one way from a recipe or governance file, and every file that it names, to a `Recipe`. */
export async function loadRecipe(options: LoadOptions): Promise<{ recipe: Recipe; warnings: Diagnostic[] }> {
  const { recipe, diagnostics } = await inspectRecipe(options);
  if (!recipe || diagnostics.some(isError)) throw refusalFor(diagnostics);
  return { recipe, warnings: diagnostics };
}

async function assemble(
  file: SpecFile,
  spec: Spec,
  files: NamedFiles,
  path: string,
  network?: NetworkName,
): Promise<Recipe> {
  const named = (key: "static" | "commands"): FileName => {
    const given = spec.validators[key];
    return given ? { path: given, key: ["validators", key] } : { path: DEFAULTS[key] };
  };
  const name = spec.name ?? "";
  const project = projectOf(spec, await detectProject(files.workspace));
  const { increments: steps, contract } = await readIncrements(file, spec, files);
  const checks = await files.document(named("static"), staticFile);
  const listed = (await files.document(named("commands"), commandsFile))?.value;
  const { increments, ...app } = await readApp(file, spec, files, project, steps);
  const baseline = baselineOf(spec).map(createNamer());
  const unique = createNamer();
  const commands = checkCommands(baseline, listed?.commands).map(unique);
  const forbiddenCommands = spec.constraints.forbiddenCommands ?? otherManagersCommands(project);
  const promptOverrides = await readPromptOverrides(file.root, files);
  return {
    schemaVersion: spec.schemaVersion as Recipe["schemaVersion"],
    name,
    slug: distinctSlug(name, "feature"),
    description: spec.description,
    path,
    root: file.root,
    files: [path, ...files.paths],
    increments: increments.map((step) => ({ ...step, commands: step.commands?.map(unique) })),
    contract,
    ...agentsOf(spec),
    maxAttempts: spec.maxAttempts ?? DEFAULTS.maxAttempts,
    baseline,
    commands,
    static: joinStaticChecks(spec, project, checks?.value),
    ...app,
    allow: spec.allow,
    sandbox: spec.sandbox === "strict" ? "strict" : spec.sandbox ? "default" : "none",
    workspace: spec.workspace,
    ...servicesOf(file, spec),
    project,
    forbiddenWorkspaces: spec.constraints.forbiddenWorkspaces,
    forbiddenCommands: [...new Set([...forbiddenCommands, ...(listed?.forbiddenCommands ?? [])])],
    templateMetadata: spec.templateMetadata,
    promptOverrides,
    skills: pick(spec, skillKeys.shape),
    ...chainOf(file, spec, { increments, commands, smoke: app.smoke, network }),
    governance: governanceConfig(spec),
  };
}

function pick<Key extends keyof Spec>(spec: Spec, shape: Record<Key, unknown>): Pick<Spec, Key> {
  return Object.fromEntries(Object.entries(spec).filter(([key]) => key in shape)) as Pick<Spec, Key>;
}

/** An install is always among the checks, so that what the agent added or removed gets installed. */
function checkCommands(baseline: Command[], listed = baseline): Command[] {
  const isInstall = ({ name }: Command): boolean => name === "install";
  return listed.some(isInstall) ? listed : [...baseline.filter(isInstall), ...listed];
}

async function readPromptOverrides(root: string, files: NamedFiles): Promise<Record<string, string>> {
  const names = (await readdir(join(root, ".harness/prompts")).catch(ifMissing)) ?? [];
  const overrides: Record<string, string> = {};
  for (const name of names.filter((name) => /^[^.].*\.md$/.test(name))) {
    const text = await files.prose({ path: `.harness/prompts/${name}` });
    if (text !== undefined) overrides[basename(name, ".md")] = text;
  }
  return overrides;
}
