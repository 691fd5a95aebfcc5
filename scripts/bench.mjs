// Usage: npm run bench -- [--only a,b] [--project DIR] [--other "COMMAND"] [--think SECONDS]. See docs/performance.md.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { commands, scale, startUp } from "./bench/commands.mjs";
import { ROOT } from "./bench/measure.mjs";
import { workload } from "./bench/workload.mjs";

const { values: options } = parseArgs({
  options: {
    only: { type: "string" },
    project: { type: "string" },
    other: { type: "string" },
    think: { type: "string" },
  },
});
const parts = {
  "start-up": startUp,
  commands,
  scale,
  ...Object.fromEntries(
    ["workload", "workload-init", "doomed", "other-workload", "other-doomed"].map((name) => [
      name,
      () => workload(name, options),
    ]),
  ),
};

execFileSync(process.execPath, ["scripts/build.mjs"], { cwd: ROOT, stdio: "inherit" });
console.log(`Node ${process.version}, ${cpus().length} cores (${cpus()[0].model})`);
for (const name of options.only?.split(",") ??
  Object.keys(parts).filter((each) => options.other || !each.startsWith("other-"))) {
  if (!parts[name]) throw new Error(`No part "${name}". Choose from: ${Object.keys(parts).join(", ")}`);
  console.log(`\n${name}`);
  await parts[name]();
}
