import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { createProject, ROOT, tempDir, writeFiles } from "../rig/project.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const action = parse(read("action.yml"));

/** Runs the action's steps as GitHub's runner does. */
function runAction(project, inputs) {
  const input = (expression) => {
    const [, name] = /^\$\{\{ inputs\.(\S+) }}$/.exec(expression);
    return inputs[name] ?? action.inputs[name].default ?? "";
  };
  const results = action.runs.steps
    .filter((step) => !step.if || process.platform === "linux")
    .map((step) => {
      const given = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, input(value)]));
      const runner = {
        GITHUB_ACTIONS: "true",
        GITHUB_ACTION_PATH: ROOT,
        GITHUB_OUTPUT: join(project.outside, "outputs"),
      };
      const options = { cwd: project.dir, env: { ...project.env, ...runner, ...given }, encoding: "utf8" };
      return spawnSync("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], options);
    });
  return results.find(({ status }) => status !== 0) ?? results.at(-1);
}

test("the action runs the harness, sets every output it declares, and keeps its inputs as text", () => {
  expect(action.runs.steps.map(({ run }) => run).join()).not.toContain("${{");
  const project = createProject({ turns: [{ write: { "tides.txt": "high" } }] });
  const recipe = ".harness/$(touch pwned) spec.yaml";
  project.commit({ [recipe]: project.read(".harness/spec.yaml") });

  expect(runAction(project, { command: "run", recipe, "max-attempts": "1" }).status).toBe(0);
  const outputs = readFileSync(join(project.outside, "outputs"), "utf8");
  for (const name of Object.keys(action.outputs)) expect(outputs).toMatch(new RegExp(`^${name}=.`, "m"));
  expect(runAction(project, { recipe: "--help" }).status).toBe(2);
  expect(runAction(project, { command: "validate; touch pwned" }).status).toBe(2);
  expect(project.exists("pwned")).toBe(false);
});

test.skipIf(spawnSync("actionlint", ["--version"]).error)(
  "actionlint accepts the workflows and their use of the action",
  () => {
    const workflows = ["examples/workflows", ".github/workflows"].flatMap((folder) =>
      readdirSync(join(ROOT, folder)).map((name) => [
        `.github/workflows/${name}`,
        // Only for a local action can it check the inputs and outputs.
        read(`${folder}/${name}`).replaceAll("OWNER/hedera-harness@main", "./"),
      ]),
    );
    const cwd = tempDir();
    writeFiles(cwd, { ...Object.fromEntries(workflows), "action.yml": read("action.yml"), ".git/HEAD": "" });
    expect(spawnSync("actionlint", { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
  },
);
