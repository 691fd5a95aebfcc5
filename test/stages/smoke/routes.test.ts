import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { page } from "../../rig/app.ts";
import { handler, otherServer, scripted, smokeProject, validate } from "./rig.ts";

const NAV = "<nav><a href=/>Home</a> <a href=/ports>All the ports</a> <a href=/about>About the tables</a></nav>";
const json = (status, body) =>
  handler(`response.writeHead(${status}, { "content-type": "application/json" }).end(${JSON.stringify(body)})`);
const isPng = (path) => readFileSync(path).subarray(1, 4).toString() === "PNG";

test("each kind of broken page is a finding with its evidence", async () => {
  const pages = {
    "/throws": scripted("function drawChart() { null.length } drawChart()"),
    "/late": scripted("onload = () => setTimeout(() => Promise.reject(new Error('Too late')), 1100)"),
    "/hydrates": scripted(`const until = Date.now() + 2500, { port1, port2 } = new MessageChannel();
      port1.onmessage = () => (Date.now() < until ? port2.postMessage(0) : setTimeout(() => null.render(), 1000));
      port2.postMessage(0)`),
    "/wiped": scripted("onload = () => setTimeout(() => document.body.replaceChildren(), 1000)"),
    "/logs": scripted("console.error('No tide data'); fetch('/api/missing')"),
    "/error": handler(
      `console.error("TypeError: no ports\\n    at list (" + __filename + ":4:1)"); response.writeHead(500).end()`,
    ),
    "/blank": "<!doctype html><div id=root></div>",
    "/empty": handler("response.end()"),
    "/loading": `${NAV}<main><p>Loading…</p></main>`,
    "/waiting": `${NAV}<main>正在加载潮汐…</main>`,
    "/veiled": `<body style="opacity:0">${page("")}</body>`,
    "/frame": `${NAV}<main><div class=spinner></div></main>`,
    "/moved": handler(`response.writeHead(302, { location: "/" }).end()`),
    "/bounced": scripted("setTimeout(() => location.replace('/'), 300)"),
    "/nan": page("<span>Height</span><span>NaN</span>"),
    "/api": json(503, "{}"),
  };
  const routes = [...Object.keys(pages), "/absent"].map((path) => ({ name: path.slice(1), path }));
  const project = await smokeProject(pages, { smoke: { routes, forbidden: { visibleText: ["NaN"] } } });
  const { code, ids, found, of } = await validate(project);

  expect(code).toBe(1);
  expect(ids).toEqual([
    "absent:status",
    "api:status",
    "blank:render",
    "bounced:redirect",
    "empty:render",
    "error:status",
    "frame:render",
    "hydrates:exception",
    "late:exception",
    "loading:render",
    "logs:console",
    "moved:redirect",
    "nan:forbidden:nan",
    "throws:exception",
    "veiled:render",
    "waiting:render",
    "wiped:render",
  ]);
  expect(found["throws:exception"].details).toMatch(/TypeError.*\n\s+at drawChart/);
  expect(found["logs:console"].details).toMatch(/No tide data[\s\S]*404.*\/api\/missing/);
  expect(found["error:status"]).toMatchObject({ file: "server.cjs", line: 4, route: "/error" });
  expect(found["error:status"].details).toContain("TypeError: no ports");
  expect(Object.values(found).filter(({ screenshot }) => !screenshot || !isPng(screenshot))).toEqual([]);
  expect(of("route.checked").map(({ path, passed }) => [path, passed])).toEqual(
    routes.map(({ path }) => [path, false]),
  );
});

