import { oneLine } from "../core/text.ts";
import { findProgram } from "./program.ts";
import type { Sandbox, Supervisor } from "./types.ts";

/** One change to what a process sees. A later one covers an earlier one. */
export type Mount =
  | { path: string; as: "read-only" | "writable" | "empty folder" | "unreadable file" | "now read-only" }
  | { path: string; as: "link" | "copy" | "another folder"; of: string };

/** How many processes stand between the harness and a sandboxed program: bubblewrap, its init, and `WRAPPER`. */
export const SANDBOX_DEPTH = 3;

/**
 * Bubblewrap kills everything the moment that its child ends. This child first gives what the program has left running
 * its SIGTERM and 2.5 seconds. It is process 2 only in a namespace of its own, where -1 means no more than that.
 */
const WRAPPER = `trap : TERM; "$@"; code=$?
if [ $$ = 2 ] && kill -TERM -1 2>/dev/null; then
  n=0; while [ $n -lt 125 ] && kill -0 -1 2>/dev/null; do sleep 0.02; n=$((n + 1)); done
fi; exit $code`;

/** With these root can still own files and install packages, and cannot undo a mount. */
const ROOT_CAPABILITIES = ["CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "SETUID", "SETGID", "KILL", "NET_BIND_SERVICE"];

const PROBE_MS = 10_000;

function flagsOf(mount: Mount): string[] {
  const { path } = mount;
  switch (mount.as) {
    case "read-only":
      return ["--ro-bind-try", path, path];
    case "writable":
      return ["--bind-try", path, path];
    case "empty folder":
      return ["--tmpfs", path];
    case "unreadable file":
      return ["--ro-bind", "/dev/null", path];
    case "now read-only":
      return ["--remount-ro", path];
    case "link":
      return ["--symlink", mount.of, path];
    case "another folder":
      return ["--bind", mount.of, path];
    case "copy":
      return ["--ro-bind", mount.of, path];
  }
}

/** The command that runs `words` in the sandbox. The network stays as it is. */
export function sandboxed({ program, isStrict, mounts }: Sandbox, words: string[], cwd: string): string[] {
  const kept = process.getuid?.() === 0 ? ROOT_CAPABILITIES.flatMap((name) => ["--cap-add", `CAP_${name}`]) : [];
  return [
    program,
    ...(isStrict ? ["--ro-bind", "/", "/", "--dev", "/dev"] : ["--dev-bind", "/", "/"]),
    ...["--unshare-pid", "--proc", "/proc", "--die-with-parent", "--cap-drop", "ALL", ...kept],
    ...mounts().flatMap(flagsOf),
    ...["--chdir", cwd, "--", "/bin/sh", "-c", WRAPPER, "sh", ...words],
  ];
}

/** Finds bubblewrap, and shows that in it `folder` cannot be written and this process cannot be seen. */
export async function probeSandbox(
  supervisor: Supervisor,
  folder: string,
): Promise<{ program: string } | { problem: string; fix?: string }> {
  if (process.platform !== "linux") return { problem: "there is one only on Linux" };
  const program = findProgram("bwrap", "/", supervisor.childEnv);
  if (!program) return { problem: "bubblewrap is not installed", fix: "sudo apt install bubblewrap" };
  const sandbox: Sandbox = { program, isStrict: false, mounts: () => [{ path: folder, as: "read-only" }] };
  const command = { file: "/bin/sh", args: ["-c", '[ -d "$0" ] && [ ! -w "$0" ] && echo $PPID', folder] };
  const { stdout, stderr } = await supervisor.start({ command, cwd: "/", sandbox, timeoutMs: PROBE_MS }).result;
  if (stdout.trim() === "2") return { program };
  const problem = `bubblewrap ${stderr.trim() ? `does not start here (${oneLine(stderr)})` : "does not confine anything here"}`;
  return { problem, fix: "allow it user namespaces: see docs/sandbox.md" };
}
