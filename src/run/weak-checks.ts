import { resolve } from "node:path";
import type { HarnessEvent } from "../core/events.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import { listSome } from "../core/text.ts";
import type { RunBranch } from "../git/run-branch.ts";
import { isNewerThanChecks } from "../governance/requests/coverage.ts";
import { alreadyHolds } from "../stages/assert/checks.ts";
import { askGit, trackedFiles } from "../stages/assert/project-files.ts";

const WARNING =
  "The static assertions already hold, and no other check tells this feature from its absence: any change that " +
  "keeps the project healthy will pass. Add a required file, a text assertion, a route or a contract " +
  "(hedera-harness draft proposes some).";

/** Whether the step has a check that tries a feature, and that was not written for an earlier brief. */
async function hasParticularCheck({ recipe }: Session, step: Step, branch: RunBranch): Promise<boolean> {
  if ((recipe.evaluator && step.contract) || step.commitSubject) return true;
  const triesFeature =
    recipe.chain ||
    step.commands?.length ||
    recipe.commands.some(({ expectOutput }) => expectOutput) ||
    recipe.smoke?.routes.some(({ steps, selectors }) => steps.length + selectors.length > 0);
  if (!triesFeature) return false;
  // The recipe's own file changes with each feature's name. Only a chain's checks are written in it.
  const briefs = recipe.increments.map(({ id }) => resolve(recipe.root, id));
  const files = recipe.files.filter((file) => !briefs.includes(file) && (file !== recipe.path || recipe.chain));
  return !(await isNewerThanChecks(branch.repo, await branch.tip(), step, { root: recipe.root, files }));
}

/** What a pass does not show, for its verdict to say. */
export async function generalChecksOnly(
  session: Session,
  steps: readonly Step[],
  branch: RunBranch,
  history: readonly HarnessEvent[],
): Promise<string | undefined> {
  if (session.recipe.evaluator) return undefined;
  let next = steps[0];
  let isUnchecked = false;
  for (const event of history) {
    if (event.type === "run.started") next = steps[0];
    if (event.type === "step.finished") next = steps[event.index + 1];
    if (event.type === "notice" && event.message === WARNING && next)
      isUnchecked ||= !(await hasParticularCheck(session, next, branch));
  }
  const requests = [...(isUnchecked ? ["the brief"] : []), ...(steps.at(-1)?.revisions ?? []).map(({ id }) => id)];
  if (requests.length === 0) return undefined;
  return `Only general checks ran for ${listSome(requests)}: with no evaluator, nothing tried what was asked for. Try it yourself before you merge.`;
}

/** Warns when no check could tell the step's feature from its absence. */
export async function warnOfWeakChecks(session: Session, step: Step, branch: RunBranch): Promise<void> {
  if ((await hasParticularCheck(session, step, branch)) || !(await alreadyHolds(session, step))) return;

  const routes = session.recipe.smoke?.routes ?? [];
  const paths = routes.length > 0 ? (await trackedFiles(session)).join("\0") : "";
  if (routes.some(({ path }) => !paths.includes(path.split(/[/?#]/).find(Boolean) ?? ""))) return;
  for (const text of routes.flatMap(({ visibleText }) => visibleText)) {
    const inSource = ["--no-literal-pathspecs", "grep", "-qiF", "-e", text, "--", ":(exclude,glob)**/.harness/**"];
    if (!(await askGit(session, inSource)).ok) return;
  }
  session.emit({ type: "notice", kind: "warning", message: WARNING });
}
