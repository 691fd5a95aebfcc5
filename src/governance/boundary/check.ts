import type { Check, FileChange } from "../../core/check.ts";
import type { Emit } from "../../core/events.ts";
import { type Finding, outcomeOf } from "../../core/outcome.ts";
import { listSome, oneLine } from "../../core/text.ts";
import { type Action, changedPath, describeAction, type FileVerb, fileAction } from "./action.ts";
import type { Desk } from "./desk.ts";
import { denyingGlob } from "./file-scope.ts";
import { tracedActions } from "./git-guard.ts";
import { grantOf, judge, type Policy } from "./policy.ts";
import { addRequests, type Request } from "./requests.ts";

export const BOUNDARY_CHECK = "boundary";

const VERBS: Record<FileChange["status"], FileVerb> = { added: "create", modified: "modify", deleted: "delete" };

function findingFor(action: Action, message: string): Finding {
  const file = changedPath(action);
  const id = `boundary:${file ?? grantOf(action).replace(" ", ":")}`;
  return { id, category: "boundary", message: oneLine(message, 400), file, withhold: file ? [file] : undefined };
}

/**
 * The layer after the act: the diff, and the git commands of an agent with no hook. A request on the desk stays a
 * finding even once it is approved, so that the step cannot pass before the agent has heard the answer.
 */
export function boundaryCheck(desk: Desk, currentPolicy: () => Promise<Policy>, emit: Emit): Check {
  return {
    id: BOUNDARY_CHECK,
    stage: "assert",
    cost: "instant",
    async run({ diff }) {
      if (!diff) return { kind: "pass", skipped: "no agent has worked" };
      const policy = { ...(await currentPolicy()), askFirst: false };
      const changes = diff.changes.map(({ status, path }) => fileAction(VERBS[status], path));
      const findings: Finding[] = [];
      const requests: Request[] = [];
      for (const action of [...changes, ...(await tracedActions(desk.gitTrace))]) {
        const ruling = judge(policy, action);
        if (ruling.kind === "escalate") requests.push({ gate: ruling.gate, reason: ruling.reason, action });
        if (ruling.kind === "refuse" && changedPath(action)) {
          findings.push(findingFor(action, `${ruling.reason} The change is undone; do the work without it.`));
        }
      }
      await addRequests(desk.requests, requests);
      for (const { action } of await desk.readRequests()) {
        findings.push(findingFor(action, `${describeAction(action)} needs a person's approval.`));
      }
      for (const [at, { text }] of (await desk.readQuestions()).entries()) {
        findings.push({ id: `question:${at + 1}`, category: "boundary", message: `The agent asks: ${oneLine(text)}` });
      }

      const unseen = diff.ignored.filter((path) => policy.files && denyingGlob(policy.files, path));
      if (unseen.length > 0) {
        const message = `The agent wrote to denied paths that git ignores: ${listSome(unseen)}.`;
        emit({ type: "notice", kind: "review", message });
      }
      return outcomeOf(findings);
    },
  };
}
