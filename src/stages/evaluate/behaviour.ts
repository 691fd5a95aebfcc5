import { containsPhrase } from "../../browser/page-text.ts";
import { isNavigation } from "../../browser/target.ts";
import { isGoto, type TrailEntry } from "../../proofs/trail.ts";
import { flag } from "../../recipe/schema/fields.ts";
import type { Assertion } from "../../recipe/types.ts";

/** What must be done before an assertion can pass. A reload must follow an action. */
export type Need = "action" | "reload";

const VERBS = "click|press|tap|type|enter|fill|select|choose|pick|submit|toggle|drag|upload|hover|look up|follow";
const DOING =
  "clicking|pressing|tapping|typing|entering|filling|selecting|choosing|submitting|toggling|dragging|uploading|hovering|" +
  "looking up|searching|sorting|filtering|adding|saving|editing|deleting|removing";
const DONE = "clicked|pressed|submitted|toggled|added|saved|edited|deleted|removed|sorted|filtered";
const CLAUSE = String.raw`(?:^|[.;:,]\s+|\b(?:and|then|when|after|on|by)\s+)[-*\d.) ]*`;
const TELLS_TO_ACT = new RegExp(`${CLAUSE}(?:${VERBS}|add|save|delete|remove)\\s`, "im");
const CLAIMS_BEHAVIOUR = new RegExp(
  [
    `${CLAUSE}(?:${DOING})\\s`,
    `\\bcan be (?:${DONE})\\b`,
    String.raw`\b(?:when|after|once)\b[^.,]{0,40}\b(?:clicked|pressed|submitted|clicks|presses|submits|types|enters)\b`,
    String.raw`\b(?:users?|you) can (?:${VERBS}|add|save|edit|delete|remove|search|sort|filter)\b`,
    String.raw`\bloading (?:state|indicator|message)|\bwhile\b[^.]{0,60}\b(?:load(?:s|ing)|pending|in flight)\b`,
  ].join("|"),
  "im",
);
const CLAIMS_RELOAD =
  /\b(?:survives?|after|across) (?:a |an |the )?(?:page |full |browser )?(?:reload|refresh(?= *[.,]|$))/im;

/** The contract's `needsAction` decides. Without it, only plain English wordings are recognised. */
export function needOf(assertion: Assertion): Need | undefined {
  const { statement, howToVerify = "", source, walletRequired, executableWithTestSigner } = assertion;
  const stated = flag.safeParse(source.needsAction).data;
  // The wallet rules say what these need: no transaction at all, or one on the ledger.
  if (stated === false || (!stated && (walletRequired || executableWithTestSigner))) return undefined;
  if (CLAIMS_RELOAD.test(statement)) return "reload";
  return stated || CLAIMS_BEHAVIOUR.test(statement) || TELLS_TO_ACT.test(howToVerify) ? "action" : undefined;
}

/** What an assertion needs and the evaluator has not done on the way to its last expectation. */
export function unmetNeed(assertion: Assertion, trail: readonly TrailEntry[]): Need | undefined {
  const need = needOf(assertion);
  const entries = entriesFor(assertion.id, trail);
  if (need === "action" && sawPageChange(entries)) return undefined;
  const acted = entries.findIndex(isAction);
  const isLoad = (entry: TrailEntry): boolean => isGoto(entry) || (entry.kind === "action" && "reload" in entry.step);
  return acted < 0 || (need === "reload" && !entries.slice(acted + 1).some(isLoad)) ? need : undefined;
}

function isAction(entry: TrailEntry): boolean {
  if (entry.kind !== "action") return entry.kind === "gap" || entry.kind === "request";
  return !isNavigation(entry.step) || ("hold" in entry.step && entry.step.hold === true);
}

/** A state that passes as the page loads needs no other action. Text that simply stays there is no such state. */
function sawPageChange(entries: readonly TrailEntry[]): boolean {
  const loaded = entries.flatMap((entry) => (entry.kind === "action" && entry.shown) || []).join("\n");
  const steps = entries.flatMap((entry) => (entry.kind === "expectation" ? entry.step : []));
  const texts = steps.flatMap((step) => ("saw" in step ? step.saw : "see" in step ? step.see : []));
  return steps.some((step) => "saw" in step) && texts.some((text) => !containsPhrase(loaded, text));
}

/** From the page that was open when the evaluator turned to it. Assertions checked in one go share what came before. */
function entriesFor(id: string, trail: readonly TrailEntry[]): TrailEntry[] {
  const isOwn = (entry: TrailEntry): boolean => entry.kind === "expectation" && entry.assertion === id;
  const end = trail.findLastIndex(isOwn) + 1 || trail.length;
  const before = trail.slice(0, trail.some(isOwn) ? trail.findIndex(isOwn) : end);
  const moved = before.findLastIndex((entry) => !("assertion" in entry));
  const turned = before.findLastIndex((entry, at) => at < moved && "assertion" in entry && entry.assertion !== id) + 1;
  const opened = before.findLastIndex((entry, at) => at <= turned && isGoto(entry));
  return trail.slice(Math.max(opened, 0), end);
}
