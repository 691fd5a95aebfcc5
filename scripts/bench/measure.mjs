import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");
export const HARNESS = [process.execPath, join(ROOT, "dist/cli.js")];

const SCRATCH = mkdtempSync(join(tmpdir(), "harness-bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

// The first run of each project is cold, and the later ones find its workspaces warm.
process.env.HARNESS_WORKSPACE_DIR = join(SCRATCH, "workspaces");

export const scratch = () => mkdtempSync(join(SCRATCH, "dir-"));

export function write(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
}

export function git(cwd, ...args) {
  const settings = ["user.name=bench", "user.email=bench@example.com", "core.hooksPath=/dev/null", "gc.auto=0"];
  return execFileSync("git", [...settings.flatMap((each) => ["-c", each]), ...args], { cwd, encoding: "utf8" }).trim();
}

export function commit(dir, files) {
  write(dir, files);
  git(dir, "add", "-A");
  git(dir, "commit", "-qm", "Set up the benchmark");
}

/** One call, in seconds. A figure for a command that did not end as expected would mislead, so that throws. */
export function time([file, ...args], { expect = [0], ...options } = {}) {
  const startedAt = performance.now();
  const result = spawnSync(file, args, { encoding: "utf8", maxBuffer: 2 ** 28, ...options });
  const seconds = (performance.now() - startedAt) / 1000;
  if (!expect.includes(result.status))
    throw new Error(`${args.join(" ")} exited ${result.status}:\n${result.stdout}${result.stderr}`);
  return { ...result, seconds };
}

export function median(measure, rounds = 5) {
  return Array.from({ length: rounds }, measure).sort((a, b) => a - b)[Math.floor(rounds / 2)];
}

export function row(label, ...cells) {
  const shown = cells.map((cell) =>
    (typeof cell === "number" ? `${cell.toFixed(cell < 10 ? 3 : 1)} s` : cell).padStart(12),
  );
  console.log(`  ${label.padEnd(44)}${shown.join(" ")}`);
}
