import { readFile, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, writeArtifact } from "../../core/files.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Session } from "../../core/session.ts";
import type { Custody } from "../../workspace/custody.ts";
import { isEnvFile } from "../../workspace/ignored-files.ts";
import { asidePath } from "../../workspace/save-aside.ts";

/**
 * The user's git-ignored env files exist nowhere else. The returned function brings back any that the agent deleted,
 * and any that it wrote to although the recipe forbids the file, which is then a finding.
 */
export async function holdEnvFiles(
  session: Session,
  { repo, ignored, worktree }: Custody,
): Promise<() => Promise<Finding[]>> {
  const agents = new Set((await ignored.written()).created);
  const paths = (await worktree.leftOut()).map(repo.toWorkspacePath).filter(isEnvFile);
  const held = await Promise.all(
    paths.map(async (path) => {
      const file = join(repo.workspace, path);
      return { path, file, bytes: await readFile(file).catch(ifMissing), stats: await stat(file).catch(ifMissing) };
    }),
  );
  // Not in the run's folder, which people upload: the file may hold the user's keys.
  const keep = (path: string, bytes: Buffer): Promise<string> =>
    writeArtifact(asidePath(join(session.runStateDir, "undone"), path), bytes, 0o600);
  return async () => {
    const findings: Finding[] = [];
    for (const { path, file, bytes, stats } of held) {
      const now = await readFile(file).catch(ifMissing);
      const forbidden = session.recipe.static.forbidden.some((entry) => entry.path === path);
      if (!bytes || !stats || now?.equals(bytes) || (now && !forbidden)) continue;
      if (agents.has(path)) {
        // One that appeared after a crash is taken for the agent's, and may be the user's all the same.
        const message = `The agent deleted ${path}. A copy is kept.`;
        if (!now) session.emit({ type: "notice", kind: "note", message, savedAt: await keep(path, bytes) });
        continue;
      }
      const savedAt = now && (await keep(path, now));
      await writeArtifact(file, bytes, stats.mode);
      await utimes(file, stats.atime, stats.mtime);
      const message = `The agent ${now ? "changed" : "deleted"} ${path}. Your version is back.`;
      session.emit({ type: "notice", kind: "undone", message, savedAt });
      if (now)
        findings.push({
          id: `forbidden-file:${path}`,
          category: "files",
          file: path,
          message: `${path} is the user's own file, so your edit to it was undone. Leave it as it is now, and do without that edit.`,
        });
    }
    return findings;
  };
}