test("sound pages that look suspicious raise nothing", async () => {
  const third = await otherServer(500);
  const hidden = ["hidden", 'style="visibility:hidden"', 'style="opacity:0"', 'style="position:absolute;left:-999px"']
    .map((how) => `<p ${how}>Application error</p>`)
    .join("");
  const pages = {
    "/words": page(`<p>A banana for finance</p>${hidden}<details><summary>Log</summary>NaN</details>`),
    "/teaser": page("<p>And there is more…</p>"),
    "/api": json(200, "[]"),
    "/fixed": `<div style="overflow:hidden"><div style="position:fixed">${page("")}</div></div>`,
    "/health": handler(`response.end("ok")`),
    "/nothing": handler("response.writeHead(204).end()"),
    "/slash": handler(`response.writeHead(308, { location: "/slash/?from=old" }).end()`),
    "/slash/": page(""),
    "/private": handler(`response.writeHead(302, { location: "/words" }).end()`),
    "/wallet": scripted(
      `fetch("${third.url}/price"); new WebSocket("ws://127.0.0.1:${third.port}"); fetch("${third.url}/never");
       setInterval(() => fetch("/api"), 400)`,
      `<img src="${third.url}/logo.png">`,
    ),
    "/slow": `${NAV}<main>Loading…</main><script>setTimeout(() => {
      document.querySelector("main").attachShadow({ mode: "open" }).innerHTML = "<h1 id=tides>High water at <b>Brest</b> is at 06:42</h1>";
    }, 2000)</script>`,
  };
  const expected = {
    "/private": { redirectsTo: "/words" },
    "/slow": { visibleText: ["High water at Brest"], selectors: ["h1#tides"] },
    "/gone": { status: 404 },
  };
  const paths = [...Object.keys(pages).filter((path) => path !== "/slash/"), "/gone"];
  const routes = paths.map((path) => ({ path, expect: expected[path] }));
  const forbidden = { visibleText: ["NaN", "Application error"] };
  const { code, ids, of } = await validate(await smokeProject(pages, { smoke: { routes, forbidden } }));

  expect(ids).toEqual([]);
  expect(code).toBe(0);
  expect(of("notice").map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/from outside the app.*127\.0\.0\.1/),
  );
  const words = of("route.checked")[0];
  expect(words).toMatchObject({ path: "/words", passed: true, status: 200 });
  expect(isPng(words.screenshot)).toBe(true);
});

test("expected text, selectors and redirects are enforced, and a route that never answers fails alone", async () => {
  const pages = { "/tides": page("<p hidden id=table>Low water</p><p>Disconnected</p>"), "/hangs": handler("0") };
  const routes = [
    { name: "tides", path: "/tides", expect: { visibleText: ["Tide tables", "Low water"] } },
    { name: "old", path: "/tides", assertions: { visibleText: ["Connected"], selectors: ["h1", "#table"] } },
    { name: "gate", path: "/tides", expect: { redirectsTo: "/login" } },
    { name: "hangs", path: "/hangs" },
  ];
  const { ids, found } = await validate(
    await smokeProject(pages, { smoke: { routes, defaults: { timeoutMs: 6000 } } }),
  );

  expect(ids).toEqual([
    "gate:redirect",
    "hangs:navigation",
    "old:selector:table",
    "old:text:connected",
    "tides:text:low-water",
  ]);
  expect(found["hangs:navigation"].message).toContain("did not answer within 6000 ms");
});

test("console errors from before the run are noted, and new ones are findings", async () => {
  const old = `const tag = () => Array.from({ length: 9 }, () => "ghijklmnop"[Math.floor(Math.random() * 10)]).join("");
    console.error("Legacy widget " + Math.random() + " failed at " + new Date() + " on " + location.origin);
    const warn = (part) => console.error(new Error("Session " + tag() + " has a problem:\\n" + part));
    warn("no map");`;
  const site = (script) => ({ "routes.json": { "/": scripted(old), "/tides": scripted(`\n\n${old}${script}`) } });
  const project = await smokeProject(
    { "/": scripted(old) },
    {
      smoke: { routes: [{ name: "tides", path: "/tides" }] },
      turns: [{ write: site("warn('no tides')") }, { write: site("") }],
    },
  );
  const { code, events } = await project.cli(["run", "--json"]);

  expect(code).toBe(0);
  const [first] = events.filter(({ type }) => type === "attempt.finished");
  expect(first.open).toMatchObject([
    {
      id: "playwright:route:tides:console",
      message: expect.stringMatching(/1 console error: Error: Session \w+ has a problem: no tides/),
    },
  ]);
  const [, copy] = /Screenshot: (.*\/agent\/.*)/.exec(project.calls()[1].prompt);
  expect(readFileSync(copy)).toEqual(readFileSync(first.open[0].screenshot));
  // The failed visit is repeated, in case it was flaky.
  expect(events.filter(({ type }) => type === "route.checked")).toHaveLength(3);
  expect(events.some(({ message }) => /had before the run: Legacy widget/.test(message))).toBe(true);
});
