import type { Health } from "../../core/health.ts";
import type { Session } from "../../core/session.ts";
import { simpleCommands } from "../../core/shell.ts";
import { listSome, oneLine } from "../../core/text.ts";
import { findProgram } from "../../process/program.ts";
import { howToInstall, PACKAGE_MANAGERS, readManifest } from "../../recipe/project.ts";
import type { Recipe } from "../../recipe/types.ts";

const SHELL_WORDS =
  /^(cd|echo|printf|test|true|false|exit|export|set|unset|source|read|wait|trap|type|command|umask|ulimit|kill|pwd)$/;
const VERSION_CHECK_MS = 5000;

function commandLines({ baseline, commands, increments, server, chain }: Recipe): string[] {
  const ofSteps = increments.flatMap((step) => step.commands ?? []);
  const all = [...baseline, ...commands, ...ofSteps, ...(chain?.deploy.commands ?? []), ...(server ? [server] : [])];
  return all.map(({ command }) => command);
}

/** The programs that the recipe's commands call by name and that are not on PATH. */
function absentPrograms({ recipe, workspace, supervisor }: Session): string[] {
  const lines = commandLines(recipe);
  // Such a recipe provides its own programs.
  if (lines.some((line) => /corepack|PATH=|\bnvm\b| -g\b|--global/.test(line))) return [];
  const called = lines.flatMap((line) => simpleCommands(line) ?? []).map(([name = ""]) => name);
  return [...new Set(called)].filter(
    (name) => /^\w[\w.-]*$/.test(name) && !SHELL_WORDS.test(name) && !findProgram(name, workspace, supervisor.childEnv),
  );
}

const isManager = (name: string): boolean => PACKAGE_MANAGERS.some((manager) => manager === name);

/** A package manager that the checks call and the machine lacks. It starts no process. */
export function missingManagers(session: Session): Health[] {
  return absentPrograms(session)
    .filter(isManager)
    .map((manager) => ({
      id: "package-manager",
      status: "fail",
      message: `The recipe's commands need ${manager}, which was not found on PATH.`,
      fix: howToInstall(manager),
    }));
}

/** Any other program may come with the install, or be started through `npx`, so its absence is only a warning. */
export function programsHealth(session: Session): Health[] {
  const wrapped = commandLines(session.recipe).join("\n");
  const absent = absentPrograms(session).filter(
    (name) => !isManager(name) && !new RegExp(`\\b(npx|bunx)\\b.*\\b${name}\\b`).test(wrapped),
  );
  if (absent.length === 0) return [];
  const message = `The recipe's commands call ${listSome(absent)}, not found on PATH.`;
  return [{ id: "programs", status: "warn", message, fix: "install what is missing, or correct the command" }];
}

/** Whether the project's package manager is there, and is the version that the project asks for. */
export async function managerHealth(session: Session): Promise<Health[]> {
  const { recipe, workspace: cwd, supervisor, signal } = session;
  const missing = missingManagers(session);
  const manager = recipe.project.packageManager;
  if (missing.length > 0 || !manager) return missing;
  const health = (status: Health["status"], message: string): Health[] => [
    { id: "package-manager", status, message, fix: status === "ok" ? undefined : howToInstall(manager) },
  ];
  const path = findProgram(manager, cwd, supervisor.childEnv);
  if (!path) return health("fail", `The project uses ${manager}, which was not found on PATH.`);
  const wanted = /^(?:yarn|pnpm)@((\d+)[\d.]*)/.exec((await readManifest(cwd))?.packageManager ?? "");
  if (!wanted) return health("ok", `${manager} is at ${path}`);

  const env = { COREPACK_ENABLE_NETWORK: "0", COREPACK_ENABLE_AUTO_PIN: "0" };
  const command = { file: manager, args: ["--version"] };
  const result = await supervisor.start({ command, cwd, env, timeoutMs: VERSION_CHECK_MS, signal }).result;
  const [version, major] = /^(\d+)\.\S+/m.exec(result.stdout) ?? [];
  const asked = `package.json asks for ${manager} ${wanted[1]}`;
  if (/Network access disabled/i.test(result.stderr)) return health("ok", `${asked}, which Corepack will download`);
  if (result.ending === "exited" && !result.ok) {
    return health("fail", `${asked}, and ${manager} --version fails: ${oneLine(result.stderr + result.stdout)}`);
  }
  if (!version || major === wanted[2]) return health("ok", `${manager} ${version ?? `is at ${path}`}`);
  // Yarn 1 cannot install a later Yarn's project. Other mismatches often work.
  return health(major === "1" ? "fail" : "warn", `${asked}, but ${version} answers. Corepack picks the right one.`);
}
