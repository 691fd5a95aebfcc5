import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { briefProblem } from "../../src/recipe/brief.ts";
import { loadRecipe } from "../../src/recipe/load.ts";
import { tempDir, writeFiles } from "../rig/project.ts";
import { CONTRACT, load, MINIMAL, SMOKE } from "./helpers.ts";

const names = (items) => items.map(({ name }) => name);
const evaluated = { contract: "c.json", validator: { enabled: true } };

describe("defaults", () => {
  test("a name and a baseline make a whole recipe, fitted to the project", async () => {
    const { recipe, problems } = await load(
      {},
      {
        "package.json": { workspaces: { packages: ["packages/*", "!packages/old"] } },
        "packages/web/package.json": {},
        "packages/old/package.json": {},
        "packages/notes/README.md": "",
      },
    );
    expect(problems).toEqual([]);
    expect(recipe).toMatchObject({ agents: ["cursor"], maxAttempts: 3, commands: recipe.baseline });
    expect(recipe.project).toMatchObject({ packageManager: "yarn", workspaces: ["packages/web"] });
    expect(recipe.forbiddenCommands).toEqual(["npm install", "npm run", "pnpm install", "pnpm run"]);
    expect(recipe.static.forbidden).toContainEqual({ path: "packages/web/.env", origin: "recipe" });
    expect(recipe.increments).toMatchObject([{ id: ".harness/prd.md", title: "Tide table", mayChangeNothing: false }]);
  });

  test.each([
    ["pnpm", { "pnpm-lock.yaml": "", "pnpm-workspace.yaml": { packages: ["apps/**"] }, "apps/a/b/package.json": {} }],
    ["npm", { "package-lock.json": {}, "package.json": { workspaces: ["./apps/a/b/"] }, "apps/a/b/package.json": {} }],
  ])("detects %s and its workspaces", async (packageManager, files) => {
    const { recipe } = await load({ baseline: { commands: [{ name: "install", command: "true" }] } }, files);
    expect(recipe.project).toMatchObject({ packageManager, workspaces: ["apps/a/b"] });
  });

  test("schema 3 defaults to claude, and a recipe with no version keeps its old spellings", async () => {
    expect((await load({ schemaVersion: 3 })).recipe.agents).toEqual(["claude"]);
    const old = await load({ schemaVersion: undefined, baseline: undefined, extend: { baseline: MINIMAL.baseline } });
    expect(old.recipe.schemaVersion).toBe(1);
    expect(names(old.recipe.baseline)).toEqual(["install", "build"]);
    expect(old.problems).toEqual([expect.stringMatching(/warning: extend.baseline .*migrate/)]);
  });

  test("a missing default file is fine, and a missing named one is an error unless told to ignore it", async () => {
    const named = { validators: { static: "nope.json" } };
    expect((await load(named)).problems).toEqual([
      expect.stringMatching(/^.harness\/spec.yaml:10:3 .*nope.json does not/),
    ]);
    expect((await load(named, {}, { missingFiles: "ignore" })).problems).toEqual([]);
    const { recipe, problems } = await load({}, { ".harness/prd.md": null });
    expect(problems).toEqual([]);
    expect(await briefProblem(recipe)).toMatch(/prd.md is missing or empty/);
  });
});

