import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { page, webApp } from "../rig/app.ts";
import { BAD, featureProject, GOOD, notices, ofType, openIds, subjects } from "../rig/feature.ts";
import { createProject } from "../rig/project.ts";

const RUN = ["run", "--json"];
const messages = (result, kind) => notices(result, kind).map(({ message }) => message);
const faultOf = (result) => ofType(result, "run.finished")[0].fault;

/** A project whose one check is this shell line. With `inBaseline`, the run has seen it pass on the user's commit. */
function checkedBy(command, { inBaseline, turns = [GOOD], files } = {}) {
  const check = { name: "check", command };
  const baseline = { commands: [{ name: "install", command: "true" }, ...(inBaseline ? [check] : [])] };
  return createProject({
    files: { ".harness/validators/yarn.json": { commands: [check] }, ...files },
    recipe: { baseline },
    env: { HARNESS_NO_STANDBY: "1" },
    turns,
  });
}

test("a check that now fails on the user's commit too is a fault, and the mended machine needs no agent", async () => {
  const turns = [{ ...GOOD, sh: "touch $OUTSIDE/down" }];
  const project = checkedBy("test ! -e $OUTSIDE/down || ! echo the wire is cut", { inBaseline: true, turns });
  const result = await project.cli(RUN);
  expect([result.code, faultOf(result).cause, faultOf(result).details, subjects(project)]).toEqual([
    3,
    expect.stringContaining("without the work"),
    "the wire is cut",
    [],
  ]);
  rmSync(join(project.outside, "down"));
  expect([(await project.cli(RUN)).code, project.calls().length]).toEqual([0, 1]);
});

test("a check that is killed is a fault, and the work's only if that happens again and spares the user's commit", async () => {
  const project = checkedBy("test ! -e src/tide.js || sh -c 'kill -9 $$'");
  const first = await project.cli(RUN);
  expect([first.code, faultOf(first).cause]).toEqual([3, expect.stringContaining("killed from outside")]);
  expect(openIds(await project.cli([...RUN, "--max-attempts", "1"]))).toEqual(["command:check"]);
  expect(project.calls().length).toBe(1);
});

test("a registry that answers 503 for a new package is a fault, and one that lacks it is not", async () => {
  let status = 503;
  const registry = createServer((_, response) => response.writeHead(status).end("{}"));
  await once(registry.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => registry.close());
  const project = createProject({
    files: {
      ".npmrc": `registry=http://127.0.0.1:${registry.address().port}\nfetch-retries=0\nupdate-notifier=false\n`,
    },
    recipe: { baseline: { commands: [{ name: "install", command: "npm install --no-audit --no-package-lock" }] } },
    turns: [{ write: { "package.json": { name: "app", dependencies: { tides: "1.0.0" } } } }],
  });
  const down = await project.cli(RUN);
  expect([down.code, faultOf(down).cause]).toEqual([3, expect.stringContaining("E503")]);
  status = 404;
  expect(openIds(await project.cli([...RUN, "--max-attempts", "1"]))).toEqual(["command:install"]);
  expect(project.calls().length).toBe(1);
});

test("a flaky check is reported and costs no repair, but what a failure leaves behind does not pass the next try", async () => {
  const flaky = checkedBy("test -e $OUTSIDE/tried || ! touch $OUTSIDE/tried");
  const result = await flaky.cli(RUN);
  expect([result.code, flaky.calls().length, messages(result, "review")]).toEqual([
    0,
    1,
    [expect.stringContaining("command:check check is flaky")],
  ]);
  const leaving = checkedBy("test ! -e src/tide.js || test -e made || ! touch made", {
    files: { ".gitignore": "made" },
  });
  expect(openIds(await leaving.cli([...RUN, "--max-attempts", "1"]))).toEqual(["command:check"]);
});

test("a check that fails without the work too is named to both, gets one try, and then stops the run", async () => {
  const project = checkedBy('echo "error: no tide after $$ ms"; false', { turns: [GOOD, { write: { more: "" } }] });
  const result = await project.cli([...RUN, "--max-attempts", "5"]);
  expect([result.code, project.calls().length]).toEqual([3, 2]);
  for (const text of [project.calls()[1].prompt, messages(result, "warning").join(), faultOf(result).cause])
    expect(text).toContain("the same way without the work");
});

test("the test that the feature must make pass may get nearer to it for the whole budget", async () => {
  const turns = [{ write: { other: "" } }, { write: { a: "" } }, { write: { b: "" } }];
  const project = checkedBy("for f in a b; do test -e $f || echo error: no $f; done; test -e b", { turns });
  expect([(await project.cli(RUN)).code, project.calls().length]).toEqual([0, 3]);
});

test("an error in a changed file is the work's without any experiment", async () => {
  const project = featureProject({ turns: [BAD] });
  await project.cli([...RUN, "--max-attempts", "1"]);
  expect(readFileSync(join(project.outside, "builds"), "utf8")).toBe("x");
});

