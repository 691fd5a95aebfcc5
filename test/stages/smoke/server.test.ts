import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { page } from "../../rig/app.ts";
import { isAlive, until } from "../../rig/project.ts";
import { handler, otherServer, scripted, smokeProject, validate } from "./rig.ts";

const HOME = { "/": page("<p>Our own app</p>") };
const OURS = { routes: [{ path: "/", expect: { visibleText: ["Our own app"] } }] };

test("a held port is left alone, and the server is offered another", async () => {
  const stranger = await otherServer();
  const { code, of } = await validate(await smokeProject(HOME, { smoke: OURS, server: { port: stranger.port } }));

  expect(code).toBe(0);
  expect(of("server.ready")[0].url).not.toBe(stranger.url);
  expect(stranger.requests).toEqual([]);
  expect((await fetch(stranger.url)).status).toBe(200);
});

test("a server that insists on a held port is a fault that names the port, whatever it announces", async () => {
  const stranger = await otherServer();
  const insists = `console.log("Local: ${stranger.url}");
    setTimeout(() => require("node:net").createServer().listen(${stranger.port}, "127.0.0.1"), 500);`;
  const project = await smokeProject(HOME, { server: { port: stranger.port }, files: { "server.cjs": insists } });
  const { code, fault } = await validate(project);

  expect(code).toBe(3);
  expect(fault.cause).toContain(`Port ${stranger.port} is held`);
  expect(stranger.requests).toEqual([]);
});

test("a server that needs the port of another run's waits for it, however slow that one is to listen", async () => {
  const fixedPort = `const { existsSync, writeFileSync } = require("node:fs");
    const when = (name, act) => (existsSync("../" + name) ? act() : setTimeout(when, 20, name, act));
    const server = require("node:http").createServer((_, response) => when("answer", () => response.end("Our own app")));
    server.on("error", () => process.exit(1));
    const listen = () => server.listen(process.argv[2], "127.0.0.1");
    existsSync("../begun") ? listen() : when("listen", listen);
    writeFileSync("../begun", "");`;
  const project = await smokeProject(HOME, { smoke: OURS, files: { "server.cjs": fixedPort } });
  project.git("clone", "-q", ".", "../clone");
  const first = project.start(["validate", "--json"]);
  await until(() => project.exists("../begun"), "the first server");
  const second = project.start(["validate", "--json"], { cwd: join(project.outside, "clone") });

  await until(() => second.seen.stdout.includes("another run's server to start"), "the second to hold back");
  project.write({ "../listen": "" });
  await until(() => second.seen.stdout.includes("to finish with port"), "the second to fail beside the first");
  project.write({ "../answer": "" });
  expect([(await first.done).code, (await second.done).code]).toEqual([0, 0]);
});

test("a port that a stranger held only as the server started costs no finding", async () => {
  const project = await smokeProject(HOME, { smoke: OURS });
  const once = `if (!require("node:fs").existsSync("../tried")) {
    require("node:fs").writeFileSync("../tried", "");
    throw new Error("listen EADDRINUSE: address already in use");
  }`;
  project.commit({ "server.cjs": once + project.read("server.cjs") });
  expect((await validate(project)).code).toBe(0);
});

test("a silent server on a port of its own choosing is found behind its back end, and ended afterwards", async () => {
  const twoServers = `const { createServer } = require("node:http");
    require("node:fs").writeFileSync(process.env.OUTSIDE + "/pid", String(process.pid));
    const api = createServer((_, response) => response.writeHead(500).end("{}")).listen(0, "127.0.0.1", () => {
      const html = ${JSON.stringify(HOME["/"])} + '<img src="http://127.0.0.1:' + api.address().port + '/chart">';
      setTimeout(() => createServer((_, response) => response.setHeader("content-type", "text/html").end(html)).listen(0, "127.0.0.1"), 300);
    });`;
  const project = await smokeProject(HOME, { smoke: OURS, files: { "server.cjs": twoServers } });
  const { ids, found } = await validate(project);

  // The back end is the app's too, so its failure is not a third party's.
  expect(ids).toEqual(["/:console"]);
  expect(found["/:console"].details).toMatch(/500.*\/chart/);
  expect(isAlive(readFileSync(join(project.outside, "pid"), "utf8"))).toBe(false);
});

