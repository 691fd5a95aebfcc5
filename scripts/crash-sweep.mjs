// Usage: npm run crash-sweep -- [rounds] [seed]
import { spawnSync } from "node:child_process";

const [rounds = "200", seed] = process.argv.slice(2);
const { status } = spawnSync(
  process.execPath,
  ["node_modules/vitest/vitest.mjs", "run", "test/run/crash-sweep.test.ts"],
  {
    env: { ...process.env, CRASH_ROUNDS: rounds, CRASH_SEED: seed },
    stdio: "inherit",
  },
);
process.exitCode = status ?? 1;
