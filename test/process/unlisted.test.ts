import { expect, test, vi } from "vitest";
import { createSupervisor } from "../../src/process/supervisor.ts";
import { isAlive, tempDir, until } from "../rig/project.ts";

// As on macOS inside a sandbox that refuses `ps`.
vi.mock("../../src/process/table.ts", async (original) => ({ ...(await original()), listProcesses: async () => [] }));

test("where processes cannot be listed, a command and its child still end at the timeout", async () => {
  const supervisor = createSupervisor({ env: { PATH: process.env.PATH }, secretNames: [] });
  const command = "trap '' TERM; sleep 300 & echo $$ $!; wait";
  const { ending, stdout } = await supervisor.start({ command, cwd: tempDir(), timeoutMs: 1000 }).result;
  const pids = stdout.trim().split(" ");
  expect([ending, pids.length]).toEqual(["timeout", 2]);
  await until(() => !pids.some(isAlive), "both to end");
});
