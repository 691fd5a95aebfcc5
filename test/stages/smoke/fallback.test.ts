import { expect, test } from "vitest";
import { page } from "../../rig/app.ts";
import { smokeProject, validate } from "./rig.ts";

/** Validates a server that notes each request and sends `html`, an expression that may use `request`. */
async function serving(html, routes) {
  const server = `require("node:http").createServer((request, response) => {
    require("node:fs").appendFileSync("../asked", request.url + "\\n");
    response.setHeader("content-type", "text/html").end(${html});
  }).listen(process.argv[2], "127.0.0.1");`;
  const project = await smokeProject({}, { smoke: { routes }, files: { "server.cjs": server } });
  const result = await validate(project);
  const notices = result.of("notice").filter(({ kind }) => kind === "skipped");
  const unchecked = notices.flatMap(({ message }) => /the app has (.*?)\. A path/.exec(message)?.[1].split(", ") ?? []);
  return { ...result, unchecked, asked: project.read("../asked") };
}

test("a server that sends its home page for every path has its routes named as not checked", async () => {
  const html = `${JSON.stringify(page(""))} + "<p>" + request.url + "</p><p>" + process.hrtime.bigint() + "</p>"`;
  const moon = { path: "/moon/phases", expect: { visibleText: ["Tide tables"] } };
  const { code, unchecked } = await serving(html, ["/", "/index.html", "/#top", "/tides", moon]);

  expect([code, unchecked]).toEqual([0, ["/tides", "/moon/phases"]]);
});

test("a router's own pages pass, by path or by hash, and its not-found page is a finding", async () => {
  const router = `<main></main><script>
    const pages = { "/": "Welcome to the coast", "/tides": "High water at Brest" };
    const shown = pages[location.hash.slice(1) || location.pathname] ?? (location.hash ? pages["/"] : "No such page: " + location.pathname);
    document.querySelector("main").innerHTML = "<h1>Tide tables</h1><p>" + shown;
  </script>`;
  const routes = ["/tides", "/moon", "/#/tides", "/#/moon"];
  const { ids, unchecked, found } = await serving(JSON.stringify(router), routes);

  expect([ids, unchecked]).toEqual([["/moon:missing"], ["/#/moon"]]);
  expect(found["/moon:missing"].screenshot).toMatch(/\.png$/);
});

test("a route with a document of its own costs no question about other paths", async () => {
  const html = `request.url === "/" ? ${JSON.stringify(page("Home"))} : ${JSON.stringify(page("Tides"))}`;
  const { code, unchecked, asked } = await serving(html, ["/tides"]);

  expect([code, unchecked]).toEqual([0, []]);
  expect(new Set(asked.split("\n").filter((path) => path && path !== "/favicon.ico"))).toEqual(
    new Set(["/", "/tides"]),
  );
});

test("the question about other paths is asked while the routes are still open", async () => {
  const app = `<main>Tide tables for the coast</main><script>
    setInterval(async () => { document.querySelector("main").textContent = await (await fetch("/state")).text(); }, 50);
  </script>`;
  const state = 'globalThis.wasAsked ? "Another path was opened" : "Tide tables for the coast"';
  const html = `(globalThis.wasAsked ||= request.url.includes("no-such-page"), request.url === "/state" ? ${state} : ${JSON.stringify(app)})`;
  const { ids } = await serving(html, [{ path: "/tides", expect: { visibleText: ["Another path was opened"] } }]);
  expect(ids).toEqual([]);
});
