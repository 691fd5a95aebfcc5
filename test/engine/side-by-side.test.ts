import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ofType, openIds } from "../rig/feature.ts";
import { createProject, isAlive } from "../rig/project.ts";

/** Stand-ins with the real tools' names. The linter ends only once the build has begun. */
const TOOLS = {
  "tools/tsc": 'sleep 0.3; echo types >> "$OUTSIDE/order"',
  "tools/eslint": `until [ -s "$OUTSIDE/build" ]; do sleep 0.05; done
    ! grep -q var a.js || { echo "a.js:1:1 error Unexpected var"; exit 1; }`,
  "tools/next": 'echo build >> "$OUTSIDE/order"; echo $$ > "$OUTSIDE/build"; ! grep -q var a.js || exec sleep 600',
};

function toolsProject(tools, scripts, turns, recipe = {}) {
  const install = "mkdir -p node_modules/.bin && cp tools/* node_modules/.bin && chmod +x node_modules/.bin/*";
  return createProject({
    files: {
      ...Object.fromEntries(Object.entries(tools).map(([path, body]) => [path, `#!/bin/sh\n${body}\n`])),
      ".gitignore": "node_modules\ngen\n",
      "package.json": { name: "app", scripts },
      ".harness/validators/yarn.json": {
        commands: Object.keys(scripts).map((name) => ({ name, command: `npm run ${name}` })),
      },
    },
    recipe: { baseline: { commands: [{ name: "install", command: install }] }, ...recipe },
    turns,
  });
}

test("a linter runs beside the build, which a type check does not, and its failure cancels the build", async ({
  skip,
}) => {
  skip(availableParallelism() < 2, "Checks run side by side only with two cores.");
  const project = toolsProject(TOOLS, { types: "tsc --noEmit", lint: "eslint .", build: "next build" }, [
    { write: { "a.js": "var a;" } },
    { write: { "a.js": "let a;" }, sh: 'mv "$OUTSIDE/build" "$OUTSIDE/cancelled"' },
  ]);
  const result = await project.cli(["run", "--json"], { env: { HARNESS_STILL_S: "600" } });

  const finished = ofType(result, "check.finished").filter(({ check }) => /lint|build/.test(check));
  expect(finished.map(({ result }) => result)).toEqual(["findings", "skipped", "pass", "pass"]);
  const read = (name) => readFileSync(join(project.outside, name), "utf8");
  expect(read("order")).toBe("types\nbuild\ntypes\nbuild\n");
  expect(isAlive(read("cancelled"))).toBe(false);
  expect(ofType(result, "command.finished").filter(({ name }) => name === "build")).toMatchObject([{ exitCode: 0 }]);
});

test("a linter does not pass on files that the build beside it generated", async () => {
  const project = toolsProject(
    {
      "tools/eslint": '[ ! -f a.js ] || { [ -f "$OUTSIDE/built" ] || sleep 2; cat gen/types.js; }',
      "tools/next": 'mkdir -p gen; touch gen/types.js "$OUTSIDE/built"',
    },
    { lint: "eslint .", build: "next build" },
    [{ write: { "a.js": "import './gen/types.js';" } }],
  );
  const result = await project.cli(["run", "--json", "--max-attempts", "1"], { env: { HARNESS_NO_STANDBY: "1" } });
  expect(openIds(result)).toEqual(["command:lint"]);
});

test("linters that run side by side start a service once", async () => {
  const service = `echo >> "$OUTSIDE/starts"; node -e 'http.createServer().listen(process.env.PORT, "127.0.0.1")'`;
  const tools = { "tools/eslint": "", "tools/prettier": "" };
  const scripts = { lint: "eslint .", format: "prettier --check .", build: "true" };
  const project = toolsProject(tools, scripts, [], { services: [{ name: "api", command: service }] });
  const result = await project.cli(["validate"]);
  expect([result.code, readFileSync(join(project.outside, "starts"), "utf8")], result.output).toEqual([0, "\n"]);
});

test("nor does it once that build has rewritten the tree", async () => {
  const after = (name) => `until [ -f "$OUTSIDE/${name}" ]; do sleep 0.05; done`;
  const inRounds = (first, later) => `if grep -q rewritten a.js; then ${later}; else ${first}; fi`;
  const project = toolsProject(
    {
      "tools/eslint": inRounds('touch "$OUTSIDE/linted"', `${after("built")}; cat gen/types.js`),
      "tools/next": inRounds(
        `${after("linted")}; echo rewritten > a.js`,
        'mkdir gen; touch gen/types.js "$OUTSIDE/built"',
      ),
    },
    { lint: "eslint .", build: "next build" },
    [{ write: { "a.js": "import './gen/types.js';" } }],
  );
  if (availableParallelism() < 2) project.write({ "../built": "" });
  const result = await project.cli(["run", "--json", "--max-attempts", "1"], { env: { HARNESS_NO_STANDBY: "1" } });
  expect(openIds(result)).toEqual(["command:lint"]);
});

test("a linter that has passed is not run again to see whether another check is flaky", async () => {
  const tools = { "tools/eslint": '[ ! -f a.js ] || echo >> "$OUTSIDE/linted"' };
  const project = toolsProject(tools, { lint: "eslint .", build: "test ! -f a.js" }, [{ write: { "a.js": "" } }]);
  const result = await project.cli(["run", "--json", "--max-attempts", "1"]);
  const builds = ofType(result, "check.started").filter(({ check }) => check === "command:build");
  expect([builds.length, readFileSync(join(project.outside, "linted"), "utf8")]).toEqual([2, "\n"]);
});
