import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import { alreadyHolds } from "../stages/assert/checks.ts";
import { askGit, trackedFiles } from "../stages/assert/project-files.ts";

/** Warns when no check could tell the step's feature from its absence. */
export async function warnOfWeakChecks(session: Session, step: Step): Promise<void> {
  const { recipe } = session;
  const routes = recipe.smoke?.routes ?? [];
  const particular =
    (recipe.evaluator && step.contract) ||
    recipe.chain ||
    step.commands?.length ||
    step.commitSubject ||
    recipe.commands.some(({ expectOutput }) => expectOutput) ||
    routes.some(({ steps, selectors }) => steps.length + selectors.length > 0);
  if (particular || !(await alreadyHolds(session, step))) return;

  const paths = routes.length > 0 ? (await trackedFiles(session)).join("\0") : "";
  if (routes.some(({ path }) => !paths.includes(path.split(/[/?#]/).find(Boolean) ?? ""))) return;
  for (const text of routes.flatMap(({ visibleText }) => visibleText)) {
    const inSource = ["--no-literal-pathspecs", "grep", "-qiF", "-e", text, "--", ":(exclude,glob)**/.harness/**"];
    if (!(await askGit(session, inSource)).ok) return;
  }
  const message =
    "The static assertions already hold, and no other check tells this feature from its absence: any change that " +
    "keeps the project healthy will pass. Add a required file, a text assertion, a route or a contract " +
    "(hedera-harness draft proposes some).";
  session.emit({ type: "notice", kind: "warning", message });
}
