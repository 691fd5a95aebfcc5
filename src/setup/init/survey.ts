import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { AGENT_NAMES, type AgentName, PRESETS } from "../../agents/registry.ts";
import { readText } from "../../core/files.ts";
import type { Environment } from "../../core/session.ts";
import { BURNER_WALLET, dependenciesOf } from "../../frameworks/dependencies.ts";
import { FOUNDRY_CONFIG, INSTALL_LIBRARIES } from "../../frameworks/foundry.ts";
import { ONLY_COMPILES } from "../../frameworks/hardhat.ts";
import { findProgram } from "../../process/program.ts";
import { detectProject } from "../../recipe/project.ts";
import { listScripts, type Script, scriptsNamed } from "../../recipe/scripts.ts";
import { BUILD_SCRIPTS, findServers } from "../../recipe/server.ts";
import type { Project, Server } from "../../recipe/types.ts";
import { type Check, type Contracts, surveyContracts } from "./contracts.ts";
import { findRoutes } from "./routes.ts";

/** What `init` learns of a project, to write a recipe that fits it. */
export interface Survey {
  project: Required<Project>;
  /** Install first, then the quick checks, so that a slip is found before the build is paid for. */
  commands: Check[];
  contracts: Contracts;
  server?: Server;
  routes: string[];
  hasBurnerWallet: boolean;
  agent?: AgentName;
}

/** scaffold-hbar's `next:` scripts come first: its plain `lint` also needs Foundry. */
const CHECKS = {
  typecheck: ["next:check-types", "check-types", "typecheck", "type-check", "check:types", "types", "tsc"],
  lint: ["next:lint", "lint"],
  build: BUILD_SCRIPTS,
  test: ["test"],
};

/** Never ends, always fails, or needs a toolchain that an install does not bring. */
const UNFIT = /--watch(All)?(?![=\w])|no test specified|\b(forge|make|docker)\b/;
/** Needs a chain, a browser or a terminal. */
const UNFIT_TEST = /\b(hardhat|playwright|cypress|react-scripts|ng test)\b/;

/** The root's script for each purpose, or failing that each workspace's. */
function chooseChecks(scripts: Script[]): Check[] {
  return Object.entries(CHECKS).flatMap(([purpose, names]) => {
    const fit = scriptsNamed(scripts, names).filter(
      ({ body }) =>
        body && !UNFIT.test(body) && !ONLY_COMPILES.test(body) && !(purpose === "test" && UNFIT_TEST.test(body)),
    );
    const firsts = fit.filter((script) => fit.find(({ folder }) => folder === script.folder) === script);
    const chosen = firsts[0]?.folder ? firsts : firsts.slice(0, 1);
    return chosen.map(({ folder, command }) => ({
      name: chosen.length > 1 ? `${purpose}-${basename(folder)}` : purpose,
      command,
    }));
  });
}

/** `next start` refuses to serve a static export. */
async function isStaticExport(folder: string): Promise<boolean> {
  const config = (await readdir(folder)).find((name) => name.startsWith("next.config."));
  return config !== undefined && /^\s*output:\s*["']export["']/m.test((await readText(join(folder, config))) ?? "");
}

async function findApp(workspace: string, project: Project): Promise<{ folder: string; routes: string[] } | undefined> {
  for (const folder of ["", ...project.workspaces]) {
    const routes = await findRoutes(join(workspace, folder));
    if (routes.length > 0) return { folder, routes };
  }
  return undefined;
}

function installCommand(workspace: string, manager: string): string {
  const has = (file: string): boolean => existsSync(join(workspace, file));
  return has(FOUNDRY_CONFIG) && !has("package.json") ? `git ${INSTALL_LIBRARIES.join(" ")}` : `${manager} install`;
}

export async function surveyProject(workspace: string, env: Environment): Promise<Survey> {
  const detected = await detectProject(workspace);
  const project = { ...detected, packageManager: detected.packageManager ?? "npm" };
  const scripts = await listScripts(workspace, project);
  const checks = chooseChecks(scripts);
  const app = await findApp(workspace, project);
  const { live, built } = findServers(scripts.filter(({ folder }) => !folder || !app || folder === app.folder));
  const builds = checks.some(({ name }) => name.startsWith("build"));
  const servesBuild = builds && !(app && (await isStaticExport(join(workspace, app.folder))));
  const contracts = await surveyContracts({ workspace, project, scripts, env });
  const install = { name: "install", command: installCommand(workspace, project.packageManager) };
  const packages = await Promise.all(
    ["", ...project.workspaces].map((folder) => dependenciesOf(join(workspace, folder))),
  );
  return {
    project,
    commands: [install, ...contracts.compile, ...contracts.test, ...checks],
    contracts,
    hasBurnerWallet: packages.some((dependencies) => BURNER_WALLET in dependencies),
    server: servesBuild ? (built ?? live) : (live ?? built),
    routes: app?.routes ?? [],
    agent: AGENT_NAMES.find((name) => PRESETS[name].programs.some((program) => findProgram(program, workspace, env))),
  };
}
