import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { FaultError, Refusal } from "../core/errors.ts";
import type { SandboxMode } from "../core/events.ts";
import { isInside } from "../core/files.ts";
import type { Health } from "../core/health.ts";
import type { Session } from "../core/session.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { probeSandbox } from "../process/sandbox.ts";
import { checkoutOf } from "./checkout.ts";
import { listEnvFiles } from "./env-files.ts";
import { homeOf, keepSshWorking, type SshAccess } from "./home-secrets.ts";

/** The sandbox of one invocation. */
export interface OpenSandbox extends SshAccess {
  mode: Exclude<SandboxMode, "none">;
  program: string;
  /** The user's checkout, and for a linked worktree the main one too, whose env files are `otherEnvFiles`. */
  checkouts: string[];
  otherEnvFiles: string[];
}

const SETTINGS: Record<string, SandboxMode> = {
  ...{ 0: "none", false: "none", off: "none", no: "none" },
  ...{ 1: "default", true: "default", on: "default", yes: "default", strict: "strict" },
};

export function wantedSandbox({ env, recipe }: Session): SandboxMode {
  const setting = env.HARNESS_SANDBOX?.trim().toLowerCase();
  if (!setting) return recipe.sandbox;
  const mode = Object.hasOwn(SETTINGS, setting) ? SETTINGS[setting] : undefined;
  if (!mode) throw new Refusal(`HARNESS_SANDBOX is "${env.HARNESS_SANDBOX}". Use true, false or strict.`);
  return mode;
}

/** `checkout` is the top of the user's repository. */
async function probe(session: Session, checkout: string): ReturnType<typeof probeSandbox> {
  if (checkout === homeOf(session.env) || isInside(checkout, tmpdir()))
    return { problem: "the repository holds the home or the temporary folder, which must stay writable" };
  return probeSandbox(session.supervisor, checkout);
}

/** Without one, work goes on unless the user asked for `strict`. `slot` is the folder of the workspaces. */
export async function openSandbox(session: Session, repo: Repo, slot: string): Promise<OpenSandbox | undefined> {
  const mode = wantedSandbox(session);
  if (mode === "none") return undefined;
  const found = await probe(session, repo.root);
  if ("program" in found) {
    const [ssh, store, checkouts] = await Promise.all([
      keepSshWorking(session, slot),
      pnpmStore(session, repo),
      checkoutsOf(repo),
    ]);
    return { mode, ...found, ...checkouts, mounts: ssh.mounts, env: { ...ssh.env, ...store } };
  }
  if (mode === "strict") {
    const remedy = `${found.fix ? `Put that right (${found.fix}), or set` : "Set"} HARNESS_SANDBOX=false to go without.`;
    throw new FaultError({ cause: `A strict sandbox was asked for, and ${found.problem}.`, remedy });
  }
  session.emit({ type: "notice", kind: "note", message: `There is no sandbox: ${found.problem}.` });
  return undefined;
}

async function checkoutsOf(repo: Repo): Promise<Pick<OpenSandbox, "checkouts" | "otherEnvFiles">> {
  const isLinked = basename(repo.commonDir) === ".git" && dirname(repo.commonDir) !== repo.root;
  const main = isLinked ? await repo.open(dirname(repo.commonDir)) : undefined;
  if (!main) return { checkouts: [repo.root], otherEnvFiles: [] };
  const paths = await listEnvFiles(checkoutOf(main));
  return { checkouts: [main.root, repo.root], otherEnvFiles: paths.map((path) => join(main.root, path)) };
}

/** pnpm takes each mount for a disk of its own, and would start an empty store on the workspace's. */
async function pnpmStore(
  { recipe, supervisor, workspace, signal }: Session,
  repo: Repo,
): Promise<Record<string, string>> {
  if (recipe.project.packageManager !== "pnpm") return {};
  const command = { file: "pnpm", args: ["store", "path"] };
  const { ok, stdout } = await supervisor.start({ command, cwd: workspace, timeoutMs: 60_000, signal }).result;
  const store = stdout.trim().split("\n").at(-1) ?? "";
  // A store in the project was named by a relative path, which works in the workspaces too.
  if (!ok || !isAbsolute(store) || isInside(repo.root, store)) return {};
  return { npm_config_store_dir: store, pnpm_config_store_dir: store };
}

export async function sandboxHealth(session: Session): Promise<Health> {
  const id = "sandbox";
  const mode = wantedSandbox(session);
  if (mode === "none") return { id, status: "ok", message: "There is no sandbox: it is turned off" };
  const found = await probe(session, (await findRepo(session.workspace, session.env))?.root ?? session.workspace);
  if ("program" in found) return { id, status: "ok", message: `The ${mode} sandbox works, with ${found.program}` };
  const status = mode === "strict" ? "fail" : "warn";
  return { id, status, message: `There is no sandbox: ${found.problem}.`, fix: found.fix };
}
