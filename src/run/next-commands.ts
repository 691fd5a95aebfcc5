import { join } from "node:path";
import { relativePath } from "../core/files.ts";
import { isQuestion } from "../core/gate.ts";
import type { Session } from "../core/session.ts";
import { shellWord } from "../core/text.ts";
import type { Ending } from "../engine/ports.ts";
import type { RunRecord } from "../state/run-record.ts";

const REVISE = 'hedera-harness revise "<what to change>"';

/** By default it names the network that this invocation named. */
export function runCommand(
  session: Session,
  network = session.recipe.chain?.writtenNetwork && session.recipe.chain.network,
): string {
  const { recipe, workspace } = session;
  const isDefault = recipe.path === join(workspace, ".harness/spec.yaml");
  const path = isDefault ? "" : ` ${shellWord(relativePath(workspace, recipe.path))}`;
  return `hedera-harness run${path}${network ? ` --network ${network}` : ""}`;
}

/** Where the user's checkout is at the end of a run. */
export interface CheckoutPosition {
  isCheckedOut: boolean;
  /** The branch lacks commits that are under `ownRef`. */
  isBehind: boolean;
  ownRef: string;
}

/** What to type next, from the workspace. The harness does none of it by itself. */
export function nextCommands(
  session: Session,
  ending: Ending,
  record: RunRecord,
  position?: CheckoutPosition,
): string[] {
  const { isCheckedOut = true, isBehind = false, ownRef } = position ?? {};
  const needsCheckout = !isCheckedOut && (isBehind || ending.result === "paused");
  const first = [
    ...(needsCheckout ? [`git switch ${record.branch}`] : []),
    ...(isBehind ? [`git merge --no-overwrite-ignore ${ownRef}`] : []),
  ];
  const again = `${runCommand(session)}${isCheckedOut || needsCheckout ? "" : ` --continue ${record.branch}`}`;
  const report = "hedera-harness report --open";
  // These two act on the branch that is checked out.
  const open = isCheckedOut && session.recipe.server ? ["hedera-harness open"] : [];
  const revise = isCheckedOut ? [REVISE] : [];
  switch (ending.result) {
    case "passed":
      return [
        ...first,
        report,
        `git diff ${record.baseSha.slice(0, 12)}..${record.branch}`,
        ...open,
        ...revise,
        ...(isCheckedOut && session.recipe.chain?.network === "evm" ? [runCommand(session, "testnet")] : []),
        `git push -u origin ${record.branch}`,
        ...(isCheckedOut || needsCheckout ? ["hedera-harness squash"] : []),
      ];
    case "paused": {
      const approve = `hedera-harness approve${ending.gate?.options?.length ? " --choose <option>" : ""}`;
      const answer = ending.gate && isQuestion(ending.gate) ? 'hedera-harness revise "<your own answer>"' : REVISE;
      return [...first, approve, answer, "hedera-harness reject", again];
    }
    case "failed":
      return [...first, report, ...revise, again];
    default:
      return [...first, again];
  }
}
