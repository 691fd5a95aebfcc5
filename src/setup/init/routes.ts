import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { foldersBelow } from "../../recipe/project.ts";

const MAX_ROUTES = 12;
const MAX_DEPTH = 6;

/** Where file-based routers keep pages. In `pages`, the file's name is the last segment. */
const ROUTERS = [
  { folders: ["app", "src/app"], page: /^()page\.([jt]sx?|mdx?)$/ },
  { folders: ["src/routes"], page: /^()\+page\.svelte$/ },
  { folders: ["pages", "src/pages"], page: /^(?!(?:404|500)\.)([^.]+)\.([jt]sx?|mdx?|vue|astro)$/ },
];

/** Needs a parameter, or is not a page of its own: `[id]`, `_private`, `@slot`, `(.)modal`. */
const UNREACHABLE = /^[_@]|\[|^\(\./;

async function routesUnder(root: string, page: RegExp): Promise<string[]> {
  const routes: string[] = [];
  for (const folder of await foldersBelow(root, "", MAX_DEPTH)) {
    for (const file of await readdir(join(root, folder)).catch(() => [])) {
      const name = page.exec(file)?.[1];
      if (name === undefined) continue;
      const segments = [...folder.split("/"), name === "index" ? "" : name].filter(Boolean);
      if (segments[0] === "api" || segments.some((segment) => UNREACHABLE.test(segment))) continue;
      routes.push(`/${segments.filter((segment) => !/^\(.*\)$/.test(segment)).join("/")}`);
    }
  }
  return routes;
}

/** The pages of the app in this folder that can be opened with no parameter, shallowest first. */
export async function findRoutes(folder: string): Promise<string[]> {
  // A single-page app's `pages` folder holds components, not routes.
  if (existsSync(join(folder, "index.html"))) return ["/"];
  if (existsSync(join(folder, "public/index.html")) && !existsSync(join(folder, "app"))) return ["/"];
  const found = ROUTERS.flatMap(({ folders, page }) => folders.map((name) => routesUnder(join(folder, name), page)));
  const depth = (route: string): number => route.split("/").filter(Boolean).length;
  const routes = [...new Set((await Promise.all(found)).flat())].sort();
  return routes.sort((a, b) => depth(a) - depth(b)).slice(0, MAX_ROUTES);
}