test("a server that throws at boot is a finding with its output, even beside a held port", async () => {
  const stranger = await otherServer();
  const files = { "server.cjs": "\nthrow new Error('No tide database');" };
  const { code, found } = await validate(await smokeProject(HOME, { files, server: { port: stranger.port } }));

  expect(code).toBe(1);
  expect(found.gate).toMatchObject({
    message: expect.stringContaining(`held port ${stranger.port}`),
    file: "server.cjs",
    line: 2,
    details: expect.stringContaining("No tide database"),
  });
});

test("a server that never listens fails at its deadline, and a missing program is a fault", async () => {
  const files = { "server.cjs": "setInterval(() => {}, 1000)" };
  const silent = await validate(await smokeProject(HOME, { files, server: { timeoutMs: 500 } }));
  expect(silent.found.gate.message).toContain("within 500 ms");

  const missing = await validate(await smokeProject(HOME, { server: { command: "no-such-server --port 1" } }));
  expect(missing.code).toBe(3);
  expect(missing.fault.cause).toContain("no-such-server");
});

test("a server that a route brings down is a finding with its last words", async () => {
  const { found } = await validate(await smokeProject({ "/fatal": handler("throw new Error('Pool exhausted')") }));

  expect(found["fatal:navigation"].details).toContain("Pool exhausted");
  expect(found.gate.message).toContain("exited");
});

test("a dev server's compiling is not charged to the routes, nor a page that its rebuild broke", async () => {
  const html = JSON.stringify(page(""));
  const compile = (ms) =>
    handler(`globalThis.queue = Promise.resolve(globalThis.queue).then(async () => {
      console.log(" ○ Compiling " + request.url + " ...");
      await new Promise((resolve) => setTimeout(resolve, ${ms}));
      console.log(" ✓ Compiled " + request.url);
      globalThis.built = (globalThis.built ?? 0) + 1;
      response.setHeader("content-type", "text/html").end(${html});
    })`);
  const pages = {
    "/cold": compile(4000),
    "/colder": compile(1000),
    "/open": page("<script src=/chunk.js></script>"),
    "/chunk.js": handler(`response.end(globalThis.built === 2 ? "" : "half a chu")`),
  };
  const routes = ["/open", "/cold", "/colder"];
  const { ids, of } = await validate(await smokeProject(pages, { smoke: { routes, defaults: { timeoutMs: 3500 } } }));

  expect(ids).toEqual([]);
  expect(of("route.checked")).toHaveLength(3);
});

test("kill -9 during a visit leaves no server once the run continues, and GENERATE is not paid for twice", async () => {
  const hangsOnce = handler(`const fs = require("node:fs"), file = process.env.OUTSIDE + "/pid";
    if (fs.existsSync("work.js") && !fs.existsSync(file)) fs.writeFileSync(file, String(process.pid));
    else response.end("ok")`);
  const project = await smokeProject({ "/health": hangsOnce }, { turns: [{ write: { "work.js": "" } }] });
  const { child } = project.start(["run"]);
  await until(() => project.exists("../pid") && project.read("../pid"), "the visit");
  child.kill("SIGKILL");
  await until(() => child.signalCode, "the run to end");

  const { code } = await project.cli(["run"]);
  expect([code, project.calls().length, isAlive(project.read("../pid"))]).toEqual([0, 1, false]);
});

test("a browser that will not start, or dies during a visit, is a fault", async () => {
  const waits = handler(`require("node:fs").writeFileSync("../asked", "")`);
  const project = await smokeProject({ "/": scripted(""), "/waits": waits });
  const absent = await validate(project, { env: { HARNESS_BROWSER_PATH: join(project.outside, "no-browser") } });
  expect(absent.code).toBe(3);
  expect(absent.fault.cause).toContain("HARNESS_BROWSER_PATH");

  const run = project.start(["validate", "--json"]);
  await until(() => project.exists("../asked"), "the visit");
  const processes = execFileSync("ps", ["-eo", "pid=,ppid=,args="], { encoding: "utf8" });
  const [, browser] = new RegExp(`^ *(\\d+) +${run.child.pid} .*--remote-debugging-pipe`, "m").exec(processes);
  // Its whole group, since a distribution may start it from a script.
  process.kill(-Number(browser), "SIGKILL");
  const { code, open, events } = await run.done;
  expect([code, open]).toEqual([3, []]);
  expect(events.at(-1).fault.cause).toContain("browser crashed");
});