describe("check files", () => {
  test("commands get an install and unique names", async () => {
    const commands = [
      { name: "test", command: "a", purpose: "why", expectOutput: "passing" },
      { name: "test", command: "b", expectOutput: { matches: "[1-9] tests" } },
      { name: "test-2", command: "c" },
      "yarn lint",
    ];
    const { recipe, problems } = await load(
      {},
      { ".harness/validators/yarn.json": { commands, forbiddenCommands: ["docker *"] } },
    );
    expect(problems).toEqual([]);
    expect(names(recipe.commands)).toEqual(["install", "test", "test-2", "test-2-2", "yarn lint"]);
    expect(recipe.commands[1].expectOutput).toEqual({ contains: ["passing"], matches: [] });
    expect(recipe.commands[2].expectOutput).toEqual({ contains: [], matches: ["[1-9] tests"] });
    expect(recipe.forbiddenCommands).toContain("docker *");
  });

  test("the recipe's lists join the static file's, and a given list replaces its default", async () => {
    const { recipe } = await load(
      { requiredFiles: ["./a"], forbiddenFiles: [], unchangedFiles: "contracts/**", allow: { scriptChanges: true } },
      {
        ".harness/validators/static.json": {
          fileAssertions: { required: ["b\\c"], unchanged: ["d"] },
          jsonAssertions: [{ file: "p.json", path: "a", equals: null }],
          secretScan: { failOnFiles: [".env"], patterns: [{ name: "private-key-assignment", pattern: "x" }] },
        },
      },
    );
    expect(recipe.static).toMatchObject({
      required: [
        { path: "a", origin: "recipe" },
        { path: "b/c", origin: "static" },
      ],
      forbidden: [{ path: ".env", origin: "secretScan" }],
      unchanged: ["contracts/**", "d"],
      json: [{ equals: null }],
    });
    expect(names(recipe.static.secretPatterns)).toEqual(["private-key-assignment", "private-key-assignment-2"]);
    expect(recipe.allow).toEqual({ scriptChanges: ["*"], testRemovals: [] });
  });

  test("a smoke file's other spellings mean what they say", async () => {
    const smoke = {
      server: { command: "yarn dev", url: "localhost:4000", readyTimeoutMs: 5000 },
      console: { failOnError: false },
      routes: [{ path: "/", assertions: { visibleText: ["a"] }, expect: { visibleText: "b", status: "404" } }, "/"],
    };
    const { recipe, problems } = await load({ validators: { playwright: "s.yaml" } }, { "s.yaml": smoke });
    expect(problems).toEqual([]);
    expect(recipe.server).toEqual({ command: "yarn dev", url: "http://localhost:4000", timeoutMs: 5000 });
    expect(recipe.smoke).toMatchObject({
      failOnConsoleError: false,
      routes: [{ name: "/", visibleText: ["a", "b"], status: 404 }, { name: "/-2" }],
    });
  });

  test("a contract keeps its free-form keys, and refuses what could not be graded", async () => {
    const files = { "package.json": { scripts: { dev: "next dev" } } };
    const assertions = [{ description: "It loads.", howToVerify: ["Open it", "Look"], mood: "calm" }, "It is blue."];
    const { recipe, problems } = await load(evaluated, { ...files, "c.json": { rules: { strict: true }, assertions } });
    expect(problems).toEqual([]);
    expect(recipe.contract).toMatchObject({
      notes: { rules: { strict: true } },
      assertions: [
        { id: "C1", statement: "It loads.", howToVerify: "Open it\nLook", source: assertions[0] },
        { id: "C2" },
      ],
    });
    const bad = [{ id: "c1", statement: "a", walletRequried: true }, { id: "C1" }];
    expect((await load(evaluated, { ...files, "c.json": { assertions: bad } })).problems).toEqual([
      expect.stringMatching(/^c.json:6:7 .*Did you mean "walletRequired"/),
      expect.stringMatching(/missing key "statement"/),
      expect.stringMatching(/duplicate assertion id "C1"/),
    ]);
    expect((await load(evaluated, { ...files, "c.json": { assertions: [] } })).problems).toEqual([
      expect.stringMatching(/at least one/),
    ]);
  });
});

