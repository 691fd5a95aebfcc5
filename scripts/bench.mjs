// Usage: npm run bench -- [options]. See "Measuring" in docs/performance.md.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { commands, scale, startUp } from "./bench/commands.mjs";
import { choose, ROOT } from "./bench/measure.mjs";
import { workload } from "./bench/rounds.mjs";
import { doomed } from "./bench/workload.mjs";

const { values: options } = parseArgs({
  options: {
    only: { type: "string" },
    project: { type: "string" },
    other: { type: "string" },
    think: { type: "string" },
    app: { type: "string" },
    scenario: { type: "string", default: "three" },
    recipe: { type: "string", default: "shared" },
    rounds: { type: "string", default: "3" },
    results: { type: "string" },
  },
});
const parts = {
  "start-up": startUp,
  commands,
  scale,
  workload: () => workload(options),
  doomed: () => doomed(options),
  ...(options.other && { "other-doomed": () => doomed(options, options.other) }),
};
const chosen = options.only ? choose(parts, options.only) : Object.keys(parts);

// With a handler, Ctrl-C ends the tool first, and the project is put back before this process ends.
process.on("SIGINT", () => process.exit(130));

execFileSync(process.execPath, ["scripts/build.mjs"], { cwd: ROOT, stdio: "inherit" });
console.log(`Node ${process.version}, ${cpus().length} cores (${cpus()[0].model})`);
for (const name of chosen) {
  console.log(`\n${name}`);
  await parts[name]();
}
