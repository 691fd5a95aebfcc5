import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, statSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, readText } from "../core/files.ts";
import { familyOf } from "./family.ts";
import { processIdentity } from "./identity.ts";
import type { ProcessEntry } from "./table.ts";

const TAG = /^HARNESS_TAG_[0-9A-F]{16}$/;

/** The name of the variable that marks one supervisor's children. A harness inside a harness adds its own. */
export function newTag(): string {
  return `HARNESS_TAG_${randomBytes(8).toString("hex").toUpperCase()}`;
}

export interface Registry {
  add(pid: number): void;
  remove(): Promise<void>;
}

/** A file named after the tag, with a line for the harness and then one for each child, for `reapOrphans` to find. */
export function openRegistry(registryDir: string, tag: string): Registry {
  const file = join(registryDir, tag);
  const lineFor = async (pid: number): Promise<string> => `${pid} ${await processIdentity(pid)}\n`;
  const harness = lineFor(process.pid);
  let written = Promise.resolve();
  const add = (pid?: number): void => {
    written = written
      .then(async () => {
        const [first, line] = [await harness, pid ? await lineFor(pid) : ""];
        mkdirSync(registryDir, { recursive: true });
        appendFileSync(file, statSync(file, { throwIfNoEntry: false })?.size ? line : first + line);
      })
      // A full disk must not keep a command from running.
      .catch(() => {});
  };
  add();
  return { add, remove: () => written.then(() => rm(file, { force: true })).catch(() => {}) };
}

/** Ends what harnesses that are no longer alive have left running, and says how many processes that was. */
export async function reapOrphans(registryDir: string): Promise<number> {
  const tags = ((await readdir(registryDir).catch(ifMissing)) ?? []).filter((name) => TAG.test(name));
  const ended = await Promise.all(tags.map((tag) => reap(join(registryDir, tag), tag)));
  return ended.reduce((sum, amount) => sum + amount, 0);
}

async function reap(file: string, tag: string): Promise<number> {
  const lines = [...((await readText(file)) ?? "").matchAll(/^(\d+) (.+)\n/gm)];
  const [harness, ...children] = lines.map(([, pid, identity]) => ({ pid: Number(pid), identity }));
  if (!harness || (await processIdentity(harness.pid)) === harness.identity) return 0;
  const living = new Set<number>();
  for (const { pid, identity } of children) if ((await processIdentity(pid)) === identity) living.add(pid);
  // Each id counts once: from then on the family knows the process by its start time as well.
  const isOrphan = (entry: ProcessEntry): boolean =>
    living.delete(entry.pid) || entry.environment().includes(`${tag}=`);
  const ended = await familyOf(isOrphan, { anyAge: true }).end();
  await rm(file, { force: true });
  return ended;
}
