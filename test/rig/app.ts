import { createServer } from "node:net";

/** Serves `pages/<route>.html`, with `index.html` for `/`. */
const SERVER = `
const { createServer } = require("node:http");
const { readFile } = require("node:fs/promises");
const server = createServer(async (request, response) => {
  const route = new URL(request.url, "http://localhost").pathname;
  const page = await readFile("pages" + (route === "/" ? "/index" : route) + ".html").catch(() => undefined);
  response.writeHead(page ? 200 : route === "/favicon.ico" ? 204 : 404, { "content-type": "text/html; charset=utf-8" });
  response.end(page ?? "This page could not be found");
});
server.listen(process.env.PORT ?? 0, "127.0.0.1", () => console.log("Local: http://127.0.0.1:" + server.address().port));
`;

export const page = (body) =>
  `<!doctype html><title>Tides</title><main><h1>Tide tables for the coast</h1>${body}</main>`;

export async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** The files and recipe keys of a small web app with a smoke file. Spread it into `createProject`. */
export async function webApp({ smoke = {}, files = {}, recipe = {} } = {}) {
  return {
    files: {
      "server.cjs": SERVER,
      "pages/index.html": page("<p>Welcome</p>"),
      ".harness/validators/smoke.yaml": {
        server: { command: "node server.cjs", url: `http://127.0.0.1:${await freePort()}` },
        routes: [{ name: "home", path: "/" }],
        ...smoke,
      },
      ...files,
    },
    recipe: { ...recipe, validators: { playwright: ".harness/validators/smoke.yaml", ...recipe.validators } },
  };
}
