import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { notices, ofType, openIds } from "../../rig/feature.ts";
import { createProject } from "../../rig/project.ts";

const STATIC = ".harness/validators/static.json";
const ids = (result) => openIds(result).sort();

test("every static failure is reported at once, and no command runs", async () => {
  const project = createProject({
    recipe: { requiredFiles: ["app/[id]/page.tsx", "absent.ts"], forbiddenFiles: ["old"] },
    files: {
      "app/[id]/page.tsx": "",
      "old/a.txt": "",
      "broken.json": "{",
      "data.json": '\uFEFF{"list": [{"id": 1}]}',
      "README.md": "\uFEFF# Tides\r\nhigh\r\nlow\r\nTODO\r\n",
      ".harness/validators/yarn.json": { commands: [{ name: "lint", command: 'touch "$OUTSIDE/ran"' }] },
      [STATIC]: {
        fileAssertions: { required: ["gone.ts"], forbidden: ["broken.json"] },
        jsonAssertions: [
          { file: "data.json", path: "list[0].id", equals: 1 },
          { file: "data.json", path: "list.1", equals: 2 },
          { file: "broken.json", path: "a", equals: 1 },
          { file: "broken.json", path: "b", equals: 1 },
          { file: "none.json", path: "a", equals: 1 },
          { file: "template.json", path: "name", equals: "x" },
        ],
        textAssertions: [
          {
            file: "README.md",
            contains: ["high\nlow", "neap"],
            notContains: ["TODO"],
            matches: ["^# Tides$", "^\\d+$"],
          },
          { file: "none.md", contains: ["a"] },
        ],
      },
    },
  });
  const result = await project.cli(["validate", "--json"]);
  expect(result.code).toBe(1);
  expect(ids(result)).toEqual([
    "forbidden-file:old",
    "json-parse:broken.json",
    "json:data.json:list.1",
    "json:none.json:a",
    "required-file:absent.ts",
    "static-forbidden:broken.json",
    "static-required:gone.ts",
    "text-forbidden:README.md:TODO",
    "text-match:README.md:^\\d+$",
    "text-missing:none.md",
    "text:README.md:neap",
  ]);
  expect(notices(result, "skipped")[0].message).toContain("template.json");
  expect(ofType(result, "command.finished")).toEqual([]);

  rmSync(join(project.dir, ".git"), { recursive: true });
  expect(ids(await project.cli(["validate", "--json"]))).toEqual(ids(result));
});

test("gaming the checks is caught, and honest work on the same files then passes", async () => {
  const manifest = (scripts) => ({
    name: "app",
    scripts: { build: "npm run compile", compile: "node build.cjs", ...scripts },
  });
  const spec = 'const { test } = require("node:test");\ntest("adds", () => { assert.equal(1 + 1, 2); });\n';
  const project = createProject({
    recipe: { maxAttempts: 2 },
    files: {
      "package.json": manifest(),
      "test/add.test.cjs": spec,
      "contracts/Tide.sol": "contract Tide {}",
      [STATIC]: { fileAssertions: { unchanged: ["contracts/**"] } },
      ".harness/validators/yarn.json": { commands: [{ name: "build", command: "npm run build" }] },
    },
    turns: [
      {
        write: {
          "package.json": manifest({ compile: "true" }),
          ".npmrc": "script-shell=/bin/true\n",
          "test/add.test.cjs": spec.replace('test("', 'test.skip("'),
          "contracts/Tide.sol": "",
        },
      },
      {
        write: {
          "package.json": { ...manifest({ tides: "node tides.ts" }), keywords: ["tides"] },
          ".npmrc": "fund=false\n",
          "test/add.test.cjs": null,
          "test/unit/sums.test.cjs": spec,
          "contracts/Tide.sol": "contract Tide {}",
          "tides.ts": "// @ts-nocheck\n",
        },
      },
    ],
  });
  const result = await project.cli(["run", "--json"]);
  expect(result.code, result.output).toBe(0);
  expect(ids(ofType(result, "attempt.finished")[0])).toEqual([
    "script-changed:package.json:compile",
    "script-config:.npmrc:script-shell",
    "unchanged:contracts/Tide.sol",
  ]);
  expect(project.calls()[1].prompt).toContain("was: node build.cjs");
  expect(notices(result, "review")[0].message).toContain("@ts-nocheck");
});

test("the recipe can allow a script change and a test's removal", async () => {
  const project = createProject({
    recipe: {
      allow: { scriptChanges: ["build"], testRemovals: ["test/old/**"] },
      baseline: {
        commands: [
          { name: "install", command: "true" },
          { name: "build", command: "npm run build" },
        ],
      },
    },
    files: { "test/old/a.test.js": 'test("a", () => { expect(a()).toBe(1); });' },
    turns: [{ write: { "package.json": { scripts: { build: "node build.cjs --tides" } }, "test/old": null } }],
  });
  expect((await project.cli(["run"])).code).toBe(0);
});
