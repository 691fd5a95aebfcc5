import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeArtifact } from "../core/files.ts";
import type { Repo } from "./repo.ts";
import { applyChanges, diffTrees, readAt } from "./trees.ts";

/**
 * A new tree: `onto` with the edits from `parent` to `commit`. They are merged in, so whoever edits one line of a
 * file does not answer for the rest of it. In a conflict the edit wins.
 */
export async function replayEdits(repo: Repo, onto: string, parent: string, commit: string): Promise<string> {
  const [edits, differences] = await Promise.all([diffTrees(repo, parent, commit), diffTrees(repo, onto, parent)]);
  const differing = new Set(differences.filter(({ status }) => status === "modified").map(({ path }) => path));
  for (const edit of edits) {
    if (edit.status !== "modified" || edit.kind !== "file" || !differing.has(edit.path)) continue;
    edit.object = (await mergeFile(repo, repo.toWorkspacePath(edit.path), [onto, parent, commit])) ?? edit.object;
  }
  return applyChanges(repo, onto, edits);
}

/**
 * Git takes edits to neighbouring lines for a conflict, and a new JSON key also puts a comma on the line before it.
 * So it is given the text in pieces that end before each comma and line break, with an empty line between them.
 */
const toPieces = (text: string): string =>
  text
    .split(/(?=[,\n])/)
    .map((piece) => `${JSON.stringify(piece)}\n\n`)
    .join("");
const fromPieces = (pieces: string): string =>
  pieces
    .split("\n")
    .map((line) => line && JSON.parse(line))
    .join("");

const MOST_BYTES = 2 ** 20;

/** The merged blob, unless the file is large or binary. Text is one character a byte, so any encoding survives. */
async function mergeFile(repo: Repo, path: string, revisions: string[]): Promise<string | undefined> {
  const versions = await Promise.all(revisions.map(async (at) => (await readAt(repo, at, [path])).get(path)));
  if (versions.some((bytes) => !bytes || bytes.length > MOST_BYTES || bytes.includes(0))) return undefined;
  const folder = await mkdtemp(join(tmpdir(), "hedera-harness-merge-"));
  try {
    const files = await Promise.all(
      versions.map((bytes, at) => writeArtifact(join(folder, String(at)), toPieces(bytes?.toString("latin1") ?? ""))),
    );
    const merged = await repo.git(["merge-file", "--stdout", "--theirs", ...files]);
    return await repo.git(["hash-object", "-w", "--stdin"], { input: Buffer.from(fromPieces(merged), "latin1") });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
