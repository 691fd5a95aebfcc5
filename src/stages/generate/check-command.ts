import { delimiter, join } from "node:path";
import { writeArtifact } from "../../core/files.ts";
import { packageFile } from "../../core/package-root.ts";
import type { Session } from "../../core/session.ts";
import { singleQuoted } from "../../core/text.ts";

/** Puts this very copy of `hedera-harness` first on the agent's PATH, with the address that `check` and `look` call. */
export async function checkCommandEnv(
  { runStateDir, supervisor }: Session,
  url: string,
  env: Record<string, string>,
): Promise<Record<string, string>> {
  const folder = join(runStateDir, "bin");
  const words = [process.execPath, packageFile("dist/cli.js")];
  await writeArtifact(
    join(folder, "hedera-harness"),
    `#!/bin/sh\nexec ${words.map(singleQuoted).join(" ")} "$@"\n`,
    0o755,
  );
  if (process.platform === "win32")
    await writeArtifact(join(folder, "hedera-harness.cmd"), `@"${words.join('" "')}" %*\r\n`);
  const all = { ...supervisor.childEnv, ...env };
  const path = Object.keys(all).find((name) => /^path$/i.test(name)) ?? "PATH";
  return { ...env, [path]: [folder, all[path]].filter(Boolean).join(delimiter), HARNESS_TOOLS_URL: url };
}

/** The part of the prompt about `check` and `look`. */
export function describeCheckTools({ recipe }: Session): string {
  const look = recipe.server
    ? " To see a page, call `look`, or run `hedera-harness look /route`, and start no server of your own."
    : "";
  return `## Checking your work

When you think that you are done, call the \`check\` tool, or run \`hedera-harness check\`, and fix what it finds. It runs the real checks, the build included, on your files as they are, and costs no attempt. So do not build by yourself. It can take minutes. Once it passes, change nothing more, and that result stands.${look}`;
}
