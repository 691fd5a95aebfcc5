import { join } from "node:path";
import { commit, git, readLines, scratch, write } from "./measure.mjs";

/** A generator block for this script, and the agent's calls and seconds so far. */
export function scriptedAgent(script) {
  const outside = scratch();
  write(outside, { "script.json": script });
  const calls = () => readLines(join(outside, "calls.jsonl"));
  return {
    generator: {
      provider: "command",
      command: process.execPath,
      args: [join(import.meta.dirname, "agent.mjs"), outside],
      timeoutMs: 3_600_000,
    },
    calls,
    seconds: () => calls().reduce((sum, call) => sum + call.seconds, 0),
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

export const SERVER = `const fs = require("node:fs");
require("node:http").createServer((request, response) => {
  fs.readFile("pages" + request.url.replace(/\\/$/, "/index") + ".html", (error, page) =>
    response.writeHead(error ? 404 : 200, { "content-type": "text/html" }).end(page && page + fs.readFileSync("footer.html")));
}).listen(process.env.PORT ?? 3000, function () { console.log("Local: http://localhost:" + this.address().port); });`;

/** A project whose checks cost nothing, so that all the time is the harness's. */
export function bareProject({ files = 10, edits, recipe = {} }) {
  const agent = scriptedAgent({ edits });
  const dir = repository({
    ...sourceFiles(files, 0),
    "package.json": { name: "app", scripts: { build: "true", start: "node server.js" } },
    "server.js": SERVER,
    "pages/index.html": "Home",
    "footer.html": "",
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
