import { existsSync, readFileSync } from "node:fs";
import { totalmem } from "node:os";
import { expect, test } from "vitest";
import { page, webApp } from "../rig/app.ts";
import { ofType, subjects } from "../rig/feature.ts";
import { createProject } from "../rig/project.ts";

/** Stands in for Next.js and tsc. A build outside the project waits for the agent, as a slow one would outlast its start. */
const NEXT = `#!/bin/sh
where=private; [ "$PWD" = "$OUTSIDE/project" ] && where=project
echo "$1 $where $PWD" >> "$OUTSIDE/next.log"
[ "$1" = build ] || exec node -e 'require("./server.cjs"); fs.watch("pages", () => setTimeout(console.log, 500, "Compiled"))'
[ $where = project ] || until [ -f "$OUTSIDE/calls.jsonl" ]; do sleep 0.1; done
[ ! -f "$OUTSIDE/break-$where" ] || { echo "cannot build in $where"; exit 1; }
`;
const TSC = `#!/bin/sh
if grep -q TYPO pages/*; then echo "pages/tides.html(1,1): error TS2304: Cannot find name 'TYPO'."; exit 2; fi
`;

async function nextProject(turns) {
  const app = await webApp({
    smoke: {
      defaults: { failOnConsoleError: false },
      routes: [{ path: "/tides" }],
      forbidden: { visibleText: ["Coming soon"] },
    },
    files: {
      "package.json": { name: "app", scripts: { build: "next build", dev: "next dev", types: "tsc --noEmit" } },
      "node_modules/next/package.json": { version: "15.5.0" },
      "node_modules/.bin/next": NEXT,
      "node_modules/.bin/tsc": TSC,
    },
    recipe: {
      baseline: {
        commands: [
          { name: "install", command: "chmod +x node_modules/.bin/*" },
          { name: "build", command: "npm run build" },
        ],
      },
    },
  });
  const project = createProject({ ...app, turns });
  const calls = () =>
    readFileSync(`${project.outside}/next.log`, "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(" "));
  return {
    project,
    calls,
    builds: () =>
      calls()
        .filter(([what]) => what === "build")
        .map(([, where]) => where),
  };
}

const tides = (text) => ({ "pages/tides.html": page(text) });
const warmed = (times) =>
  `until [ "$(cat .git/hedera-harness/root/runs/*/journal.jsonl | grep -c "is warm")" = ${times} ]; do sleep 0.2; done`;

test.runIf(totalmem() > 12 * 2 ** 30)(
  "wrong attempts fail before the build, and the pass has every real check",
  async () => {
    const { project, calls, builds } = await nextProject([
      { write: tides("TYPO"), sh: warmed(1) },
      { write: tides("Coming soon"), sh: warmed(2) },
      { write: tides("High water") },
    ]);
    const result = await project.cli(["run", "--json"]);

    const open = ofType(result, "attempt.finished").map((attempt) => attempt.open.map(({ id }) => id));
    expect(open).toEqual([["command:types"], ["playwright:route:/tides:forbidden:coming-soon"], []]);
    expect(builds()).toEqual(["private", "project"]);
    expect(ofType(result, "check.finished").slice(-2)).toMatchObject([
      { check: "command:build", result: "pass" },
      { check: "smoke", result: "pass" },
    ]);
    expect([existsSync(calls()[0][2]), project.exists("node_modules/next/package.json")]).toEqual([false, true]);
  },
);

test("a baseline that fails late is confirmed in the project, costs no attempt and keeps the work", async () => {
  const { project, builds } = await nextProject([{ write: tides("High water") }]);
  project.write({ "../break-private": "", "../break-project": "" });
  const stopped = await project.cli(["run"]);
  expect([stopped.code, subjects(project), builds()]).toEqual([3, [], ["private", "project"]]);
  expect(stopped.output).toContain("cannot build in project");

  // A failure that only the private checkout has is no failure.
  project.write({ "../break-project": null });
  expect((await project.cli(["run"])).code).toBe(0);
  expect([project.calls().length, project.git("show", "HEAD:pages/tides.html")]).toEqual([1, page("High water")]);
});
