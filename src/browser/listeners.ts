import { readdir, readlink } from "node:fs/promises";
import { FaultError } from "../core/errors.ts";
import { readText } from "../core/files.ts";
import type { Session } from "../core/session.ts";

/** A listening TCP socket. `owner` is a process id, or on Linux the socket's inode. */
interface Listener {
  port: number;
  owner: number;
}

/** The ports on which these processes listen and no other does, so that a request there can only reach them. */
export async function portsOwnedBy(session: Session, pids: number[]): Promise<number[]> {
  const linux = process.platform === "linux";
  const listeners = linux ? await fromProc() : await fromTool(session);
  const ours = new Set(linux ? (await Promise.all(pids.map(socketsOf))).flat() : pids);
  const shared = new Set(listeners.filter(({ owner }) => !ours.has(owner)).map(({ port }) => port));
  return [...new Set(listeners.map(({ port }) => port))].filter((port) => !shared.has(port)).sort((a, b) => a - b);
}

async function fromProc(): Promise<Listener[]> {
  const tables = await Promise.all(["/proc/net/tcp", "/proc/net/tcp6"].map(readText));
  const rows = tables.join("\n").matchAll(/^ *\d+: \w+:(\w{4}) \S+ 0A(?: +\S+){5} +(\d+)/gm);
  return [...rows].map(([, port = "", inode]) => ({ port: Number.parseInt(port, 16), owner: Number(inode) }));
}

/** Processes end and close files while they are being read. */
async function socketsOf(pid: number): Promise<number[]> {
  const files = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const links = await Promise.all(files.map((file) => readlink(`/proc/${pid}/fd/${file}`).catch(() => "")));
  return links.filter((link) => link.startsWith("socket:[")).map((link) => Number(link.slice(8, -1)));
}

async function fromTool({ supervisor, workspace, signal }: Session): Promise<Listener[]> {
  const windows = process.platform === "win32";
  const command = windows
    ? { file: "netstat", args: ["-ano"] }
    : { file: "/usr/sbin/lsof", args: ["-nP", "-iTCP", "-sTCP:LISTEN", "-Fpn"] };
  const { ending, stdout } = await supervisor.start({ command, cwd: workspace, timeoutMs: 30_000, signal }).result;
  if (ending === "missing") {
    const cause = `${command.file} is missing, and the harness needs it to find the app's port.`;
    throw new FaultError({ cause, remedy: `Install ${command.file}, then run again.` });
  }
  return windows ? parseNetstat(stdout) : parseLsof(stdout);
}

/** The state's name is translated, so a listener is told by its remote port of 0. */
export function parseNetstat(output: string): Listener[] {
  const rows = output.matchAll(/^ *TCP +\S+:(\d+) +\S+:0 .* (\d+)\s*$/gm);
  return [...rows].map(([, port, pid]) => ({ port: Number(port), owner: Number(pid) }));
}

export function parseLsof(output: string): Listener[] {
  return output.split(/^p/m).flatMap((block) => {
    const owner = Number.parseInt(block, 10);
    return [...block.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => ({ port: Number(port), owner }));
  });
}
