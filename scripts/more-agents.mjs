// Runs the tests of the Agent Client Protocol with Copilot CLI and Qwen Code, which are too large to install for every run.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";

const PACKAGES = ["@github/copilot@1.0.102", "@qwen-code/qwen-code@0.35.1"];

const root = join(import.meta.dirname, "..");
const folder = join(root, "node_modules/.cache/more-agents");
const install = ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", ...PACKAGES];
execFileSync("npm", install, { stdio: "inherit" });
const tests = ["node_modules/vitest/vitest.mjs", "run", "test/agents", "-t", "copilot|qwen"];
const options = { cwd: root, env: { ...process.env, MORE_AGENTS: folder }, stdio: "inherit" };
process.exitCode = spawnSync(process.execPath, tests, options).status ?? 1;
