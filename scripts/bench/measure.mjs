import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");
export const HARNESS = [process.execPath, join(ROOT, "dist/cli.js")];

const SCRATCH = mkdtempSync(join(tmpdir(), "harness-bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

// The first run of each project is cold, and the later ones find its workspaces warm.
process.env.HARNESS_WORKSPACE_DIR = join(SCRATCH, "workspaces");
process.env.NEXT_TELEMETRY_DISABLED = "1";
process.env.HUSKY = "0";
// The other tool cannot read a coloured address, such as Vite prints.
process.env.NO_COLOR = "1";

export const scratch = () => mkdtempSync(join(SCRATCH, "dir-"));

export function write(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
}

export const readLines = (file) =>
  existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean).map(JSON.parse) : [];

/** The names in a list such as "a,b", each of which must be in the table. */
export function choose(table, list) {
  const names = list.split(",");
  const unknown = names.find((name) => !Object.hasOwn(table, name));
  if (unknown !== undefined) throw new Error(`No "${unknown}". Choose from: ${Object.keys(table).join(", ")}`);
  return names;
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

export function middle(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const median = (measure, rounds = 5) => middle(Array.from({ length: rounds }, measure));

export function row(label, ...cells) {
  const shown = cells.map((cell) =>
    (typeof cell === "number" ? `${cell.toFixed(cell < 10 ? 3 : 1)} s` : cell).padStart(13),
  );
  console.log(`  ${label.padEnd(48)}${shown.join(" ")}`);
}
