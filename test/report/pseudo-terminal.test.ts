import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { featureProject, GOOD } from "../rig/feature.ts";
import { ROOT } from "../rig/project.ts";

test.each([
  [80, true],
  [0, false],
])("a run ends in a terminal of %i columns (live status: %s)", (columns, isLive) => {
  const project = featureProject({ turns: [{ ...GOOD, sh: "sleep 1" }] });
  const line = `stty cols ${columns}; exec "$NODE" "$CLI" run`;
  const args = process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", line] : ["-qec", line, "/dev/null"];
  const { status, stdout } = spawnSync("script", args, {
    cwd: project.dir,
    env: { ...project.env, CI: undefined, TERM: "xterm", NODE: process.execPath, CLI: join(ROOT, "dist/cli.js") },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    timeout: 60_000,
  });
  expect([status, stdout.includes("attempt 1 · GENERATE")], stdout).toEqual([0, isLive]);
  expect(stdout).toContain("PASSED");
});
