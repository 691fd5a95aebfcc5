import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import { resolve } from "node:path";

// On Linux, Node forks its whole heap for each child, which costs several times what a short git command does. So such
// commands are started by small shells that stay open between calls. A shell ends when its input closes, so none
// outlives this process, however that ends.

export interface Launch {
  file: string;
  args: readonly string[];
  cwd: string;
  /** The whole environment. Names that a shell cannot set are left out. */
  env: Readonly<Record<string, string | undefined>>;
  input?: string;
}

export interface Launched {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

const MOST_IDLE = 4;
const IDLE_MS = 2000;
const idle = new Set<Shell>();

/** Runs a short command to its end. It cannot be stopped, and its arguments cannot hold a NUL. */
export function launch(command: Launch): Promise<Launched> {
  const [shell = new Shell()] = idle;
  return shell.run(command);
}

/** A shell would exit if it were asked to set one of its own read-only variables. */
const SETTABLE = /^(?!(E?UID|PPID|OPTIND|SHELLOPTS|BASHOPTS|BASH_VERSINFO)$)[A-Za-z_]\w*$/;

const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

function commandLine({ file, args, cwd, env, input }: Launch): string {
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value !== undefined && SETTABLE.test(name) ? `${name}=${quote(value)}` : [],
  );
  const program = [...variables, ...[file, ...args].map(quote)].join(" ");
  const escaped = input?.replaceAll("\\", "\\\\").replaceAll("\0", "\\0000");
  const fed = escaped ? `printf %b ${quote(escaped)} 2>/dev/null | ${program}` : `${program} </dev/null`;
  return `cd -P ${quote(resolve(cwd))} && ${fed}`;
}

class Shell {
  private readonly child = spawn("/bin/sh", [], { cwd: "/", env: {} });
  private timer: NodeJS.Timeout | undefined;

  constructor() {
    const { child } = this;
    for (const ending of ["error", "exit"]) child.on(ending, () => idle.delete(this));
    child.unref();
    // A signal to the whole process group ends the command, as it would a child of our own, and spares the shell.
    child.stdin.on("error", () => {}).write("trap : HUP INT QUIT TERM\n");
  }

  async run(command: Launch): Promise<Launched> {
    const { stdin, stdout, stderr } = this.child;
    idle.delete(this);
    clearTimeout(this.timer);
    const mark = randomUUID();
    // Thanks to the braces, a line that a crash has cut short is not run.
    stdin.write(`{ ${commandLine(command)}; printf ${mark}%03d $?; printf ${mark}000 >&2; cd /; }\n`);
    const [out, err] = await Promise.all([readUntil(stdout as Socket, mark), readUntil(stderr as Socket, mark)]);
    if (out.status !== undefined && idle.size < MOST_IDLE) {
      idle.add(this);
      this.timer = setTimeout(() => this.close(), IDLE_MS).unref();
    } else this.close();
    const ending = out.status === undefined ? "was stopped" : `exited with code ${out.status}`;
    const ok = out.status === 0;
    return { ok, stdout: out.bytes, stderr: err.bytes.toString().trim() || (ok ? "" : `${command.file} ${ending}`) };
  }

  private close(): void {
    idle.delete(this);
    this.child.stdin.end();
  }
}

/** What a stream gives before `mark`, and the three digits that follow it. There are none if the shell died. */
function readUntil(stream: Socket, mark: string): Promise<{ bytes: Buffer; status?: number }> {
  return new Promise((done) => {
    const chunks: Buffer[] = [];
    const length = mark.length + 3;
    let tail = "";
    const finish = (status?: number): void => {
      stream.off("data", read).off("close", closed).unref();
      done({ bytes: Buffer.concat(chunks).subarray(0, status === undefined ? undefined : -length), status });
    };
    const closed = (): void => finish();
    const read = (chunk: Buffer): void => {
      chunks.push(chunk);
      tail = (tail + chunk.subarray(-length).toString("latin1")).slice(-length);
      if (tail.startsWith(mark)) finish(Number(tail.slice(mark.length)));
    };
    if (stream.destroyed) closed();
    else stream.on("data", read).on("close", closed).ref();
  });
}
