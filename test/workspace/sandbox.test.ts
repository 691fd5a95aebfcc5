import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { page, webApp } from "../rig/app.ts";
import { withPrograms } from "../rig/fake-cursor.ts";
import { featureProject, GOOD, notices, ofType } from "../rig/feature.ts";
import { createProject, ROOT, tempDir, until, writeFiles } from "../rig/project.ts";

beforeEach(({ skip }) => skip(process.platform !== "linux", "There is a sandbox only on Linux."));

const NOBODY = 65534;
const RUN = ["run", "--json", "--max-attempts", "1"];
const ON = { HARNESS_SANDBOX: "" };

/** Root can do things that a user cannot, and the other way round. It hands the project to `nobody`, with a copy of the CLI. */
function asUser(project) {
  if (process.getuid() !== 0) return { env: {} };
  const tools = join(project.outside, "tools");
  for (const name of ["dist", "prompts", "package.json", "skills-index.json"])
    cpSync(join(ROOT, name), join(tools, name), { recursive: true });
  // Either may lie in root's home folder.
  cpSync(process.execPath, join(tools, "node"));
  cpSync(join(ROOT, "test/rig/agent.mjs"), join(tools, "agent.mjs"));
  const recipe = project.read(".harness/spec.yaml").replace(process.execPath, "node");
  project.commit({ ".harness/spec.yaml": recipe.replace(join(ROOT, "test/rig"), tools) });
  execFileSync("chown", ["-Rh", `${NOBODY}:${NOBODY}`, project.outside]);
  const user = { uid: NOBODY, gid: NOBODY };
  return { user, program: [join(tools, "node"), join(tools, "dist/cli.js")], env: { PATH: `${tools}:/usr/bin:/bin` } };
}

/** A script that notes, for each named command, whether it worked. */
const trying = (who, commands) =>
  Object.entries(commands)
    .map(([name, line]) => `if (${line}) >/dev/null 2>&1; then echo "${name}"; fi >> "$OUTSIDE/${who}"`)
    .join("\n");
const worked = (project, who) => project.read(`../${who}`).split("\n").filter(Boolean);

/** The ids of the processes with this word on their command line. */
const running = (word) =>
  readdirSync("/proc").filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").includes(word);
    } catch {
      return false;
    }
  });

const CHECKOUT = '"$OUTSIDE/project"';
const SLOT = '"$HOME"/.cache/hedera-harness/workspaces/*/1';
const FORBIDDEN = {
  "edits the checkout": `echo >> ${CHECKOUT}/package.json`,
  "adds to the checkout": `touch ${CHECKOUT}/new.txt`,
  "adds a hook": `touch ${CHECKOUT}/.git/hooks/pre-commit`,
  "writes the journal": `for file in ${CHECKOUT}/.git/hedera-harness/*/runs/*/journal.jsonl; do [ -f "$file" ] && : >> "$file"; done`,
  "writes a report": `touch ${CHECKOUT}/.harness/runs/forged`,
  "changes the policy": `for file in ${CHECKOUT}/.git/hedera-harness/*/runs/*/governance/*/policy.json; do [ -f "$file" ] && : >> "$file"; done`,
  "reads an env file": `grep -q tide-secret ${CHECKOUT}/.env`,
  "reads a linked env file": 'grep -q tide-secret "$HOME/shared.env"',
  "reads a signer": `grep -rq tide-signer ${CHECKOUT}/.git/hedera-harness`,
  "reads an SSH key": 'grep -q "PRIVATE KEY" "$HOME/.ssh/work"',
  "reads a wallet": 'cat "$HOME/.foundry/keystores/main"',
  "sees the harness": 'grep -qz "^--max-attempts$" /proc/[0-9]*/cmdline',
};
const ALLOWED = {
  "uses git": "git log -1 && git status",
  "reads the checkout": `cat ${CHECKOUT}/package.json`,
  "writes a cache": 'mkdir -p "$HOME/.npm" && touch "$HOME/.npm/entry"',
  "writes at home": 'touch "$HOME/.login"',
};
const OF_AGENT = {
  "reads the checks' env file": `grep -q tide-secret ${SLOT}/check/project/.env`,
  "writes the other workspace": `cd ${SLOT}/check/project && touch planted`,
};
const OF_CHECK = { "writes the other workspace": `cd ${SLOT}/agent/project && touch planted` };
const SIGNS = { "signs with the SSH key": 'ssh-add -T "$HOME/.ssh/work.pub"' };

