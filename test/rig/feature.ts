import { createProject } from "./project.ts";

/** A build that fails unless `src/tide.js` says "high", and notes each time it runs. */
const BUILD = `
const fs = require("node:fs");
fs.appendFileSync(process.env.OUTSIDE + "/builds", "x");
if (fs.existsSync("src/tide.js") && !fs.readFileSync("src/tide.js", "utf8").includes("high")) {
  console.error("src/tide.js:1:1 - error: the tide is not high");
  process.exit(1);
}
`;

export const GOOD = { write: { "src/tide.js": "// high\n" } };
export const BAD = { write: { "src/tide.js": "// low\n" } };
export const bad = (variant) => ({ write: { "src/tide.js": `// low ${variant}\n` } });

export const CLEAN = "git clean -fdxq";

/** A project whose feature is one file, which a required-file check and a build both look at. */
export function featureProject({ files = {}, recipe = {}, ...rest } = {}) {
  return createProject({
    files: {
      "build.cjs": BUILD,
      ".harness/validators/yarn.json": { commands: [{ name: "build", command: "node build.cjs" }] },
      ...files,
    },
    recipe: { requiredFiles: ["src/tide.js"], ...recipe },
    ...rest,
  });
}

export const subjects = (project) =>
  project.git("log", "--format=%s", "main..HEAD").split("\n").filter(Boolean).reverse();
export const ofType = (result, type) => result.events.filter((event) => event.type === type);
export const notices = (result, kind) => ofType(result, "notice").filter((event) => event.kind === kind);
export const openIds = (result) => result.open.map(({ id }) => id);
export const tracked = (project) => project.git("ls-tree", "-r", "-z", "--name-only", "HEAD").split("\0");
