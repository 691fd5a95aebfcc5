import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { featureProject, GOOD } from "../rig/feature.ts";
import { ROOT } from "../rig/project.ts";

test("what init and a run write is kept from the project's formatters, and is set-up rather than dirt", async () => {
  const project = featureProject({
    files: {
      "biome.json": "{}\n",
      "package.json": '{\n\t"name": "app",\n\t"devDependencies": {\n\t\t"prettier": "3"\n\t}\n}\n',
      "build.cjs": "",
    },
    turns: [GOOD],
  });
  expect((await project.cli(["init"])).code).toBe(0);
  expect((await project.cli(["run"])).code).toBe(0);
  expect(project.git("show", "HEAD:.prettierignore")).toContain("\n.harness/\n");
  expect(project.git("show", "HEAD:.harness/.prettierrc")).toContain("requirePragma: true");
  const biome = join(ROOT, "node_modules/@biomejs/biome/bin/biome");
  const check = spawnSync(process.execPath, [biome, "format", "."], { cwd: project.dir, encoding: "utf8" });
  expect(check.status, check.stderr).toBe(0);
});
