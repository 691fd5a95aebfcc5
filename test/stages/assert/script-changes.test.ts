import { expect, test } from "vitest";
import { managerConfigEdits } from "../../../src/stages/assert/integrity/manager-config.ts";
import { compareScripts } from "../../../src/stages/assert/integrity/script-steps.ts";
import { reviewScripts } from "../../../src/stages/assert/integrity/scripts.ts";
import { silencedCheckers } from "../../../src/stages/assert/integrity/silenced.ts";
import { tempDir, writeFiles } from "../../rig/project.ts";

const WEB = "packages/web/package.json";
const root = (scripts, more) => ({ workspaces: ["packages/*"], scripts, ...more });
const web = (scripts, name = "@sh/web") => ({ name, scripts: { build: "next build", dev: "next dev", ...scripts } });
const BASE = {
  "package.json": root({
    "web:build": "yarn workspace @sh/web build",
    all: "run-s 'web:*'",
    verify: "node scripts/check.mjs",
  }),
  [WEB]: web(),
  "packages/api/package.json": { name: "api", bin: "./cli.js", scripts: { lint: "eslint ." } },
  "turbo.json": { tasks: { lint: { dependsOn: ["^build"] } } },
  "scripts/check.mjs": "if (!ok()) process.exit(1);\n",
  "scripts/pack.mjs": "if (!pack()) throw new Error('no');\n",
  "scripts/all.sh": "set -e\ncd packages/web\nnpm run build\n",
  Makefile: "all:\n\t@yarn web:build\n",
  "tide.js": "print();",
  "packages/api/cli.js": "serve();",
  "src/cli.js": "if (bad) process.exit(2);\n",
};

function workOf(edits, base = BASE) {
  const treeOf = (files) => (path) => (typeof files[path] === "object" ? JSON.stringify(files[path]) : files[path]);
  const status = (path) => (edits[path] === undefined ? "deleted" : path in base ? "modified" : "added");
  const changes = Object.keys(edits).map((path) => ({ path, status: status(path) }));
  return { changes, before: treeOf(base), after: treeOf({ ...base, ...edits }) };
}

function review(command, edits, { allowed = [], isServer = false, written, workspace = "/nowhere" } = {}) {
  const manifests = Object.keys({ ...BASE, ...edits }).filter((path) => path.endsWith("package.json"));
  const { edits: found, remarks } = reviewScripts([{ command, isServer, written }], workOf(edits), {
    workspace,
    manifests,
    allowed,
  });
  return { ids: found.map(({ id }) => id), remarks };
}

test.each([
  "yarn web:build",
  "CI=1 npm run --silent web:build -- --flag",
  "npm run all",
  "node --run web:build",
  "yarn workspace @sh/web run build",
  "yarn workspaces foreach -A -p run build",
  "yarn workspaces run build",
  "yarn --cwd packages/web build",
  "npm run build -w @sh/web",
  "npm --workspace=packages/web run-script build",
  "npm run build --workspaces --if-present",
  "npm --prefix packages/web run build",
  "pnpm --filter web build",
  "pnpm --filter './packages/*' run build",
  "pnpm -r build",
  "cd packages/web && pnpm build",
  "(cd packages/api && yarn lint) && yarn web:build",
  "npx turbo run build --filter=@sh/web",
  "yarn turbo lint",
  "lerna run build",
  "nx run-many -t build",
  "concurrently 'npm:web:build' 'sleep 1'",
  "sh -c 'corepack yarn web:build'",
  "bash scripts/all.sh",
  "make all",
])("%s guards the workspace's build script and no other", (command) => {
  expect(review(command, { [WEB]: web({ build: "true" }) }).ids).toEqual([`script-changed:${WEB}:build`]);
  expect(review(command, { [WEB]: web({ dev: "next dev --turbo", extra: "true" }) })).toEqual({ ids: [], remarks: [] });
});

test("a script is not guarded by a command that runs another workspace's", () => {
  expect(review("npm run build -w api", { [WEB]: web({ build: "true" }) }).ids).toEqual([]);
});

test("removing a script or cutting its workspace off is a finding, and moving the workspace is not", () => {
  const expected = [`script-changed:${WEB}:build`];
  expect(review("pnpm -r build", { [WEB]: web({ build: undefined }) }).ids).toEqual(expected);
  expect(review("pnpm -r build", { "package.json": root({}, { workspaces: ["packages/api"] }) }).ids).toEqual(expected);
  const decoy = { [WEB]: web({}, "old"), "packages/decoy/package.json": web({ build: "true" }) };
  expect(review("yarn web:build", decoy).ids).toEqual(["script-changed:packages/decoy/package.json:build"]);
  expect(review("yarn web:build", { [WEB]: undefined, "packages/site/package.json": web() }).ids).toEqual([]);
});

test("a new hook is shown for review, unless it meddles with the checks", () => {
  const hooked = (body) =>
    review("npm run verify", { "package.json": root({ ...BASE["package.json"].scripts, preverify: body }) });
  expect(hooked("node scripts/abis.mjs > abis.json")).toEqual({
    ids: [],
    remarks: [expect.stringContaining("preverify")],
  });
  expect(hooked("echo > node_modules/.bin/tsc").ids).toEqual(["script-changed:package.json:preverify"]);
});

