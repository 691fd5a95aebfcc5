import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { GOOD, openIds } from "../rig/feature.ts";
import { createProject, tempDir, writeFiles } from "../rig/project.ts";

/** What freezes each real one: a flag, then its variable (which pnpm 9 ignores), then its settings, then CI. */
const IS_FROZEN = {
  yarn: `case "$2:$YARN_ENABLE_IMMUTABLE_INSTALLS" in --immutable:* | *:true) true;; *:false) false;; *) test -n "$CI";; esac`,
  pnpm: `test "$2" = --frozen-lockfile || grep -qs lockfile=true .npmrc || test "$CI" = true`,
};
const LOCKFILE = { yarn: "yarn.lock", pnpm: "pnpm-lock.yaml" };
const BEFORE = '{ "name": "app" }\n';
const AFTER = '{ "name": "app", "dependencies": { "moon": "1.0.0" } }\n';

/** The lockfile is up to date when it is a copy of package.json. */
function projectInCi(manager, { flag = "", sh, files, env } = {}) {
  const bin = tempDir();
  const script = `#!/bin/sh
    cmp -s package.json ${LOCKFILE[manager]} && exit
    if ${IS_FROZEN[manager]}; then echo "error: the lockfile would have been modified"; exit 1; fi
    cp package.json ${LOCKFILE[manager]}`;
  writeFiles(bin, { [manager]: script });
  chmodSync(join(bin, manager), 0o755);
  const commands = [
    { name: "install", command: `${manager} install ${flag}` },
    { name: "build", command: 'test "$CI" = true' },
  ];
  return createProject({
    files: { "package.json": BEFORE, [LOCKFILE[manager]]: BEFORE, ...files },
    recipe: { baseline: { commands }, maxAttempts: 1 },
    turns: [{ write: { ...GOOD.write, "package.json": AFTER }, sh }],
    env: { CI: "true", PATH: bin + delimiter + process.env.PATH, ...env },
  });
}

test.each([
  ["yarn", "installs", { flag: "--immutable", sh: "yarn install" }],
  ["pnpm", "installs", { flag: "--frozen-lockfile", sh: "pnpm install" }],
  ["yarn", "only edits package.json", {}],
  ["pnpm", "only edits package.json", {}],
])("in CI with %s, an agent that %s adds a dependency in one attempt", async (manager, _how, options) => {
  const project = projectInCi(manager, options);
  const { code, output } = await project.cli(["run"]);
  expect(code, output).toBe(0);
  expect(project.read(LOCKFILE[manager])).toBe(AFTER);

  project.commit({ [LOCKFILE[manager]]: BEFORE });
  expect((await project.cli(["validate"])).code).toBe(1);
});

test.each([
  ["yarn", { flag: "--immutable" }],
  ["yarn", { env: { YARN_ENABLE_IMMUTABLE_INSTALLS: "true" } }],
  ["pnpm", { files: { ".npmrc": "frozen-lockfile=true\n" } }],
])("%s stays frozen for the checks under %j", async (manager, options) => {
  expect(openIds(await projectInCi(manager, options).cli(["run", "--json"]))).toEqual(["command:install"]);
});
