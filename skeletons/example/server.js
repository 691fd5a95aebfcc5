import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { API } from "./api.js";

const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

async function answer(method, { pathname, searchParams }) {
  const route = method === "POST" ? `POST ${pathname}` : pathname;
  if (Object.hasOwn(API, route)) return [200, "application/json", JSON.stringify(await API[route](searchParams))];
  const file = extname(pathname) ? pathname : `${pathname === "/" ? "/index" : pathname}.html`;
  const body = await readFile(join(import.meta.dirname, "public", file)).catch(() => undefined);
  return body ? [200, TYPES[extname(file)], body] : [404, "text/plain", "This page could not be found."];
}

const server = createServer(async (request, response) => {
  const [status, type, body] = await answer(request.method, new URL(`http://localhost${request.url}`));
  response.writeHead(status, { "content-type": `${type}; charset=utf-8` }).end(body);
});
server.listen(process.env.PORT ?? 4310, "127.0.0.1", () => {
  console.log(`Local: http://localhost:${server.address().port}`);
});
