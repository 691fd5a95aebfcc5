import { delimiter, join } from "node:path";
import { writeArtifact } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { programName } from "../../core/shell.ts";
import { singleQuoted } from "../../core/text.ts";
import { findProgram } from "../../process/program.ts";
import { PACKAGE_MANAGERS } from "./command-pattern.ts";
import type { Policy } from "./policy.ts";

/** The programs that a forbidden command or a denied `shell:` action names. */
function watchedPrograms({ forbiddenCommands, actions }: Policy): string[] {
  const denied = (actions?.denied ?? []).flatMap((pattern) => /^shell:(.*)/s.exec(pattern)?.slice(1) ?? []);
  const named = [...forbiddenCommands, ...denied].map((pattern) => programName(pattern.trim().split(/\s/)[0] ?? ""));
  // The project's own manager is watched too, so that what its scripts run goes unjudged, as it does under a hook.
  return [...new Set([...named, ...(named.some((name) => PACKAGE_MANAGERS.has(name)) ? PACKAGE_MANAGERS : [])])];
}

/**
 * For an agent with no hook: puts a script first on its PATH in place of each watched program. The script asks the hook,
 * then takes its own folder off the PATH and runs the real program.
 */
export async function standIns(
  { supervisor, workspace, recipe }: Session,
  policy: Policy,
  folder: string,
  hook: string[],
): Promise<Record<string, string>> {
  const { childEnv } = supervisor;
  const own = programName(recipe.generator?.command ?? "");
  const programs = watchedPrograms(policy).filter((name) => name !== own && findProgram(name, workspace, childEnv));
  if (programs.length === 0 || process.platform === "win32") return {};
  const script = `#!/bin/sh
folder=${singleQuoted(folder)}: rest=$PATH: PATH=
while [ -n "$rest" ]; do
  entry=\${rest%%:*}: rest=\${rest#*:}
  [ "$entry" = "$folder" ] || PATH=$PATH$entry
done
PATH=\${PATH%:}
printf '%s\\0' "\${0##*/}" "$@" | ${hook.map(singleQuoted).join(" ")} >/dev/null || exit 126
exec "\${0##*/}" "$@"
`;
  await Promise.all(programs.map((name) => writeArtifact(join(folder, name), script, 0o755)));
  return { PATH: [folder, childEnv.PATH].join(delimiter) };
}
