import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { relativePath } from "../core/files.ts";
import { findingHistory } from "./review.ts";
import { latestAssertions, latestRoutes, type RunSummary } from "./summary.ts";

const MOST_BYTES = 20 * 2 ** 20;
const SIGNATURES = { png: "89504e47", jpeg: "ffd8ff" };

/**
 * The run's screenshots as data URLs, by recorded path, the most telling first until the budget is spent.
 * The agent can reach the run's folder, so only what is really an image in that folder is taken.
 */
export async function readScreenshots(run: RunSummary, runDir: string): Promise<Map<string, string>> {
  const wanted = [
    ...run.open.map(({ screenshot }) => screenshot),
    ...latestRoutes(run).map(({ screenshot }) => screenshot),
    ...latestAssertions(run).flatMap(({ screenshots }) => screenshots),
    ...findingHistory(run)
      .reverse()
      .map(({ finding }) => finding.screenshot),
  ];
  const images = new Map<string, string>();
  let left = MOST_BYTES;
  for (const recorded of new Set(wanted)) {
    // The project may have been moved since the path was recorded.
    const inside = recorded && relativePath(run.start.runDir, recorded);
    if (!recorded || !inside || inside.startsWith("../")) continue;
    const bytes = await readUpTo(join(runDir, inside), left).catch(() => undefined);
    const [type] = Object.entries(SIGNATURES).find(([, start]) => bytes?.toString("hex", 0, 4).startsWith(start)) ?? [];
    if (!bytes || !type) continue;
    left -= bytes.length;
    images.set(recorded, `data:image/${type};base64,${bytes.toString("base64")}`);
  }
  return images;
}

async function readUpTo(path: string, mostBytes: number): Promise<Buffer | undefined> {
  const file = await stat(path);
  return file.isFile() && file.size <= mostBytes ? readFile(path) : undefined;
}
