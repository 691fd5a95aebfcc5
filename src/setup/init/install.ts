import { existsSync } from "node:fs";
import { join } from "node:path";
import { operatorSecretNames } from "../../chain/secret-names.ts";
import type { Fault } from "../../core/errors.ts";
import type { Environment } from "../../core/session.ts";
import { INSTALL_LIBRARIES } from "../../frameworks/foundry.ts";
import { tryGit } from "../../process/git.ts";
import { findProgram } from "../../process/program.ts";
import { createSupervisor } from "../../process/supervisor.ts";
import { howToInstall } from "../../recipe/project.ts";

const INSTALL_TIMEOUT_MS = 900_000;
const LINES_SHOWN = 20;

export async function installDependencies(
  manager: string,
  { cwd, env, signal }: { cwd: string; env: Environment; signal: AbortSignal },
): Promise<Fault | undefined> {
  const command = `${manager} install`;
  const retry = `run \`${command}\` in ${cwd}. The project is otherwise set up.`;
  if (!findProgram(manager, cwd, env)) {
    return { cause: `${manager} is not installed.`, remedy: `Get it: ${howToInstall(manager)}. Then ${retry}` };
  }
  const supervisor = createSupervisor({ env, secretNames: operatorSecretNames(undefined) });
  try {
    const result = await supervisor.start({ command, cwd, signal, timeoutMs: INSTALL_TIMEOUT_MS }).result;
    if (result.ok) return undefined;
    return {
      cause: `\`${command}\` ${result.ending === "timeout" ? "timed out" : "failed"}.`,
      details: `${result.stdout}\n${result.stderr}`.trim().split("\n").slice(-LINES_SHOWN).join("\n"),
      remedy: `Fix the cause, then ${retry}`,
    };
  } finally {
    await supervisor.close();
  }
}

/** Foundry's checks are written only once its libraries are there. If this fails, `init` says that they are missing. */
export async function fetchLibraries(
  cwd: string,
  { env, signal, say }: { env: Environment; signal: AbortSignal; say(line: string): void },
): Promise<void> {
  if (!existsSync(join(cwd, ".gitmodules")) || !findProgram("forge", cwd, env)) return;
  say(`Running git ${INSTALL_LIBRARIES.join(" ")}`);
  await tryGit(INSTALL_LIBRARIES, { cwd, env, signal, timeoutMs: INSTALL_TIMEOUT_MS });
  signal.throwIfAborted();
}