describe("the evaluator", () => {
  test.each([
    [{ start: "next dev -p 4100", serve: "next start" }, "yarn start", "http://localhost:4100"],
    [{ build: "vite build", preview: "vite preview" }, "yarn build && yarn preview", "http://localhost:4173"],
  ])("gets its server from the scripts %o", async (scripts, command, url) => {
    const { recipe } = await load(evaluated, { "c.json": CONTRACT, "package.json": { scripts } });
    expect(recipe.server).toMatchObject({ command, url });
    expect(recipe.smoke).toBeUndefined();
  });

  test("is never left without a server or a contract", async () => {
    expect((await load({ validator: {} }, { "package.json": {} })).problems).toEqual([
      expect.stringMatching(/nothing to grade/),
      expect.stringMatching(/needs a server/),
    ]);
    expect((await load({ contract: "c.json" }, { "c.json": CONTRACT })).problems).toEqual([
      expect.stringMatching(/warning: no evaluator grades contract/),
    ]);
  });

  test("a chain block that is off is not read", async () => {
    const { recipe, problems } = await load({
      chainValidation: { enabled: "false", network: "mainnet", operator: { privateKeyEnv: "MINE" } },
    });
    expect([recipe.chain, recipe.secretNames, problems]).toEqual([undefined, ["MINE"], []]);
    const typo = { enable: false, network: "testnet", operator: { accountIdEnv: "A", privateKeyEnv: "B" } };
    expect((await load({ chainValidation: typo })).problems).toEqual([
      expect.stringMatching(/\d {2}unknown key "enable"/),
    ]);
  });
});

describe("increments", () => {
  const files = { "a.md": "A", "b.md": "B", "c.json": CONTRACT, "d.json": CONTRACT, "s.yaml": SMOKE };
  const on = { validator: { enabled: true }, validators: { playwright: "s.yaml" } };

  test("an entry may have its own checks, and shares the top-level contract", async () => {
    const prd = ["a.md", { path: "b.md", static: "b.json", commands: "run.json" }];
    const more = {
      "b.json": { fileAssertions: { required: ["x"] } },
      "run.json": { commands: [{ name: "build", command: "x" }] },
    };
    const { recipe, workspace, problems } = await load({ ...on, prd, contract: "c.json" }, { ...files, ...more });
    expect(problems).toEqual([]);
    expect(recipe.increments).toMatchObject([
      { id: "a.md", brief: "A", contract: recipe.contract, mayChangeNothing: false },
      { static: { required: [{ path: "x" }] }, commands: [{ name: "build-2" }], mayChangeNothing: true },
    ]);
    expect(recipe.files).toEqual(
      expect.arrayContaining(["a.md", "b.json", "run.json", "c.json"].map((name) => join(workspace, name))),
    );
  });

  test("a mirror assertion must start from a brief that is listed", async () => {
    const assertions = ["./b.md", "c.md"].map((from) => ({ from, tokenCreated: {} }));
    const chainValidation = { network: "testnet", operator: { accountIdEnv: "A", privateKeyEnv: "B" }, assertions };
    const { recipe, problems } = await load({ prd: ["a.md", "b.md"], chainValidation }, files);
    expect(recipe.chain.assertions[0].from).toBe("b.md");
    expect(problems).toEqual([expect.stringMatching(/no brief has this path. Expected one of a.md, b.md/)]);
  });

  test("a list of contracts pairs with the briefs by position", async () => {
    const { recipe, workspace } = await load({ ...on, prd: ["a.md", "b.md"], eval: ["c.json", "d.json"] }, files);
    expect(recipe.increments.map((step) => step.contract.path)).toEqual([
      join(workspace, "c.json"),
      join(workspace, "d.json"),
    ]);
    expect(
      (await load({ ...on, prd: ["a.md", "./a.md"], eval: ["c.json"], contract: undefined }, files)).problems,
    ).toEqual([expect.stringMatching(/lists a.md twice/), expect.stringMatching(/1 file for 2 increments/)]);
  });
});

test("a governance file needs no baseline, brief or version, and its root is above .claude", async () => {
  const workspace = tempDir();
  writeFiles(workspace, {
    ".claude/harness/writer.yaml": { boundaries: { files: ["content/**"] } },
    ".harness/prd.md": "x",
  });
  const { recipe, warnings } = await loadRecipe({ workspace, path: join(workspace, ".claude/harness/writer.yaml") });
  expect(warnings).toEqual([]);
  expect(recipe).toMatchObject({ name: "writer", root: workspace, agents: ["claude"], increments: [], commands: [] });
  expect(recipe.governance.files.allowed).toEqual(["content/**"]);
});
