import { operatorSecretNames } from "../../chain/secret-names.ts";
import type { Fault } from "../../core/errors.ts";
import type { Environment } from "../../core/session.ts";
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
