import { readFile } from "node:fs/promises";
import type { Action } from "./action.ts";
import { Place } from "./place.ts";
import { judge, type Policy } from "./policy.ts";
import { addRequests, type Request } from "./requests.ts";
import { commandAction } from "./shell-actions.ts";
import { type ToolCall, toolActions } from "./tool-actions.ts";

const WAIT =
  "A person has been asked. Do not reach the same end another way: finish what you can without it, then end your turn.";

/** A tool call as JSON or, from a stand-in, a command's words with a NUL after each. */
function actionsIn(callText: string, workspace: string): Action[] {
  if (callText.endsWith("\0")) {
    const [program = "", ...args] = callText.split("\0").slice(0, -1);
    return [commandAction(program, args)];
  }
  const call: ToolCall = JSON.parse(callText);
  return toolActions(call, new Place(workspace, call.cwd ?? workspace));
}

/** Why a tool call must not go ahead, if it must not. An escalation is noted for the run to pause on. */
export async function objectionTo(callText: string, policyFile: string): Promise<string | undefined> {
  const policy: Policy = JSON.parse(await readFile(policyFile, "utf8"));
  const requests: Request[] = [];
  for (const action of actionsIn(callText, policy.workspace)) {
    const ruling = judge(policy, action);
    // Nobody is asked about the rest of a call that could not run even if they agreed.
    if (ruling.kind === "refuse") return ruling.reason;
    if (ruling.kind === "escalate") requests.push({ gate: ruling.gate, reason: ruling.reason, action });
  }
  await addRequests(policy.requests, requests);
  return requests.length > 0 ? [...requests.map(({ reason }) => reason), WAIT].join(" ") : undefined;
}
