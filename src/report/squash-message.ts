import { plain } from "../core/plain.ts";
import type { Step } from "../core/step.ts";
import { count, listSome } from "../core/text.ts";
import type { CommitText } from "../git/commits.ts";
import { inert } from "../git/inert.ts";
import type { Stretch } from "../git/squash.ts";
import { editsHeldBy } from "../governance/gates/held-edits.ts";
import { ON_LOCAL_EVM } from "../recipe/networks.ts";
import { gistOf } from "./brief.ts";
import type { PersonsAct } from "./decisions.ts";

export interface MessageFacts {
  /** Absent if the recipe no longer has the step. */
  step?: Step;
  /** Stands in for a title where the brief has no heading. */
  feature: string;
  /** A plan's task with no verify command, which no evaluator judged. */
  isUnverified: boolean;
  /** The step has had a commit already. */
  isRework: boolean;
  acts: readonly PersonsAct[];
  redact(text: string): string;
}

const WIDTH = 72;

/** The message of a squashed commit. Quoted lines have a prefix, so that none can pass for a trailer or a revert. */
export function squashMessage({ commits, pass }: Stretch, facts: MessageFacts): CommitText {
  const { step, isRework, acts, redact } = facts;
  const safe = (text: string, most: number): string => inert(redact(plain(text)), most);
  const { Run, Base, Recipe, Step, Brief, Checks, Network } = pass.trailers;
  const gist = step && gistOf(redact(step.brief), 600);
  const attempts = commits.filter(({ trailers }) => trailers.Verdict && trailers.Kind !== "recheck").length;
  const accepted = [...new Set(editsHeldBy(pass).map(({ what }) => what))];
  const notes = [
    ...acts.filter(({ commit }) => commits.includes(commit)).map(({ sentence }) => sentence),
    ...(accepted.length > 0 ? [`Passed with changed checks: ${listSome(accepted, 10)}`] : []),
    ...(Network === "evm" ? [`Checked ${ON_LOCAL_EVM}`] : []),
    ...(facts.isUnverified ? ["Unverified: it has no check of its own"] : []),
  ];
  const tries = attempts > 1 ? ` after ${count(attempts, "attempt")}` : "";
  const paragraphs = [
    gist && wrap(safe(gist, 700), "> ", "> "),
    wrap(safe(`Built from ${Step}. It passed the checks of ${Recipe}${tries}.`, 600), "", ""),
    notes.map((note) => wrap(safe(note, 600), "- ", "  ")).join("\n"),
  ];
  const title = subjectOf(facts, gist) ?? Step ?? facts.feature;
  return {
    subject: safe(isRework ? `Rework: ${title}` : title, step?.commitSubject ? 200 : WIDTH),
    body: paragraphs.filter(Boolean).join("\n\n"),
    trailers: { Run, Base, Recipe, Step, Brief, Checks, Network, Verdict: "passed" },
  };
}

/** A brief with no heading has its file's name for a title, and its first sentence says more than that. */
function subjectOf({ step, feature }: MessageFacts, gist = ""): string | undefined {
  if (!step || step.commitSubject) return step?.commitSubject;
  if (/^#{1,2}[ \t]+\S/m.test(step.brief.slice(0, 2000))) return step.title;
  return /^.*?(?=[.!?](\s|$)|$)/.exec(gist)?.[0] || feature;
}

function wrap(text: string, first: string, others: string): string {
  const lines = text.match(new RegExp(`\\S(?:.{0,${WIDTH - first.length - 1}}(?= |$)|\\S*)`, "g")) ?? [];
  return lines.map((line, at) => (at === 0 ? first : others) + line).join("\n");
}
