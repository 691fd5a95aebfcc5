import { type Fault, Refusal } from "../../core/errors.ts";
import type { Environment } from "../../core/session.ts";
import { type Preset, presetFiles } from "../../governance/presets.ts";
import { tryGit } from "../../process/git.ts";
import { DEFAULT_RECIPE, DEFAULTS } from "../../recipe/defaults.ts";
import { LOCKFILES } from "../../recipe/project.ts";
import { planSkills } from "../../skills/resolve.ts";
import { vendorSkills } from "../../skills/vendor.ts";
import { cloneFiles, commitScaffold, sourceOf, withoutCredentials } from "./clone.ts";
import { fetchLibraries, installDependencies } from "./install.ts";
import { type FileOutcome, provisionPreset, provisionRecipe } from "./provision.ts";
import { SMOKE_FILE } from "./starter.ts";
import { type Survey, surveyProject } from "./survey.ts";
import { inspectTarget } from "./target.ts";

export interface InitOptions {
  repo?: string;
  ref?: string;
  template?: string;
  skipInstall?: boolean;
  skills: string[];
  preset?: Preset;
}

export interface InitContext {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  /** Receives each line of progress. */
  say(line: string): void;
}

export interface InitResult {
  /** Project-relative paths: the recipe, and the file in which to describe the work. */
  recipe: string;
  brief: string;
  isRepository: boolean;
  /** A failed install, which leaves the rest in place. */
  fault?: Fault;
}

const ADD_LATER = `To add those later, edit ${DEFAULT_RECIPE}, or delete it and the commands file and run init again.`;
const NO_BURNER_WALLET =
  "This app has no burner wallet, so the checks cannot sign in its pages: their browser has no wallet extension and no WalletConnect. They can still check what a page shows, and what its server signs with chainValidation.expose.serverEnv.";

function describeRecipe(survey: Survey, isTemplate: boolean): string[] {
  const { project, commands, contracts, server, routes, agent } = survey;
  const wantsWallet = isTemplate || (routes.length > 0 && contracts.compile.length > 0);
  const smoke = !server
    ? "off: no dev, start or serve script was found"
    : routes.length > 0
      ? `${server.command}, visiting ${routes.join(", ")}`
      : `off: no pages were found. List them in ${SMOKE_FILE}, and set validators.playwright`;
  return [
    `Package manager: ${project.packageManager}`,
    `Checks: ${commands.map(({ command }) => command).join(", ")}`,
    ...(contracts.deploy ? [`Deploy, to a local EVM: ${contracts.deploy.command}`] : []),
    `SMOKE: ${smoke}`,
    `Agent: ${agent ?? `none was found, so the recipe says claude. Install it, or change agent in ${DEFAULT_RECIPE}`}`,
    ...contracts.leftOut.map((gap) => `Note: ${gap}`),
    ...(contracts.leftOut.length > 0 ? [ADD_LATER] : []),
    ...(wantsWallet && !survey.hasBurnerWallet ? [`Note: ${NO_BURNER_WALLET}`] : []),
  ];
}

/** Clones into an empty folder, adopts a project, and refuses anything else. It overwrites nothing. */
export async function initProject(target: string, options: InitOptions, context: InitContext): Promise<InitResult> {
  const { env, signal, say } = context;
  const { preset, skills } = options;
  const kind = await inspectTarget(target);
  const wantsClone = Boolean(options.repo ?? options.ref ?? options.template);
  // A preset governs any folder of files, so it needs no package and no scaffold.
  const cloning = kind === "empty" && (wantsClone || !preset);
  if (kind === "other" && !preset) {
    throw new Refusal(
      `${target} is not empty and has no package.json. Run init in a project, or give it a new folder.`,
    );
  }
  // A clone may bring an index of its own, so its names can be checked only afterwards.
  if (skills.length > 0 && !wantsClone) await planSkills({ root: target, skills }, env);

  if (cloning) {
    const source = sourceOf(options);
    say(`Cloning ${withoutCredentials(source.repo)} (${source.branch}) into ${target}`);
    await cloneFiles(source, target, context);
    await commitScaffold(target, [], env);
    if (!options.skipInstall && !preset) await fetchLibraries(target, context);
  } else {
    say(`${kind === "project" ? "Adopting the project in" : "Setting up"} ${target}`);
    if (wantsClone)
      say("Nothing is cloned into a folder that has files, so --repo, --ref and --template have no effect.");
  }

  const fetched = skills.length > 0 ? await vendorSkills(target, skills, env) : { vendored: [], warnings: [] };
  const survey = await surveyProject(target, env);
  const files: FileOutcome[] = preset
    ? await provisionPreset(target, await presetFiles(preset))
    : await provisionRecipe(target, survey, skills);
  for (const { action, path } of files) say(`  ${action.padEnd(7)}  ${path}`);
  for (const name of fetched.vendored) say(`  fetched  the skill ${name}`);
  for (const warning of fetched.warnings) say(`Warning: ${warning}`);

  const recipe = files.find(({ path }) => path.endsWith(".yaml"));
  if (recipe?.action === "wrote" && !preset) for (const line of describeRecipe(survey, cloning)) say(line);
  else if (skills.length > 0) say(`To use the skills, list them in ${recipe?.path}: skills: [${skills.join(", ")}]`);

  const fault = cloning ? await finishClone(target, survey, files, options, context) : undefined;
  signal.throwIfAborted();
  return {
    recipe: recipe?.path ?? DEFAULT_RECIPE,
    brief: files.find(({ path }) => path.endsWith(".md"))?.path ?? recipe?.path ?? DEFAULTS.prd,
    isRepository: (await tryGit(["rev-parse", "--git-dir"], { cwd: target, env })).ok,
    fault,
  };
}

/** The set-up and what the install does to the lockfile join the clone's one commit, so that the tree is clean. */
async function finishClone(
  target: string,
  { project }: Survey,
  files: FileOutcome[],
  { skipInstall }: InitOptions,
  { env, signal, say }: InitContext,
): Promise<Fault | undefined> {
  await commitScaffold(
    target,
    files.map(({ path }) => path),
    env,
    true,
  );
  if (skipInstall) return undefined;
  say(`Running ${project.packageManager} install`);
  const fault = await installDependencies(project.packageManager, { cwd: target, env, signal });
  if (!fault)
    await commitScaffold(
      target,
      LOCKFILES.map(([name]) => name),
      env,
      true,
    );
  return fault;
}