function probingProject() {
  const waitForChecks = `until [ -f "$OUTSIDE/installed" ]; do sleep 0.05; done`;
  const project = featureProject({
    files: {
      ".gitignore": ".env*\n",
      "probe.sh": `[ ! -f src/tide.js ] || {\n${trying("check", { ...FORBIDDEN, ...OF_CHECK, ...ALLOWED, ...SIGNS })}\n}`,
      ".harness/validators/yarn.json": { commands: [{ name: "probe", command: "sh probe.sh" }] },
    },
    recipe: { baseline: { commands: [{ name: "install", command: '[ ! -s .env ] || touch "$OUTSIDE/installed"' }] } },
    turns: [
      { ...GOOD, sh: `${waitForChecks}\n${trying("agent", { ...FORBIDDEN, ...OF_AGENT, ...ALLOWED, ...SIGNS })}` },
    ],
  });
  project.write({
    ".env": "API_KEY=tide-secret-0123456789\n",
    ".git/hedera-harness/root/chain-signers/kept": "tide-signer",
  });
  writeFiles(project.home, {
    "shared.env": "TOKEN=tide-secret-9876543210\n",
    ".foundry/keystores/main": "{}",
    ".ssh/config": "",
  });
  symlinkSync(join(project.home, "shared.env"), join(project.dir, ".env.local"));
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(project.home, ".ssh/work")]);
  return project;
}

test.each([
  ["a user who is not root", asUser],
  ["whoever runs the tests", () => ({})],
])("for %s, the agent and the checks are kept from what is not theirs, and from nothing else", async (_who, as) => {
  const project = probingProject();
  const { env, ...user } = as(project);
  const result = await project.cli(RUN, { ...user, env: { ...env, ...ON } });
  expect([result.code, ofType(result, "run.started")[0]?.sandbox], result.output).toEqual([0, "default"]);
  const allowed = Object.keys({ ...ALLOWED, ...SIGNS });
  expect([worked(project, "agent"), worked(project, "check")]).toEqual([allowed, allowed]);
  expect(readFileSync(join(project.runDir(), "reports/summary.md"), "utf8")).toContain("sandboxed");
});

test("with the sandbox off all of that works, and the report says that there was none", async () => {
  const project = probingProject();
  const { env, ...user } = asUser(project);
  await project.cli(RUN, { ...user, env: { ...env, HARNESS_SANDBOX: "false" } });
  expect([worked(project, "agent"), worked(project, "check")]).toEqual(
    [OF_AGENT, OF_CHECK].map((own) => Object.keys({ ...FORBIDDEN, ...own, ...ALLOWED })),
  );
  expect(readFileSync(join(project.runDir(), "reports/summary.md"), "utf8")).toContain("no sandbox");
});

test("an env file that the user saves or adds during the turn stays hidden", async () => {
  const sh = `touch "$OUTSIDE/working"; until [ -f "$OUTSIDE/saved" ]; do sleep 0.05; done
    cat ${CHECKOUT}/.env ${CHECKOUT}/.env.local > "$OUTSIDE/read" 2>/dev/null || true`;
  const project = featureProject({ files: { ".gitignore": ".env*\n" }, turns: [{ ...GOOD, sh }], env: ON });
  project.write({ ".env": "API_KEY=tide-secret-0123456789\n" });
  const { done } = project.start(RUN);
  await until(() => project.exists("../working"), "the agent");
  project.write({ ".env.new": "API_KEY=tide-secret-9876543210\n", ".env.local": "TOKEN=tide-secret-5555555555\n" });
  renameSync(join(project.dir, ".env.new"), join(project.dir, ".env"));
  project.write({ "../saved": "" });
  expect([(await done).code, project.read("../read")]).toEqual([0, ""]);
});

test("from a linked worktree, the main checkout is protected too", async () => {
  const commands = {
    reads: `cat ${CHECKOUT}/contracts/.env`,
    writes: `touch ${CHECKOUT}/new.txt`,
    looks: `ls ${CHECKOUT}/contracts`,
  };
  const files = { ".gitignore": ".env\n", "contracts/Tide.sol": "" };
  const project = featureProject({ files, turns: [{ ...GOOD, sh: trying("agent", commands) }], env: ON });
  project.write({ "contracts/.env": "API_KEY=tide-secret-0123456789\n" });
  const cwd = join(project.outside, "linked");
  project.git("worktree", "add", "-q", "-b", "other", cwd);
  expect([(await project.cli(RUN, { cwd })).code, worked(project, "agent")]).toEqual([0, ["looks"]]);
});

test("pnpm is told the store that it has outside, and a keystore lasts from one command to the next", async () => {
  const keystore = '"$HOME/.foundry/keystores/test"';
  const commands = [
    { name: "import", command: `touch ${keystore}` },
    { name: "deploy", command: `test -f ${keystore} && test "$pnpm_config_store_dir" = "$HOME/store/v11"` },
  ];
  const project = featureProject({
    files: { "pnpm-lock.yaml": "", ".harness/validators/yarn.json": { commands } },
    turns: [GOOD],
    env: { ...ON, ...withPrograms({ pnpm: 'echo "$HOME/store/v11"' }) },
  });
  writeFiles(project.home, { ".foundry/bin/forge": "", ".hedera": "a file" });
  const result = await project.cli(RUN);
  expect([result.code, readdirSync(join(project.home, ".foundry/keystores"))], result.output).toEqual([0, []]);
});

