import type { Commit } from "../git/commits.ts";
import { decisionsIn } from "../governance/gates/decisions.ts";
import type { History } from "../governance/history.ts";

/** What a person did during a run, in a sentence that is not yet safe for any format. */
export interface PersonsAct {
  commit: Commit;
  sentence: string;
}

/** The decisions and the user's own commits on a run branch, oldest first, each under its author's name. */
export function actsOfPeople(history: History): PersonsAct[] {
  const { commits } = history;
  const decisions = new Map(decisionsIn(history).map((each) => [commits.at(-1 - each.since.length), each]));
  return commits.flatMap((commit) => {
    const { author, subject, merged, message } = commit;
    const decision = decisions.get(commit);
    if (!decision) {
      // A reverted checkpoint has lost its trailers, but is still no commit of the user's.
      const isOwn = /^Harness-Run: /m.test(message) || subject === "harness: merge your commits";
      return isOwn ? [] : { commit, sentence: `${author} ${merged ? "merged" : "committed"}: ${subject}` };
    }
    const { kind, title, choice, text } = decision;
    const said = choice ?? text;
    const act = { approve: `approved "${title}"`, revise: "asked for a change", reject: `rejected "${title}"` }[kind];
    return { commit, sentence: `${author} ${act}${said ? `: ${said}` : ""}` };
  });
}
