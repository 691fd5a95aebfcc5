import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Fault } from "../core/errors.ts";
import type { Role } from "../core/events.ts";
import type { Health } from "../core/health.ts";
import type { Session } from "../core/session.ts";
import { findProgram } from "../process/program.ts";
import type { Driver, Turn } from "./driver.ts";
import { type Invocation, invoke } from "./invoke.ts";
import { faultFor, problemIn } from "./result.ts";

const LOGIN_CHECK_MS = 5000;
const PROBE_MS = 60_000;

/** Only a plain "logged out" fails: a wrapper or a provider that the check does not know may work well. */
export async function agentHealth(
  session: Session,
  driver: Driver,
  role: Role,
  { isThorough = false } = {},
): Promise<Health[]> {
  const { supervisor, workspace } = session;
  const { title, program } = driver;
  const id = role === "evaluator" ? "evaluator" : "agent";
  const path = findProgram(program, workspace, { ...supervisor.childEnv, ...driver.env });
  if (!path) {
    const message = `${title} is not installed: ${program} was not found, or is not executable.`;
    return [{ id, status: "fail", message, fix: driver.install }];
  }
  const installed: Health = { id, status: "ok", message: `${title} is at ${path}` };
  const { isLoggedIn } = driver;
  const loggedIn = isLoggedIn
    ? await askForLogin(session, isLoggedIn, path)
    : isThorough
      ? await opensSession(session, driver)
      : undefined;
  if (loggedIn === undefined) return [installed];
  const login: Health = loggedIn
    ? { id: `${id}-login`, status: "ok", message: `${title} has credentials` }
    : { id: `${id}-login`, status: "fail", message: `${title} is not logged in.`, fix: driver.login };
  return [installed, login];
}

/** A wrapper that does not know the question may take it for a task, so it is first asked away from the project. */
async function askForLogin(
  session: Session,
  isLoggedIn: NonNullable<Driver["isLoggedIn"]>,
  file: string,
): Promise<boolean | undefined> {
  const { supervisor, workspace, signal } = session;
  const askIn = (cwd: string): Promise<boolean | undefined> =>
    isLoggedIn(
      (...args) => supervisor.start({ command: { file, args }, cwd, timeoutMs: LOGIN_CHECK_MS, signal }).result,
    );
  const scratch = await mkdtemp(join(tmpdir(), "hedera-harness-login-"));
  const answer = await askIn(scratch).finally(() => rm(scratch, { recursive: true, force: true, maxRetries: 3 }));
  return answer === false ? askIn(workspace) : answer;
}

/** Over the Agent Client Protocol, an agent that is logged out refuses to open a session. */
async function opensSession(session: Session, driver: Driver): Promise<boolean | undefined> {
  const invocation = await tryOut(session, driver, { prompt: "", trustsProject: false, signal: session.signal });
  const problem = problemIn(invocation);
  return problem?.kind === "login" ? false : (!problem && invocation.transcript.concluded) || undefined;
}

/** A problem of a `lasting` kind is a fault. A custom command is never probed, since any prompt may set it to work. */
export async function probeAgent(
  session: Session,
  driver: Driver,
  { role, model, signal }: Pick<Turn, "role" | "model" | "signal">,
  lasting: string[],
): Promise<Fault | undefined> {
  if (driver.name === "custom") return undefined;
  const prompt = "Reply with the single word OK.";
  const problem = problemIn(await tryOut(session, driver, { prompt, trustsProject: true, model, signal }));
  return problem && lasting.includes(problem.kind) ? faultFor(problem, driver, { role, model }) : undefined;
}

/** As an evaluator with no server it has no tools. The workspace may still be being made, so nothing is written there. */
function tryOut(
  session: Session,
  driver: Driver,
  given: Pick<Turn, "prompt" | "trustsProject" | "model" | "signal">,
): Promise<Invocation> {
  const turn: Turn = { role: "evaluator", label: "probe", promptFile: "", ...given };
  const untouched: Driver = {
    ...driver,
    env: { ...driver.env, HARNESS_ROLE: "probe" },
    launch: async () => ({ ...(await driver.launch(turn)), overlay: undefined }),
  };
  const limits = { timeoutMs: PROBE_MS, idleTimeoutMs: PROBE_MS, waitMs: 0 };
  return invoke({ ...session, emit: () => {} }, untouched, turn, { limits });
}
