import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Fault } from "../core/errors.ts";
import type { Role } from "../core/events.ts";
import type { Health } from "../core/health.ts";
import type { Session } from "../core/session.ts";
import { findProgram } from "../process/program.ts";
import type { Driver, Turn } from "./drivers/driver.ts";
import { invoke } from "./invoke.ts";
import { faultFor, problemIn } from "./result.ts";

const LOGIN_CHECK_MS = 5000;
const PROBE_MS = 60_000;

/** Only a plain "logged out" fails: a wrapper or a provider that the check does not know may work well. */
export async function agentHealth(session: Session, driver: Driver, role: Role): Promise<Health[]> {
  const { supervisor, workspace } = session;
  const { title, program } = driver;
  const id = role === "evaluator" ? "evaluator" : "agent";
  const path = findProgram(program, workspace, { ...supervisor.childEnv, ...driver.env });
  if (!path) {
    const message = `${title} is not installed: ${program} was not found, or is not executable.`;
    return [{ id, status: "fail", message, fix: driver.install }];
  }
  const installed: Health = { id, status: "ok", message: `${title} is at ${path}` };
  const loggedIn = await askForLogin(session, driver, path);
  if (loggedIn === undefined) return [installed];
  const login: Health = loggedIn
    ? { id: `${id}-login`, status: "ok", message: `${title} has credentials` }
    : { id: `${id}-login`, status: "fail", message: `${title} is not logged in.`, fix: driver.login };
  return [installed, login];
}

/** A wrapper that does not know the question may take it for a task, so it is first asked away from the project. */
async function askForLogin(session: Session, driver: Driver, file: string): Promise<boolean | undefined> {
  const { supervisor, workspace, signal } = session;
  const askIn = (cwd: string): Promise<boolean | undefined> =>
    driver.isLoggedIn(
      (...args) => supervisor.start({ command: { file, args }, cwd, timeoutMs: LOGIN_CHECK_MS, signal }).result,
    );
  const scratch = await mkdtemp(join(tmpdir(), "hedera-harness-login-"));
  const answer = await askIn(scratch).finally(() => rm(scratch, { recursive: true, force: true, maxRetries: 3 }));
  return answer === false ? askIn(workspace) : answer;
}

/** Only what waiting cannot cure is a fault. A custom command is never probed, since any prompt may set it to work. */
export async function probeAgent(
  session: Session,
  driver: Driver,
  { role, model, signal }: Pick<Turn, "role" | "model" | "signal">,
): Promise<Fault | undefined> {
  if (driver.name === "custom") return undefined;
  const prompt = "Reply with the single word OK.";
  // As an evaluator with no server it has no tools. The workspace is still being made, so nothing is written there.
  const turn: Turn = { role: "evaluator", label: "probe", prompt, promptFile: "", trustsProject: true, model, signal };
  const untouched: Driver = {
    ...driver,
    env: { HARNESS_ROLE: "probe" },
    launch: async () => ({ ...(await driver.launch(turn)), overlay: undefined }),
  };
  const limits = { timeoutMs: PROBE_MS, idleTimeoutMs: PROBE_MS, waitMs: 0 };
  const problem = problemIn(await invoke({ ...session, emit: () => {} }, untouched, turn, { limits }));
  const lasting = problem && ["login", "credit", "model"].includes(problem.kind);
  return lasting ? faultFor(problem, driver, { role, model }) : undefined;
}
