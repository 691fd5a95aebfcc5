import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { freePort, page, webApp } from "../rig/app.ts";
import { ofType, openIds, subjects } from "../rig/feature.ts";
import { createProject } from "../rig/project.ts";

/** Stands in for Next.js and tsc. The baseline's build waits for the agent, as a slow one would outlast its start. */
const NEXT = `#!/bin/sh
what=baseline; [ -f pages/tides.html ] && what=work
echo "$1 $what" >> "$OUTSIDE/next.log"
[ "$1" = build ] || exec node server.cjs
until [ -f "$OUTSIDE/working" ]; do sleep 0.1; done
[ ! -f "$OUTSIDE/broken" ] || { echo "cannot build"; exit 1; }
`;
const TSC = `#!/bin/sh
if grep -q TYPO pages/*; then echo "pages/tides.html(1,1): error TS2304: Cannot find name 'TYPO'."; exit 2; fi
`;

async function nextProject(turns, version = "15.2.0") {
  const app = await webApp({
    smoke: {
      server: { command: "npm run dev", url: `http://127.0.0.1:${await freePort()}` },
      defaults: { failOnConsoleError: false },
      routes: [{ path: "/tides" }],
      forbidden: { visibleText: ["Coming soon"] },
    },
    files: {
      "package.json": {
        name: "app",
        dependencies: { next: `^${version}` },
        scripts: { build: "next build", dev: "next dev", start: "next start", types: "tsc --noEmit" },
      },
      "packages/next/package.json": { version },
      "packages/next/dist/bin/next": "",
      "packages/.bin/next": NEXT,
      "packages/.bin/tsc": TSC,
    },
    recipe: {
      baseline: {
        commands: [
          {
            name: "install",
            command: "mkdir -p node_modules && cp -R packages/. node_modules && chmod +x node_modules/.bin/*",
          },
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
const WORKING = 'touch "$OUTSIDE/working"';
const WARMING = `${WORKING}; until grep -qs dev "$OUTSIDE/next.log"; do sleep 0.1; done`;

test("wrong attempts fail before the build or the dev server, and the pass has every real check", async () => {
  const { project, calls } = await nextProject([
    { write: tides("TYPO"), sh: WARMING },
    { write: tides("Coming soon") },
    { write: tides("High water") },
  ]);
  const result = await project.cli(["run", "--json"], { env: { HARNESS_STILL_S: "600" } });

  const open = ofType(result, "attempt.finished").map((attempt) => attempt.open.map(({ id }) => id));
  expect(open).toEqual([["command:types"], ["playwright:route:/tides:forbidden:coming-soon"], []]);
  expect(calls().slice(0, 2).join(" ")).toBe("build,baseline dev,baseline");
  const ran = ofType(result, "check.started").filter(({ check }) => /build|smoke/.test(check));
  expect(ran.map(({ check }) => check).join(" ")).toBe("command:build early-smoke command:build early-smoke smoke");
  expect(JSON.parse(readFileSync(`${project.runDir()}/reports/report.json`, "utf8")).attempts).toBe(3);
});

test("Turbopack's cache is warmed too, and its server is quick enough to have the only look", async () => {
  const { project, calls } = await nextProject([{ write: tides("High water"), sh: WARMING }], "16.1.0");
  const result = await project.cli(["run", "--json"], { env: { HARNESS_STILL_S: "600" } });
  expect([result.code, calls().join(" ")]).toEqual([0, "build,baseline dev,baseline build,work dev,work"]);
});

test("a baseline that fails late stops the agent, costs no attempt and keeps the work", async () => {
  const { project, builds } = await nextProject([{ write: tides("High water"), sh: WORKING, hang: true }, {}]);
  project.write({ "../broken": "" });
  const stopped = await project.cli(["run"]);
  expect([stopped.code, subjects(project), builds()]).toEqual([3, [], ["baseline"]]);
  expect(stopped.output).toContain("cannot build");

  project.write({ "../broken": null });
  expect((await project.cli(["run", "--max-attempts", "1"])).code).toBe(0);
  expect(project.git("show", "HEAD:pages/tides.html")).toBe(page("High water"));
});

test("an agent that changes nothing is not kept waiting for the baseline", async () => {
  const { project } = await nextProject([{}]);
  const result = await project.cli(["run", "--json"]);
  expect([result.code, openIds(result), ofType(result, "baseline.finished")]).toEqual([1, ["no-change"], []]);
});

test("a page that fails while it is prerendered is named by its file", async () => {
  const build = "echo 'Export encountered an error on /(shop)/cart/page: /cart, exiting the build.'; exit 1";
  const project = createProject({
    files: {
      "src/app/(shop)/cart/page.tsx": "",
      ".harness/validators/yarn.json": { commands: [{ name: "build", command: build }] },
    },
  });
  expect((await project.cli(["validate", "--json"])).open).toMatchObject([{ file: "src/app/(shop)/cart/page.tsx" }]);
});
