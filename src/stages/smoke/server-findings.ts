import type { RunningApp } from "../../browser/app.ts";
import type { BootFailure } from "../../browser/server.ts";
import type { WorkDiff } from "../../core/check.ts";
import type { Finding, Outcome } from "../../core/outcome.ts";
import type { Session } from "../../core/session.ts";
import type { ProcessResult } from "../../process/types.ts";
import { diagnose } from "../assert/diagnose.ts";

export type ServerEvidence = Pick<Finding, "details" | "file" | "line" | "log">;

export function gateFinding(message: string, evidence: ServerEvidence): Finding {
  return { id: "playwright:gate", category: "playwright", message, ...evidence };
}

/** The server is down, or gave no page: what a missing service looks like. */
export const isUnanswered = ({ id, message }: Finding): boolean =>
  /:(gate|navigation)$/.test(id) || (id.endsWith(":status") && / with status 5\d\d/.test(message));

/** A server that will not boot is judged like any failed command: a missing program is a fault, and the rest a finding. */
export async function bootOutcome(session: Session, failure: BootFailure, diff?: WorkDiff): Promise<Outcome> {
  const { result, log, heldPort } = failure;
  const { excerpt, fault } = await diagnoseServer(session, result, log, diff, failure.command);
  if (fault) return { kind: "fault", fault };
  const { command, timeoutMs } = session.recipe.server ?? {};
  const problem =
    result.ending === "exited"
      ? `exited with ${result.exitCode === null ? "a signal" : `code ${result.exitCode}`} before it answered`
      : `did not answer on a port of its own within ${timeoutMs} ms`;
  const aside = heldPort ? `, while another process held port ${heldPort}` : "";
  const message = failure.problem
    ? `The app could not start: ${failure.problem}`
    : `The app's server (${command}) ${problem}${aside}`;
  const finding = gateFinding(message, { ...excerpt, log });
  return { kind: "findings", findings: [finding], partial: true };
}

/** The error lines among what a running server has lately printed. */
export async function serverEvidence(session: Session, app: RunningApp, diff?: WorkDiff): Promise<ServerEvidence> {
  const soFar = {
    ending: "stopped",
    exitCode: null,
    ok: true,
    stdout: app.output(),
    stderr: "",
    durationMs: 0,
  } as const;
  const { excerpt } = await diagnoseServer(session, soFar, app.log, diff);
  return { ...excerpt, log: app.log };
}

function diagnoseServer(
  session: Session,
  result: ProcessResult,
  log: string,
  diff: WorkDiff | undefined,
  service?: string,
) {
  const { command = "", timeoutMs = 0 } = session.recipe.server ?? {};
  return diagnose(
    session,
    { name: "server", command, timeoutMs },
    { result, log, problem: "failed", command: service },
    diff,
  );
}
