import { sha256 } from "../../core/text.ts";
import type { Scope } from "../../recipe/schema/governance.ts";
import { type Action, actionName, changedPath, describeAction, fileAction } from "./action.ts";
import { commandMatches, wordsMatch } from "./command-pattern.ts";
import { scopeProblem } from "./file-scope.ts";

/** What one step's agent may do. The hook reads it as JSON, and the diff is judged by the same rules. */
export interface Policy {
  workspace: string;
  files?: Scope;
  actions?: Scope;
  forbiddenCommands: string[];
  /** Everything but reading waits for a person. */
  askFirst: boolean;
  /** The `grantOf` each action that a person has approved for this step. */
  granted: string[];
  /** Where escalations are noted. */
  requests: string;
}

export type Ruling =
  | { kind: "allow" }
  | { kind: "refuse"; reason: string }
  | { kind: "escalate"; reason: string; gate: "human-action" | "decision" };

/** The arguments are hashed, because grants are committed and a command can hold a token. */
export const grantOf = (action: Action): string =>
  `${actionName(action)} ${sha256(JSON.stringify(action.words)).slice(0, 24)}`;

function matches(pattern: string, action: Pick<Action, "kind" | "words">): boolean {
  if (pattern === "*") return true;
  if (!pattern.startsWith(`${action.kind}:`)) return false;
  const rest = pattern.slice(action.kind.length + 1);
  return action.kind === "shell" ? commandMatches(rest, action.words) : wordsMatch(rest.split(/\s+/), action.words);
}

const isPush = (action: Action): boolean => actionName(action) === "git:push";

function isListed(allowed: string[], action: Action): boolean {
  // No wildcard lets a push through: it cannot be taken back.
  if (isPush(action)) return allowed.some((pattern) => pattern.startsWith("git:push") && matches(pattern, action));
  const covers = (name: string): boolean => allowed.includes(name) || allowed.includes(name.replace(/:.*/, ":*"));
  return allowed.some((pattern) => matches(pattern, action)) || (action.coveredBy?.some(covers) ?? false);
}

/** Leave to delete a folder covers the files that the diff then shows as gone. */
function isGranted(policy: Policy, action: Action): boolean {
  if (policy.granted.includes(grantOf(action))) return true;
  const folder = actionName(action) === "file:delete" ? /^(.+)\//s.exec(action.words[1] ?? "")?.[1] : undefined;
  return folder !== undefined && isGranted(policy, fileAction("delete", folder));
}

/** What no approval can change. */
function refusal(policy: Policy, action: Action): string | undefined {
  const path = changedPath(action);
  if (path !== undefined) return policy.files && scopeProblem(policy.files, path);
  if (action.kind !== "git" && action.kind !== "shell") return undefined;
  const command = action.kind === "git" ? ["git", ...action.words] : action.words;
  const forbidden = policy.forbiddenCommands.find((pattern) => commandMatches(pattern, command));
  return forbidden && `"${forbidden}" is one of this project's forbidden commands.`;
}

export function judge(policy: Policy, action: Action): Ruling {
  const refused = refusal(policy, action);
  if (refused) return { kind: "refuse", reason: refused };
  if (isGranted(policy, action)) return { kind: "allow" };

  const { allowed, denied = [] } = policy.actions ?? {};
  const escalate = (gate: "human-action" | "decision", why: string): Ruling => {
    return { kind: "escalate", gate, reason: `${describeAction(action)} ${why}.` };
  };
  if (denied.some((pattern) => matches(pattern, action))) return escalate("human-action", "is a denied action");
  if (allowed && !isListed(allowed, action)) return escalate("decision", "is not among the allowed actions");
  if (!allowed && isPush(action)) {
    return {
      kind: "refuse",
      reason: "git push is not allowed. The harness commits your work, and a person pushes it.",
    };
  }
  const onlyReads = actionName(action) === "file:read" || action.coveredBy?.includes("file:read");
  return policy.askFirst && !onlyReads
    ? escalate("decision", "needs approval, as every action does")
    : { kind: "allow" };
}
