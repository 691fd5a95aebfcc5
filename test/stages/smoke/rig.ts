import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { freePort, page } from "../../rig/app.ts";
import { ofType } from "../../rig/feature.ts";
import { createProject } from "../../rig/project.ts";

/** `routes.json` maps a path to HTML, or to the source of a request handler. */
const SERVER = `
const routes = require("./routes.json");
const server = require("node:http").createServer((request, response) => {
  const route = routes[new URL(request.url, "http://localhost").pathname] ?? { code: "response.writeHead(404).end('No such page here, sorry')" };
  if (route.code) return eval(route.code);
  response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(route);
});
server.listen(process.env.PORT ?? process.argv[2], "127.0.0.1");
`;

/** A route answered by this code, which has `request` and `response`. */
export const handler = (code) => ({ code });
export const scripted = (script, body = "") => page(`${body}<script>${script}</script>`);

/** A project whose silent server has these pages. By default the smoke file lists each, named by its path. */
export async function smokeProject(pages, { smoke = {}, server = {}, files = {}, ...rest } = {}) {
  const port = server.port ?? (await freePort());
  const { port: _port, ...keys } = server;
  return createProject({
    ...rest,
    recipe: { validators: { playwright: ".harness/smoke.yaml" }, ...rest.recipe },
    files: {
      "server.cjs": SERVER,
      "routes.json": { "/": page(""), ...pages },
      ".harness/smoke.yaml": {
        server: { command: `node server.cjs ${port}`, url: `http://127.0.0.1:${port}`, ...keys },
        routes: Object.keys(pages).map((path) => ({ name: path.slice(1) || "home", path })),
        ...smoke,
      },
      ...files,
    },
  });
}

/** Validates, and gives the findings by their ids less the common prefix. */
export async function validate(project, options) {
  const result = await project.cli(["validate", "--json"], options);
  const of = (type) => ofType(result, type);
  const found = Object.fromEntries(
    result.open.map((finding) => [finding.id.replace(/^playwright:(route:)?/, ""), finding]),
  );
  return { ...result, of, found, ids: Object.keys(found).sort(), fault: of("run.finished")[0].fault };
}

/** A server that is not the app's. It answers everything with `status`. */
export async function otherServer(status = 200) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    if (request.url !== "/never") response.writeHead(status, { "content-type": "text/html" }).end(page("A stranger"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, requests };
}
