import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { specFile } from "../../src/recipe/schema/spec.ts";
import { createProject, ROOT } from "../rig/project.ts";
import { load, SMOKE } from "./helpers.ts";

test("a bad recipe stops run before any branch or agent, and doctor lists the same problems", async () => {
  const project = createProject({
    recipe: { validators: { playwrite: "s.yaml" }, prd: ["gone.md"] },
    files: { ".harness/validators/static.json": { textAssertions: [{ file: "a", matches: ["("] }] } },
  });
  const run = await project.cli(["run"]);
  expect([run.code, project.calls(), project.git("branch")]).toEqual([2, [], "* main"]);
  expect(run.stderr).toMatch(
    /spec.yaml:\d+:3 .*"playwright"\?\n.*gone.md does not exist.*\n.*static.json:6:9 .*regular/,
  );

  const doctor = await project.cli(["doctor", "--recipe-only"]);
  expect([doctor.code, doctor.stdout]).toEqual([1, expect.stringMatching(/playwrite.*static.json:6:9/s)]);
  expect(doctor.stdout).not.toContain("gone.md");
});

test("with no commands file the baseline is checked again, and an unknown key only warns", async () => {
  const commands = [
    { name: "install", command: "true" },
    { name: "tidy", command: "test ! -e mess.txt" },
  ];
  const project = createProject({ recipe: { baseline: { commands }, colour: "blue" }, files: { "mess.txt": "" } });
  const { code, open, stdout } = await project.cli(["validate", "--json"]);
  expect([code, open.map(({ id }) => id)]).toEqual([1, ["command:tidy"]]);
  expect(stdout).toContain("colour");
});

test("the authoring guide names every key, and its examples load", async () => {
  const guide = readFileSync(join(ROOT, "docs/authoring-a-recipe.md"), "utf8");
  // `skillOidcToken` is only another spelling.
  const keys = Object.keys(specFile.shape).filter((key) => key !== "skillOidcToken");
  expect(keys.filter((key) => !new RegExp(`\`${key}[.\`]`).test(guide))).toEqual([]);

  const examples = [...guide.matchAll(/```(?:yaml|json)\n(.*?)```/gs)].map(([, text]) => text);
  const [recipe, increments, generator, checks, commands, contract] = examples;
  const { problems } = await load(
    `${recipe}${increments}${generator}validator: {}\nvalidators: { playwright: s.yaml }\n`,
    {
      ".harness/prds/01-contracts.md": "One",
      ".harness/prds/02-ui.md": "Two",
      ".harness/validators/ui-static.json": checks,
      ".harness/validators/ui-commands.json": commands,
      ".harness/ui-contract.json": contract,
      "s.yaml": SMOKE,
    },
  );
  expect(problems).toEqual([]);
});
