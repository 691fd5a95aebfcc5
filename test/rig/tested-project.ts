import { createProject } from "./project.ts";

export const TEST = 'require("node:assert").equal(require("../src/add.js")(1, 2), 3);\n';
const RUNNER = 'for (const name of require("fs").readdirSync("test").sort()) require("./test/" + name);\n';

export const manifest = (scripts) => ({ "package.json": { name: "app", private: true, scripts } });
export const BROKEN = { "src/add.js": "module.exports = (a, b) => a - b;\n" };
/** A turn that builds the feature, with these edits beside it. */
export const adding = (edits) => ({ write: { "src/tide.js": "// high\n", ...edits } });
export const REMOVAL = { write: { "src/add.js": null, "test/add.test.js": null } };

/** A project with one module, one test of it, and `npm test` as its check. */
export function testedProject({ files, commands = [{ name: "test", command: "npm test" }], ...rest } = {}) {
  return createProject({
    files: {
      ...manifest({ test: "node run.js" }),
      "run.js": RUNNER,
      "src/add.js": "module.exports = (a, b) => a + b;\n",
      "test/add.test.js": TEST,
      "test/empty.test.js": "",
      ".harness/validators/yarn.json": { commands },
      ...files,
    },
    ...rest,
  });
}