test("after a failure the work is judged first, which leaves no commit unless it now passes", async () => {
  const files = { ".gitignore": ".env", ".env": "MODE=off" };
  const project = checkedBy("test ! -e src/tide.js || grep -q on .env || ! echo src/tide.js:1:1 error", { files });
  for (const calls of [1, 2]) {
    expect([(await project.cli([...RUN, "--max-attempts", "1"])).code, project.calls().length]).toEqual([1, calls]);
  }
  project.write({ ".env": "MODE=on" });
  expect([(await project.cli(RUN)).code, project.calls().length, subjects(project)]).toEqual([
    0,
    2,
    ["harness: run attempt 1 failed", "harness: run attempt 2 failed", "harness: run attempt 3 passed"],
  ]);
});

test("a page that was broken before the work is named as such, and one that the work broke is not", async () => {
  const routes = ["old", "new"].map((name) => ({ name, path: `/${name}` }));
  const crashing = page("<script>throw new Error('no tide')</script>");
  const files = { "pages/old.html": crashing, "pages/new.html": page("") };
  const turns = [{ write: { "pages/new.html": crashing } }];
  const project = createProject({ ...(await webApp({ smoke: { routes }, files })), turns });
  const { open } = await project.cli([...RUN, "--max-attempts", "1"]);
  expect(open.map(({ route, withoutWork }) => [route, withoutWork])).toEqual([
    ["/old", true],
    ["/new", undefined],
  ]);
});

test("a server that started at the baseline, and now does not on the user's commit either, is a fault", async () => {
  const app = await webApp();
  app.files["server.cjs"] =
    `if (require("fs").existsSync(process.env.OUTSIDE + "/down")) throw "no database";${app.files["server.cjs"]}`;
  const turns = [{ ...GOOD, sh: "touch $OUTSIDE/down" }];
  const project = createProject({ ...app, turns, env: { HARNESS_NO_STANDBY: "1" } });
  const result = await project.cli(RUN);
  expect([result.code, faultOf(result).details, project.calls().length]).toEqual([
    3,
    expect.stringContaining("no database"),
    1,
  ]);
});

test.each([
  ["a text assertion", { "static.json": { textAssertions: [{ file: "src/tide.js", matches: ["^(a+)+$"] }] } }],
  ["a secret pattern", { "static.json": { secretScan: { patterns: [{ name: "slow", pattern: "^(a+)+$" }] } } }],
  [
    "a command's output",
    {
      "yarn.json": { commands: [{ command: "cat src/tide.js", name: "cat", expectOutput: { matches: ["^(a+)+$"] } }] },
    },
  ],
])("a regular expression that backtracks in %s stops at a deadline, as a fault", async (_, validators) => {
  const files = Object.fromEntries(
    Object.entries(validators).map(([name, file]) => [`.harness/validators/${name}`, file]),
  );
  const project = createProject({ files, turns: [{ write: { "src/tide.js": `${"a".repeat(60)}!\n` } }] });
  const result = await project.cli(RUN);
  expect([result.code, faultOf(result).cause]).toEqual([3, expect.stringContaining("/^(a+)+$/ was stopped")]);
});

test("a failing test that the user commits after the baseline is the agent's to fix", async () => {
  const turns = [GOOD, { write: { fixed: "" } }];
  const project = checkedBy("test ! -e red || test -e fixed", { inBaseline: true, turns });
  await project.cli(RUN);
  project.commit({ red: "" });
  expect([(await project.cli(RUN)).code, project.calls().length]).toEqual([0, 2]);
});

test("a traceback through a changed file is in doubt, and a value that gets nearer is not the same failure", async () => {
  const traceback = 'test ! -e $OUTSIDE/down || ! printf "src/tide.js:2: ConnectionError"';
  const turns = [{ ...GOOD, sh: "touch $OUTSIDE/down" }];
  expect((await checkedBy(traceback, { inBaseline: true, turns }).cli(RUN)).code).toBe(3);

  const nearer = [1001, 1002, 1000].map((n) => ({ write: { n: String(n) } }));
  const project = checkedBy("echo Error: not equal; cat n; grep -q 1000 n", { files: { n: "1005" }, turns: nearer });
  expect([(await project.cli(RUN)).code, project.calls().length]).toEqual([0, 3]);
});

test("a page that an earlier increment added is tried without the work, like any old one", async () => {
  const app = await webApp({
    smoke: { routes: [{ path: "/tides" }], defaults: { failOnConsoleError: true } },
    files: { ".harness/more.md": "Add more." },
    recipe: { schemaVersion: 3, prd: [".harness/prd.md", ".harness/more.md"] },
  });
  const server = `const fs = require("node:fs");
    require("node:http").createServer(({ url }, response) => {
      const isMissing = url === "/tides" && !fs.existsSync("tides");
      const script = fs.existsSync(process.env.OUTSIDE + "/outage") ? "<script>nothing()</script>" : "";
      response.writeHead(isMissing ? 404 : 200, { "content-type": "text/html" }).end("Tide tables for the whole coast" + script);
    }).listen(process.env.PORT ?? 0, "127.0.0.1");`;
  const turns = [{ write: { tides: "" } }, { write: { more: "" }, sh: 'touch "$OUTSIDE/outage"' }];
  const project = createProject({ ...app, files: { ...app.files, "server.cjs": server }, turns });
  const { open } = await project.cli([...RUN, "--max-attempts", "1"]);
  expect(open).toMatchObject([{ id: "playwright:route:/tides:exception", withoutWork: true }]);
});
