import { readdirSync, readFileSync } from "node:fs";

/** A living process, as the operating system describes it. */
export interface ProcessEntry {
  pid: number;
  parent: number;
  /** The process that it answers to even after its parent has died: its session's or its group's leader. */
  leader: number;
  /** When it started: clock ticks since boot on Linux, epoch milliseconds elsewhere. */
  born: number;
  cpuMs: number;
  /** The environment that it started with, as one text. Empty where the system does not show it. */
  environment(): string;
}

export const WINDOWS = process.platform === "win32";

/** Every living process, or only the one with this id. */
export async function listProcesses(pid?: number): Promise<ProcessEntry[]> {
  if (process.platform === "linux") return fromProc(pid);
  return WINDOWS ? fromCim(pid) : fromPs(pid);
}

/** A process can end, or belong to someone else, at any moment. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

const MS_PER_TICK = 10;

// Synchronous reads of /proc touch no disk, and cost a tenth of what asynchronous ones do.
function fromProc(only?: number): ProcessEntry[] {
  const pids = only === undefined ? readdirSync("/proc").map(Number).filter(Boolean) : [only];
  return pids.flatMap((pid) => {
    const stat = readProc(`${pid}/stat`);
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!stat || fields[0] === "Z" || fields[0] === "X") return [];
    // Numbered as in proc(5).
    const field = (position: number): number => Number(fields[position - 3]);
    const cpuMs = (field(14) + field(15) + field(16) + field(17)) * MS_PER_TICK;
    const environment = (): string => readProc(`${pid}/environ`);
    return { pid, parent: field(4), leader: field(6), born: field(22), cpuMs, environment };
  });
}

/** All that a signal can tell of a process, or with a negative id of a group: that it is there. */
export function unlistedProcess(pid: number): ProcessEntry[] {
  try {
    process.kill(pid, 0);
    return [{ pid, parent: 0, leader: 0, born: 0, cpuMs: 0, environment: () => "" }];
  } catch {
    return [];
  }
}

const PS_ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]\S*\s+([\d:.]+)\s+(\w+ \w+ +\d+ [\d:]+ \d+)(.*)$/gm;

async function fromPs(only?: number): Promise<ProcessEntry[]> {
  const selection = only === undefined ? ["-ax"] : ["-p", String(only)];
  const columns = "pid=,ppid=,pgid=,stat=,time=,lstart=,command=";
  const listing = await systemOutput("/bin/ps", [...selection, "-Eww", "-o", columns]);
  // Some sandboxes refuse `ps`, and the holder of a lock must not be taken for dead there.
  if (only !== undefined && !listing.trim() && (await fromPs()).length === 0) return unlistedProcess(only);
  return [...listing.matchAll(PS_ROW)].map(([, pid, parent, leader, time = "", started, rest = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    leader: Number(leader),
    born: Date.parse(`${started} UTC`),
    cpuMs: time.split(":").reduce((total, part) => total * 60 + Number(part), 0) * 1000,
    environment: () => rest,
  }));
}

async function fromCim(only?: number): Promise<ProcessEntry[]> {
  const filter = only === undefined ? "" : `-Filter 'ProcessId=${only}'`;
  const born = "([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds()";
  const row = `$_.ProcessId, $_.ParentProcessId, ${born}, ($_.UserModeTime + $_.KernelModeTime) -join ' '`;
  const script = `Get-CimInstance Win32_Process ${filter} | Where-Object CreationDate | ForEach-Object { ${row} }`;
  const listing = await systemOutput("powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", script]);
  return [...listing.matchAll(/^(\d+) (\d+) (\d+) (\d+)/gm)].map(([, pid, parent, started, cpu]) => ({
    pid: Number(pid),
    parent: Number(parent),
    // Windows keeps a dead parent's id.
    leader: Number(parent),
    born: Number(started),
    cpuMs: Number(cpu) / 10_000,
    environment: () => "",
  }));
}

/** What one of the system's own programs prints, whether or not it succeeds. */
export async function systemOutput(file: string, args: string[]): Promise<string> {
  // Every command that takes a lock loads this file, and on Linux most have no other use for execa.
  const { execa } = await import("execa");
  const env = { LC_ALL: "C", TZ: "UTC" };
  return (
    (await execa(file, args, { env, extendEnv: WINDOWS, stdin: "ignore", reject: false, cleanup: false })).stdout ?? ""
  );
}
