import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { page, webApp } from "../rig/app.ts";
import { GOOD, ofType } from "../rig/feature.ts";
import { createProject, isAlive, until } from "../rig/project.ts";
import { otherServer } from "../stages/smoke/rig.ts";

/** Counts its requests, and answers 503 for a moment after it has opened its port. */
const MOCK = `
require("fs").appendFileSync(process.env.OUTSIDE + "/pids", process.pid + " ");
let [count, isWarm] = [0, false];
require("http").createServer((request, response) => {
  if (!isWarm) setTimeout(() => (isWarm = true), 100);
  response.writeHead(isWarm ? 200 : 503, { "access-control-allow-origin": "*" });
  response.end(request.url === "/count" ? "request " + ++count : "");
}).listen(process.env.PORT, "127.0.0.1");`;
const field = (name) => `\${${name}}`;
const api = { name: "api", command: "node mock.cjs", ready: "/health" };

test("the build and the page get a ready service, fresh for each attempt, and none is left", async () => {
  const build = `fetch(process.env.API + "/count").then((reply) => reply.text()).then((text) => {
    if (text !== "request 1") throw new Error(text);
    const page = require("fs").readFileSync("tides.html", "utf8");
    require("fs").writeFileSync("pages/tides.html", page.replace("API", process.env.API));
  })`;
  const shown = '<script>fetch("API/count").then((r) => r.text()).then((text) => document.body.append(text))</script>';
  const app = await webApp({
    smoke: {
      routes: [{ path: "/tides", expect: { visibleText: ["request 2"] } }],
      forbidden: { visibleText: ["low"] },
    },
    files: {
      ".gitignore": "pages/tides.html",
      "mock.cjs": MOCK,
      "build.cjs": build,
      ".harness/validators/yarn.json": { commands: ["node build.cjs"] },
    },
    recipe: { env: { API: field("api.url") }, services: [api] },
  });
  const turns = [page(`low ${shown}`), page(shown)].map((text) => ({ write: { "tides.html": text } }));
  const project = createProject({ ...app, turns, env: { API: "http://127.0.0.1:1" } });
  const result = await project.cli(["run", "--json"]);
  expect([result.code, ofType(result, "attempt.finished")[0].fixed, project.calls().length]).toEqual([0, [], 2]);
  expect((await project.cli(["validate"])).code).toBe(0);

  const [{ env, prompt }] = project.calls();
  expect(prompt).toContain(`PORT=${new URL(env.API).port} node mock.cjs`);
  const pids = readFileSync(join(project.outside, "pids"), "utf8").trim().split(" ");
  expect(pids.filter(isAlive)).toEqual([]);
});

test("a service that the work breaks is a finding, and a port that a stranger holds is a fault", async () => {
  const files = { "mock.cjs": MOCK, ".harness/validators/yarn.json": { commands: ["true"] } };
  const baseline = { commands: ["test ! -e $OUTSIDE/pids", { name: "install", command: "true" }] };
  const turns = [{ write: { ...GOOD.write, "mock.cjs": "throw new Error('no prices')" } }];
  const project = createProject({ files, turns, recipe: { services: [api], baseline } });
  const { open } = await project.cli(["run", "--json", "--max-attempts", "1"]);
  expect(open).toMatchObject([
    { message: expect.stringContaining('service "api"'), details: expect.stringContaining("no prices") },
  ]);

  const { port, requests } = await otherServer();
  const held = await createProject({ files, recipe: { services: [{ ...api, port }] } }).cli(["validate"]);
  expect([held.code, held.output, requests]).toEqual([3, expect.stringContaining(`Port ${port} is held`), []]);
});

test("open starts the services, with no command to start them first, and leaves none behind", async () => {
  const app = await webApp({ files: { "mock.cjs": MOCK }, recipe: { services: [api] } });
  const project = createProject(app);
  const { child, seen, done } = project.start(["open", "HEAD"]);
  await until(() => seen.output.includes("Ctrl-C"), "the app");
  const pid = readFileSync(join(project.outside, "pids"), "utf8").trim();
  expect(await (await fetch(seen.output.match(/http:\S+/)[0])).text()).toContain("Welcome");
  expect(isAlive(pid)).toBe(true);
  child.kill("SIGINT");
  expect([(await done).code, isAlive(pid)]).toEqual([0, false]);
});

test("an address of no service is refused where it is written", async () => {
  const recipe = { env: { A: field("apy.url"), B: field("api.host"), C: field("HOME") }, services: [api, api] };
  const { code, stderr } = await createProject({ recipe }).cli(["validate"]);
  expect([code, stderr.match(/spec\.yaml:\d+:\d+ .*/g)]).toEqual([
    2,
    ["no service", "a url and a port", "two services"].map((text) => expect.stringContaining(text)),
  ]);
});
