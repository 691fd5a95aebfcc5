import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ofType } from "../rig/feature.ts";
import { createProject, isAlive } from "../rig/project.ts";

/** Stand-ins with the real tools' names. The linter ends only once the build has begun. */
const TOOLS = {
  "tools/tsc": 'sleep 0.3; echo types >> "$OUTSIDE/order"',
  "tools/eslint": `until [ -s "$OUTSIDE/build" ]; do sleep 0.05; done
    ! grep -q var a.js || { echo "a.js:1:1 error Unexpected var"; exit 1; }`,
  "tools/vite": 'echo build >> "$OUTSIDE/order"; echo $$ > "$OUTSIDE/build"; ! grep -q var a.js || exec sleep 600',
};

test("a linter runs beside the build, which a type check does not, and its failure cancels the build", async ({
  skip,
}) => {
  skip(availableParallelism() < 2, "Checks run side by side only with two cores.");
  const scripts = { types: "tsc --noEmit", lint: "eslint .", build: "vite build" };
  const install = "mkdir -p node_modules/.bin && cp tools/* node_modules/.bin && chmod +x node_modules/.bin/*";
  const project = createProject({
    files: {
      ...Object.fromEntries(Object.entries(TOOLS).map(([path, body]) => [path, `#!/bin/sh\n${body}\n`])),
      "package.json": { name: "app", scripts },
      ".harness/validators/yarn.json": {
        commands: Object.keys(scripts).map((name) => ({ name, command: `npm run ${name}` })),
      },
    },
    recipe: { baseline: { commands: [{ name: "install", command: install }] } },
    turns: [
      { write: { "a.js": "var a;" } },
      { write: { "a.js": "let a;" }, sh: 'mv "$OUTSIDE/build" "$OUTSIDE/cancelled"' },
    ],
  });
  const result = await project.cli(["run", "--json"], { env: { HARNESS_STILL_S: "600" } });

  const finished = ofType(result, "check.finished").filter(({ check }) => /lint|build/.test(check));
  expect(finished.map(({ result }) => result)).toEqual(["findings", "skipped", "pass", "pass"]);
  const read = (name) => readFileSync(join(project.outside, name), "utf8");
  expect(read("order")).toBe("types\nbuild\ntypes\nbuild\n");
  expect(isAlive(read("cancelled"))).toBe(false);
  expect(ofType(result, "command.finished").filter(({ name }) => name === "build")).toMatchObject([{ exitCode: 0 }]);
});
