import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { processIdentity } from "../../src/process/identity.ts";
import { reapOrphans } from "../../src/process/orphans.ts";
import { createSupervisor } from "../../src/process/supervisor.ts";
import { isAlive, tempDir, until } from "../rig/project.ts";

function setUp({ env = {}, secretNames = [] } = {}) {
  const cwd = tempDir();
  const registryDir = join(cwd, "registry");
  const supervisor = createSupervisor({ env: { PATH: process.env.PATH, ...env }, secretNames, registryDir });
  onTestFinished(() => supervisor.close());
  const start = (command, options) => supervisor.start({ command, cwd, ...options });
  return { cwd, registryDir, supervisor, start, run: (command, options) => start(command, options).result };
}

function outsider(env = {}) {
  const child = spawn("sleep", ["300"], { env: { PATH: process.env.PATH, ...env }, stdio: "ignore", detached: true });
  onTestFinished(() => child.kill());
  return child.pid;
}

/** Starts a process in a session of its own that holds stdout, and prints its id. */
const DAEMON = `node -e 'const c = require("child_process").spawn("sleep", ["300"], { detached: true, stdio: "inherit" });
  console.log(c.pid); c.unref()'`;

test("gives the input, both streams, the lines and the exit code", async () => {
  const lines = [];
  const onLine = (line, stream) => lines.push(`${stream}:${line}`);
  const result = await setUp().run("cat; echo oops >&2; exit 3", { input: "é\r\nlast", onLine });
  expect(result).toMatchObject({ ending: "exited", exitCode: 3, ok: false, stdout: "é\r\nlast", stderr: "oops\n" });
  expect(lines.sort()).toEqual(["stderr:oops", "stdout:last", "stdout:é"]);
});

test("a program that cannot start is a result, not an exception", async () => {
  const { run } = setUp();
  for (const command of [
    { file: "no-such-program", args: [] },
    { file: "echo", args: ["\0"] },
    { file: "echo", args: ["x".repeat(3_000_000)] },
  ]) {
    expect(await run(command)).toMatchObject({ ending: "missing", ok: false, stderr: expect.stringMatching(/./) });
  }
  expect(await run("true", { signal: AbortSignal.abort() })).toMatchObject({ ending: "stopped", ok: false });
});

test("ends what a command leaves behind, and nothing that is not its own", async () => {
  const { run, start } = setUp();
  const stranger = outsider();
  const sibling = start("exec sleep 300");
  const result = await run(`sleep 300 & echo $!; env -i sleep 300 & echo $!; ${DAEMON}`);
  const pids = result.stdout.trim().split("\n");
  expect(result.ok).toBe(true);
  expect(pids.map(isAlive)).toEqual([false, false, false]);
  expect([stranger, ...(await sibling.pids())].map(isAlive)).toEqual([true, true]);
});

test("kills a process that ignores SIGTERM", async () => {
  let pid: string | undefined;
  const child = setUp().start("trap '' TERM; echo $$; sleep 300", { onLine: (line) => (pid = line) });
  await until(() => pid);
  expect((await child.stop()).ending).toBe("stopped");
  expect(isAlive(pid)).toBe(false);
});

test("a command that times out and then exits 0 has failed", async () => {
  const result = await setUp().run("trap 'exit 0' TERM; sleep 300 & wait", { timeoutMs: 300 });
  expect(result).toMatchObject({ ending: "timeout", ok: false });
});

test("a limit too large for a timer is no limit", async () => {
  expect((await setUp().run("sleep 0.1", { timeoutMs: 2 ** 40, idleTimeoutMs: 2 ** 40 })).ok).toBe(true);
});

test("the idle timer spares work, bears waiting for a while, and ends mere silence", async () => {
  const { run } = setUp();
  const results = await Promise.all([
    run("sleep 1.5; true", { idleTimeoutMs: 700 }),
    run("sleep 1.5; true", { idleTimeoutMs: 100, isBusy: () => true }),
    run("sleep 300; true", { idleTimeoutMs: 100 }),
    run("exec sleep 300", { idleTimeoutMs: 100 }),
  ]);
  expect(results.map(({ ending }) => ending)).toEqual(["exited", "exited", "idle", "idle"]);
});

test("keeps the start and the end of a flood, in a log that survives its folder's removal", async () => {
  const { run, cwd } = setUp();
  const log = join(cwd, "logs/flood.log");
  const removeLogs = "until [ -f logs/flood.log ]; do sleep 0.01; done; rm -r logs";
  const result = await run(`echo first; ${removeLogs}; head -c 30000000 /dev/zero | tr '\\0' x; echo; echo last`, {
    log,
  });
  for (const text of [result.stdout, readFileSync(log, "utf8")]) {
    expect(text.length).toBeLessThan(9_000_000);
    expect(text.replace(/x+/g, "x")).toMatch(/^first\nx\n\[.*truncated, \d+ bytes left out here\]\nx\nlast\n$/);
  }
});

test("withholds a secret under any name or encoding, and only redacts other credentials", async () => {
  const key = "9f".repeat(16) + "3c".repeat(16);
  const env = {
    OPERATOR: `0x${key}`,
    AS_DER: `3030020100300706052b8104000a04220420${key.toUpperCase()}`,
    AS_BASE64: Buffer.from(`302e020100300506032b657004220420${key}`, "hex").toString("base64"),
    IN_JSON: JSON.stringify({ key }),
    NPM_TOKEN: "npm_4f8a1b2c3d4e5f60",
  };
  const { run, supervisor } = setUp({ env, secretNames: ["OPERATOR"] });
  supervisor.addSecret("the-signers-own-key");
  const { stdout } = await run("env", { env: { AGAIN: key, OPERATOR: "the-signers-own-key" } });
  expect(stdout.match(/^(OPERATOR|AS_|IN_|AGAIN|NPM_).*/gm).sort()).toEqual([
    "NPM_TOKEN=[REDACTED]",
    "OPERATOR=[REDACTED]",
  ]);
});

test("close ends what was started with childEnv, and leaves no record", async () => {
  const { supervisor, registryDir } = setUp();
  const pid = outsider(supervisor.childEnv);
  await supervisor.close();
  expect(isAlive(pid)).toBe(false);
  expect(readdirSync(registryDir)).toEqual([]);
});

test("reaping spares a living harness's children, and a process that has only a dead child's id", async () => {
  const { start, registryDir } = setUp();
  const [living] = await start("exec sleep 300").pids();
  const tag = "HARNESS_TAG_0123456789ABCDEF";
  const [tagged, recorded, reused] = [outsider({ [tag]: "1." }), outsider(), outsider()];
  await until(() => existsSync(registryDir));
  const lines = [`${process.pid} long-gone`, `${recorded} ${await processIdentity(recorded)}`, `${reused} long-gone`];
  writeFileSync(join(registryDir, tag), `${lines.join("\n")}\n`);
  expect(await reapOrphans(registryDir)).toBe(2);
  expect([tagged, recorded, reused, living].map(isAlive)).toEqual([false, false, true, true]);
  expect(existsSync(join(registryDir, tag))).toBe(false);
});
