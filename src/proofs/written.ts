import type { Session } from "../core/session.ts";
import { splitZ } from "../git/repo.ts";
import { tryGit } from "../process/git.ts";

/** Whether the project's files in `tree` hold this text, in any case. Briefs, contracts and proofs do not count. */
export async function isWrittenIn(
  { workspace: cwd, signal }: Session,
  tree: string,
  text: string,
  { wholeWords = false } = {},
): Promise<boolean> {
  const { stdout } = await tryGit(["grep", wholeWords ? "-lzIFiw" : "-lzIFi", "-e", text, tree], { cwd, signal });
  return splitZ(stdout.toString()).some((file) => !file.startsWith(`${tree}:.harness/`));
}
