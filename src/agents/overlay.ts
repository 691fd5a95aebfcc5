import { randomUUID } from "node:crypto";
import { chmod, lstat, mkdir, readFile, readlink, rm, rmdir, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { FaultError } from "../core/errors.ts";
import { ifMissing, readState, readText, writeArtifact, writeState } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { processIdentity } from "../process/identity.ts";

/** By workspace-relative path: what to make of the JSON that is there. */
export type Overlay = Record<string, (own: Record<string, unknown>) => object>;

interface Covered {
  path: string;
  cover: string;
  /** Neither: there was no such file. */
  file?: { base64: string; mode: number };
  link?: string;
  hadFolder: boolean;
}

interface CoverRecord {
  owner: { pid: number; identity?: string };
  covered: Covered[];
}

const recordOf = (stateDir: string): string => join(stateDir, "covered-files.json");

/** Runs `work` with the overlay in place. The originals are recorded first, so that a crash cannot lose them. */
export async function withOverlay<Result>(
  session: Session,
  overlay: Overlay,
  work: () => Promise<Result>,
): Promise<Result> {
  const edits = Object.entries(overlay);
  if (edits.length === 0) return work();
  await restoreAgentFiles(session.stateDir);
  if (await readState(recordOf(session.stateDir))) {
    const cause = "Another hedera-harness command is using Cursor in this project.";
    throw new FaultError({ cause, remedy: "Run again when it has finished." });
  }
  const covered = await Promise.all(edits.map(([path, edit]) => describe(join(session.workspace, path), edit)));
  const owner = { pid: process.pid, identity: await processIdentity(process.pid) };
  await writeState(recordOf(session.stateDir), { owner, covered } satisfies CoverRecord, 0o600);
  try {
    for (const { path, cover, file, link } of covered) {
      // A link may lead to a file that other projects share.
      if (link !== undefined) await rm(path);
      await writeArtifact(path, cover, file?.mode ?? 0o600);
    }
    return await work();
  } finally {
    for (const one of covered) {
      const savedAt = await uncover(one, session.stateDir);
      if (savedAt) session.emit({ type: "notice", kind: "undone", message: `The agent changed ${one.path}.`, savedAt });
    }
    await rm(recordOf(session.stateDir), { force: true });
  }
}

/** After a crash, puts back the user's files that an agent's adapter had covered. */
export async function restoreAgentFiles(stateDir: string): Promise<void> {
  const record = await readState<CoverRecord>(recordOf(stateDir));
  if (!record) return;
  const identity = await processIdentity(record.owner.pid);
  if (identity !== undefined && identity === record.owner.identity) return;
  for (const one of record.covered) await uncover(one, stateDir);
  await rm(recordOf(stateDir), { force: true });
}

async function describe(path: string, edit: Overlay[string]): Promise<Covered> {
  const stats = await lstat(path).catch(ifMissing);
  return {
    path,
    cover: `${JSON.stringify(edit(objectIn(await readText(path))), null, 2)}\n`,
    file: stats?.isFile() ? { base64: await readFile(path, "base64"), mode: stats.mode & 0o777 } : undefined,
    link: stats?.isSymbolicLink() ? await readlink(path) : undefined,
    hadFolder: (await lstat(dirname(path)).catch(ifMissing)) !== undefined,
  };
}

// Each pattern first matches a string, which it keeps.
const COMMENT = /("(?:\\.|[^"\\])*")|\/\/.*|\/\*[\s\S]*?\*\//g;
const TRAILING_COMMA = /("(?:\\.|[^"\\])*")|,(?=\s*[}\]])/g;

/** Editors allow comments and trailing commas in these files. */
function objectIn(text = ""): Record<string, unknown> {
  try {
    return { ...JSON.parse(text.replace(COMMENT, "$1").replace(TRAILING_COMMA, "$1")) };
  } catch {
    return {};
  }
}

/** Puts the original back. If the file has been edited meanwhile, that version is saved, and its path returned. */
async function uncover({ path, cover, file, link, hadFolder }: Covered, stateDir: string): Promise<string | undefined> {
  const now = await readFile(path).catch(ifMissing);
  const edited = now !== undefined && now.toString() !== cover && now.toString("base64") !== file?.base64;
  const savedAt = edited
    ? await writeArtifact(join(stateDir, "covered", `${randomUUID()}.json`), now, 0o600)
    : undefined;
  await rm(path, { force: true });
  if (file) await chmod(await writeArtifact(path, Buffer.from(file.base64, "base64"), 0o600), file.mode);
  if (link !== undefined) await mkdir(dirname(path), { recursive: true }).then(() => symlink(link, path));
  // This fails, as it should, when the folder holds anything else.
  if (!hadFolder) await rmdir(dirname(path)).catch(() => {});
  return savedAt;
}