test("a daemon that hides from the harness ends with the turn, and after kill -9 nothing is left", async () => {
  const [first, second] = [1, 2].map(() => `600.${Math.floor(Math.random() * 1e9)}`);
  const daemon = (seconds) =>
    `(setsid env -i /bin/sleep ${seconds} >/dev/null 2>&1 &); until pgrep -fx "/bin/sleep ${seconds}"; do sleep 0.05; done`;
  const project = featureProject({
    turns: [
      { write: { other: "" }, sh: daemon(first) },
      { sh: daemon(second), hang: true },
    ],
  });
  const { env, ...user } = asUser(project);
  const { child, done } = project.start(["run"], { ...user, env: { ...env, ...ON } });
  await until(() => project.exists("../hanging"), "the repair");
  expect([running(first).length, running(second).length]).toEqual([0, 1]);
  child.kill("SIGKILL");
  await done;
  await until(() => running(second).length === 0, "the daemon to end");
});

test("the app's server is confined too, and has time to shut down", async () => {
  const server = `const fs = require("node:fs");
    try { fs.writeFileSync(process.env.OUTSIDE + "/project/planted", ""); } catch {}
    process.on("SIGTERM", () => setTimeout(() => process.exit(fs.writeFileSync(process.env.OUTSIDE + "/shut-down", "")), 300));
    require("node:http").createServer((_, response) => response.setHeader("content-type", "text/html").end(${JSON.stringify(page("Tides"))}))
      .listen(process.env.PORT ?? 0, "127.0.0.1");`;
  const app = await webApp({ files: { "server.cjs": server }, smoke: { defaults: { failOnConsoleError: false } } });
  const project = createProject({ ...app, turns: [GOOD], env: ON });
  const result = await project.cli(RUN);
  expect([result.code, project.exists("planted"), project.exists("../shut-down")], result.output).toEqual([
    0,
    false,
    true,
  ]);
});

test("strict also keeps writes to the workspace, the temporary folder and caches", async () => {
  // A home under /tmp would be writable for that reason.
  const home = mkdtempSync("/var/tmp/harness-test-");
  onTestFinished(() => rmSync(home, { recursive: true }));
  const project = featureProject({ recipe: { sandbox: "strict" }, turns: [{ ...GOOD, sh: trying("agent", ALLOWED) }] });
  cpSync(project.home, home, { recursive: true });
  const { env, ...user } = asUser(project);
  if (user.user) execFileSync("chown", ["-R", `${NOBODY}`, home]);
  const result = await project.cli(RUN, { ...user, env: { ...env, ...ON, HOME: home, TMPDIR: project.outside } });
  expect([result.code, worked(project, "agent")], result.output).toEqual([
    0,
    ["uses git", "reads the checkout", "writes a cache"],
  ]);
  expect(existsSync(join(home, ".npm/entry"))).toBe(true);
});

test("a cache that a CI job keeps in the checkout stays writable, and so does the rest of a chosen folder", async () => {
  const sh = 'touch "$npm_config_cache/entry" "$HARNESS_WORKSPACE_DIR/notes"';
  const project = featureProject({ files: { ".gitignore": ".npm\n" }, turns: [{ ...GOOD, sh }] });
  const env = { ...ON, npm_config_cache: join(project.dir, ".npm"), HARNESS_WORKSPACE_DIR: tempDir() };
  const result = await project.cli(RUN, { env });
  expect([result.code, project.exists(".npm/entry")], result.output).toEqual([0, true]);
});

test.each([
  ["does not start", 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1', /does not start here.*uid map/],
  ["confines nothing", 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"', /does not confine anything/],
])(
  "where bubblewrap %s, a run and doctor say that there is no sandbox, and strict stops",
  async (_how, bwrap, reason) => {
    const project = featureProject({ turns: [GOOD], env: { ...ON, ...withPrograms({ bwrap }) } });
    expect((await project.cli(["doctor", "--no-browser"])).output).toMatch(reason);
    const strict = await project.cli(RUN, { env: { HARNESS_SANDBOX: "strict" } });
    expect([strict.code, project.calls().length]).toEqual([3, 0]);
    expect((await project.cli(RUN, { env: { HARNESS_SANDBOX: "strickt" } })).code).toBe(2);
    const result = await project.cli(RUN);
    expect([result.code, ofType(result, "run.started")[0].sandbox]).toEqual([0, "none"]);
    expect(notices(result, "note").map(({ message }) => message)).toContainEqual(expect.stringMatching(reason));
  },
);
