import { listProcesses, readProc } from "./table.ts";

/** Tells a living process from any other that has had, or will have, its id. `undefined`: there is none. */
export async function processIdentity(pid: number): Promise<string | undefined> {
  if (!Number.isInteger(pid) || pid <= 0) return undefined;
  const [entry] = await listProcesses(pid);
  // Linux counts start times from boot, so they repeat after a restart.
  return entry && `${readProc("sys/kernel/random/boot_id").trim()}@${entry.born}`;
}
