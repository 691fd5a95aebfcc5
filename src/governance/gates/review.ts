import { existsSync } from "node:fs";
import { closingWords } from "../../core/closing-words.ts";
import type { HarnessEvent } from "../../core/events.ts";
import type { Review } from "../../core/gate.ts";
import type { Session } from "../../core/session.ts";
import type { Commit } from "../../git/commits.ts";
import { journalOf, readJournal } from "../../state/journal.ts";
import { type History, workCommit } from "../history.ts";
import { isReviewGate } from "./decisions.ts";

const MOST_SCREENSHOTS = 8;

/** The commits since a person last approved the work. Answering a question is no look at it. */
export function unreviewed({ commits }: History): Commit[] {
  const isLook = ({ trailers }: Commit): boolean =>
    trailers.Decision === "approve" && isReviewGate(trailers.Gate ?? "");
  return commits.slice(commits.findLastIndex(isLook) + 1);
}

/** The pages that the changed paths name, or else all, and then what the evaluator saw of the new assertions. */
function screenshotsOf(
  events: readonly HarnessEvent[],
  attempts: Set<number>,
  changed: string[],
): Review["screenshots"] {
  const [routes, assertions] = [new Map<string, string>(), new Map<string, string>()];
  let isWanted = false;
  for (const event of events) {
    if (event.type === "attempt.started") isWanted = attempts.has(event.attempt);
    if (!isWanted) continue;
    if (event.type === "route.checked" && event.screenshot) routes.set(event.path, event.screenshot);
    if (event.type === "assertion.graded" && event.screenshots[0])
      assertions.set(event.assertion, event.screenshots[0]);
  }
  const names = new Set(changed.flatMap((path) => path.split(/[/.]/)).filter(Boolean));
  const named = [...routes].filter(([path]) => path.split(/[/?#]/).some((segment) => names.has(segment)));
  return [...(named.length > 0 ? named : routes), ...assertions]
    .filter(([, path]) => existsSync(path))
    .slice(0, MOST_SCREENSHOTS)
    .map(([of, path]) => ({ of, path }));
}

/** What a person needs in order to judge the work since they last looked, if there is any. */
export async function reviewOf({ recipe, runStateDir }: Session, history: History): Promise<Review | undefined> {
  const attempts = unreviewed(history).filter(({ trailers }) => trailers.Step);
  const from = attempts[0]?.parent;
  if (!from) return undefined;
  const commit = workCommit(history).slice(0, 12);
  const events = await readJournal(journalOf(runStateDir));
  const changed = await history.changedBy({ sha: commit, parent: from });
  const passes = attempts.filter(({ trailers }) => trailers.Verdict === "passed");
  const numbers = new Set(passes.map(({ trailers }) => Number(trailers.Attempt)));
  return {
    diff: `git diff ${from.slice(0, 12)} ${commit} -- ":(top)" ":(exclude).harness"`,
    open: recipe.server && `hedera-harness open ${commit}`,
    screenshots: screenshotsOf(
      events,
      numbers,
      changed.filter((path) => !path.startsWith(".harness/")),
    ),
    lastWords: closingWords(events),
  };
}