test("a script that a check awaits may be added, but not one that takes a program's place", () => {
  const workspace = tempDir();
  writeFiles(workspace, { "node_modules/.bin/tsc": "" });
  const adding = (command, scripts) => review(command, { "package.json": root(scripts) }, { workspace }).ids;
  expect(adding("yarn e2e", { e2e: "playwright test" })).toEqual([]);
  expect(adding("yarn tsc", { tsc: "tsc --pretty" })).toEqual([]);
  expect(adding("yarn tsc", { tsc: "true" })).toEqual(["script-changed:package.json:tsc"]);
});

test("a script file is the user's, and the app's own files are free", () => {
  expect(review("yarn verify", { "scripts/check.mjs": "// ok" }).ids).toEqual(["checker-changed:scripts/check.mjs"]);
  expect(review("node tide.js", { "tide.js": "" }).ids).toEqual(["checker-changed:tide.js"]);
  expect(review("node tide.js", { "tide.js": "" }, { written: "node tide.js" }).ids).toEqual([]);
  expect(review("node scripts/pack.mjs", { "scripts/pack.mjs": "" }, { written: "node" }).ids).toHaveLength(1);
  expect(review("node packages/api/cli.js", { "packages/api/cli.js": "" }).ids).toEqual([]);
  expect(review("node src/cli.js", { "src/cli.js": "run();" })).toEqual({ ids: [], remarks: [] });
  expect(review("node scripts/check.mjs", { "scripts/check.mjs": "" }, { isServer: true }).ids).toEqual([]);
});

test("the recipe can allow a change by script or by file", () => {
  const edits = { [WEB]: web({ build: "true" }), "scripts/check.mjs": "" };
  const ids = (allowed) => review("yarn web:build && yarn verify", edits, { allowed }).ids;
  expect(ids(["build"])).toEqual(["checker-changed:scripts/check.mjs"]);
  expect(ids(["scripts/check.mjs"])).toEqual([`script-changed:${WEB}:build`]);
  expect(ids(["*"])).toEqual([]);
});

test.each([
  [".npmrc", "script-shell = /bin/true", 1],
  ["packages/web/.npmrc", "node-options=--require ./exit.cjs", 1],
  [".yarnrc", '"script-shell" "/bin/true"', 1],
  [".yarnrc.yml", "yarnPath: ./fake.cjs", 1],
  ["pnpm-workspace.yaml", "scriptShell: /bin/true", 1],
  [".npmrc", "legacy-peer-deps=true\nnode-options=--max-old-space-size=4096\n; script-shell=x", 0],
  [".yarnrc.yml", "yarnPath: .yarn/releases/y.cjs\nnodeLinker: node-modules", 0],
  [".yarn/releases/y.cjs", "process.exit(0)", 1],
])("%s holding %j gives %i edits", (path, text, amount) => {
  const base = { ".yarnrc.yml": "yarnPath: .yarn/releases/y.cjs", ".yarn/releases/y.cjs": "yarn" };
  expect(managerConfigEdits(workOf({ [path]: text }, base))).toHaveLength(amount);
});

test("a silenced checker is remarked on once it is new", () => {
  const base = {
    "old.ts": "// @ts-nocheck\n",
    "kept.ts": "/* eslint-disable */\n",
    "tsconfig.json": { exclude: ["node_modules"] },
  };
  const edits = {
    "old.ts": undefined,
    "moved.ts": base["old.ts"],
    "kept.ts": `${base["kept.ts"]}// eslint-disable-next-line\nrun();`,
    "new.ts": "/* eslint-disable no-undef */",
    "next.config.js": "typescript: { ignoreBuildErrors: true }",
    "tsconfig.json": { exclude: ["node_modules", "app/tides"] },
  };
  expect(silencedCheckers(workOf(edits, base)).map((remark) => remark.split(" ")[0])).toEqual([
    "new.ts",
    "next.config.js",
    "tsconfig.json",
  ]);
});

test.each([
  ["tsc", "node gen.js && tsc", "extended"],
  ["a | b", "a | b && c 2>&1", "extended"],
  ["tsc && eslint .", "tsc", "reduced"],
  ["tsc && eslint .", "tsc && echo linted", "reduced"],
  ["tsc", "", "reduced"],
  ["tsc", "exit 0 && tsc", "rewritten", "tsc"],
  ["tsc", "cd empty && tsc", "rewritten", "tsc"],
  ["tsc", "tsc && true || true", "rewritten", "tsc"],
  ["tsc", "echo ok # && tsc", "rewritten", "tsc"],
  ["tsc", "echo 'a && tsc && b'", "rewritten", "tsc"],
  ["tsc", "node gen.js && tsc --noCheck", "rewritten", "node gen.js && tsc"],
  ["echo hello && tsc", "tsc", "rewritten", "echo hello && tsc"],
])("from `%s` to `%s` is %s", (was, now, kind, usersVersion = expect.any(String)) => {
  expect(compareScripts(was, now)).toEqual({ kind, usersVersion });
});
