import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, tempDir, writeFiles } from "../rig/project.ts";
import { MINIMAL } from "./helpers.ts";

test("check:templates loads and migrates copies, and fails on a recipe that does not load", () => {
  const folder = tempDir();
  writeFiles(folder, {
    "old/.harness/spec.yaml": { ...MINIMAL, schemaVersion: undefined, validators: { static: "absent.json" } },
    "slip/.harness/spec.yaml": { ...MINIMAL, validators: { playwrite: "s.yaml" } },
  });
  const { status, stdout } = spawnSync(process.execPath, [join(ROOT, "scripts/check-templates.mjs"), folder], {
    encoding: "utf8",
  });
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/ok +old .*migrates.*FAIL +slip.*playwrite.*1 of 2 passed/s),
  ]);
  expect(readFileSync(join(folder, "old/.harness/spec.yaml"), "utf8")).not.toContain("schemaVersion");
});
