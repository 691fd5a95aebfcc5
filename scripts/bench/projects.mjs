import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { commit, git, scratch, write } from "./measure.mjs";

/** A generator block for this script, and the seconds that the agent has used so far. */
export function scriptedAgent(script) {
  const outside = scratch();
  const log = join(outside, "agent-seconds");
  write(outside, { "script.json": script });
  const calls = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").map(Number) : []);
  return {
    generator: {
      provider: "command",
      command: process.execPath,
      args: [join(import.meta.dirname, "agent.mjs"), outside],
      timeoutMs: 3_600_000,
    },
    startedAt: () => (calls().length > 0 ? Number(readFileSync(join(outside, "agent-started"), "utf8")) : undefined),
    calls: () => calls().length,
    seconds: () => calls().reduce((sum, each) => sum + each, 0),
  };
}

export function repository(files) {
  const dir = scratch();
  git(dir, "init", "-qb", "main");
  commit(dir, { ".gitignore": "node_modules\n", ...files });
  return dir;
}

export function sourceFiles(amount, version) {
  const body = (index) =>
    `export const value${index} = ${version};\n${"// A line of a source file of ordinary size.\n".repeat(40)}`;
  return Object.fromEntries(
    Array.from({ length: amount }, (_, index) => [`src/${index % 500}/file-${index}.ts`, body(index)]),
  );
}

/** A project whose checks cost nothing, so that all the time is the harness's. */
export function bareProject({ files = 10, turns, recipe = {} }) {
  const agent = scriptedAgent({ turns });
  const dir = repository({
    ...sourceFiles(files, 0),
    "package.json": { name: "app", scripts: { build: "true" } },
    ".harness/prd.md": "Change the values.",
    ".harness/old.yaml":
      "name: old\nmaxAttempts: 3\nextend:\n  baseline:\n    commands:\n      - { name: install, command: 'true' }\n",
    ".harness/spec.yaml": {
      schemaVersion: 2,
      name: "bench",
      generator: agent.generator,
      baseline: {
        commands: [
          { name: "install", command: "true" },
          { name: "build", command: "true" },
        ],
      },
      ...recipe,
    },
  });
  return { dir, agent };
}

const SERVER = `require("node:http").createServer((request, response) => {
  require("node:fs").readFile("pages" + request.url.replace(/\\/$/, "/index") + ".html", (error, page) =>
    response.writeHead(error ? 404 : 200, { "content-type": "text/html" }).end(page));
}).listen(process.env.PORT ?? 3000, function () { console.log("Local: http://localhost:" + this.address().port); });`;

const BUILD = `const fs = require("node:fs");
for (const name of fs.readdirSync("pages")) if (fs.readFileSync("pages/" + name, "utf8").includes("TYPO")) throw new Error(name);`;

/** Where a workload runs: its commands, its routes, and the page that the agent adds. */
export function builtInApp() {
  const page = (text) => `<main><h1>Tide tables for the coast</h1><p>${text}</p></main>`;
  const dir = repository({
    "package.json": {
      name: "app",
      scripts: { lint: "node --check server.js", build: "node build.js", start: "node server.js" },
    },
    "package-lock.json": { name: "app", lockfileVersion: 3, requires: true, packages: { "": { name: "app" } } },
    "server.js": SERVER,
    "build.js": BUILD,
    "pages/index.html": page("Home"),
    "pages/debug.html": page("Debug"),
  });
  const commands = { install: "npm install", lint: "npm run lint", build: "npm run build" };
  return {
    dir,
    commands,
    server: "npm start",
    page: (text, broken) => ({ "pages/tides.html": page(broken ? "TYPO" : text) }),
  };
}

export function scaffoldApp(dir) {
  const page = (text, broken) => `export default function Tides() {
  const height: number = ${broken ? '"high"' : "4.2"};
  return <p>${text}: {height} metres at the harbour</p>;
}
`;
  const commands = { install: "yarn install", lint: "yarn next:lint", build: "yarn next:build" };
  return {
    dir,
    commands,
    server: "yarn start",
    page: (...args) => ({ "packages/nextjs/app/tides/page.tsx": page(...args) }),
  };
}
