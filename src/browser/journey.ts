import type { Page } from "playwright-core";
import type { ChainAccess } from "../core/chain-access.ts";
import type { Session } from "../core/session.ts";
import { listSome, oneLine } from "../core/text.ts";
import { SIGNER } from "../recipe/schema/chain.ts";
import { isSwitch, type JourneyStep, type MirrorStep } from "../recipe/schema/journey.ts";
import type { ActorPages } from "./actor-pages.ts";
import { fillPlaceholders, fundActors, NO_CHAIN, needsChain } from "./actors.ts";
import { quote, saveScreenshot, startTrace, type Trace } from "./evidence.ts";
import { isExpectation } from "./expectation.ts";
import { NOTE_TEXTS } from "./passing-text.ts";
import { describeRequests, requestsOf } from "./requests.ts";
import { arrive, leave, type StepOptions, stepTaker, type TakeStep } from "./step-taker.ts";
import { isNavigation } from "./target.ts";

/** What was expected comes first in it, and what was found must not be cut off. */
const MOST_SUMMARY_LENGTH = 800;

export interface JourneyOptions extends StepOptions {
  /** For actors, and for `mirror` steps, which look at transactions made since the journey began. */
  chain?: ChainAccess;
  /** A page to open before the first step, as that step's actor. */
  from?: string;
  /** Hears how long each step took that did not load a page. */
  took?(ms: number): void;
  /** Where a failure's `.png` and `.trace.zip` go, as a path without the extension. Without it neither is made. */
  evidence?: string;
}

export interface JourneyFailure {
  /** Counts from 0. It is -1 if the `from` page did not open. */
  index: number;
  /** `step 2 (click "Look up") failed: …` */
  message: string;
  screenshot?: string;
  trace?: string;
}

/** What a journey keeps for each actor's page. */
interface Followed {
  take: TakeStep;
  trace?: Trace;
  /** How many of its requests had failed before its last action. */
  failedBefore: number;
}

/** `fill "Port" with "Brest"`. */
export function describeStep(step: JourneyStep): string {
  const words = Object.entries(step).filter(([, value]) => value !== undefined);
  return oneLine(words.map(([key, value]) => `${key} ${JSON.stringify(value)}`).join(" "), 160);
}

/** Takes the steps in order and stops at the first that fails. A dead browser or mirror node is thrown as a fault. */
export async function runJourney(
  pages: ActorPages,
  steps: readonly JourneyStep[],
  options: JourneyOptions,
): Promise<JourneyFailure | undefined> {
  const { session, chain, evidence } = options;
  await fundActors(chain, steps);
  const startedAt = Date.now();
  const followed = new Map<string, Followed>();

  async function follow(): Promise<Followed> {
    const { actor, page } = pages.current;
    const known = followed.get(actor);
    if (known) return known;
    const trace = evidence ? await startTrace(session, page.context()) : undefined;
    if (steps.some((step) => "saw" in step)) await page.addInitScript(NOTE_TEXTS);
    const fresh = { take: stepTaker(page, options), trace, failedBefore: 0 };
    followed.set(actor, fresh);
    return fresh;
  }

  async function switchActor(step: JourneyStep): Promise<string | undefined> {
    if (!step.as || step.as === pages.current.actor) return undefined;
    const address = await leave(pages.current.page);
    await pages.switchTo(step.as);
    const { take } = await follow();
    return address && !("goto" in step) ? arrive(pages.current.page, address, take) : undefined;
  }

  async function take(step: JourneyStep): Promise<string | undefined> {
    if (!chain && needsChain([step])) return NO_CHAIN;
    const unopened = await switchActor(step);
    const own = await follow();
    if (unopened || isSwitch(step)) return unopened;
    const { actor, page } = pages.current;
    if ("mirror" in step) return chain && checkMirror(session, chain, step, { actor, since: startedAt });
    const [began, failedSoFar] = [Date.now(), requestsOf(page).failed.length];
    const problem = await own.take(step);
    if (problem !== undefined) return problem;
    if (!isNavigation(step)) options.took?.(Date.now() - began);
    if (!isExpectation(step) && !("release" in step)) own.failedBefore = failedSoFar;
    return undefined;
  }

  const opening = options.from ? [[-1, { goto: options.from, as: steps[0]?.as }] as const] : [];
  for (const [index, step] of [...opening, ...steps.entries()]) {
    const problem = await take(fillPlaceholders(step, chain?.actors() ?? []));
    if (problem === undefined) continue;
    const { actor, page } = pages.current;
    const { trace, failedBefore } = await follow();
    const who = step.as || actor === SIGNER ? "" : `, as ${actor}`;
    const message = `step ${index + 1} (${describeStep(step)}${who}) ${explain(page, failedBefore, problem, options)}`;
    const screenshot = evidence && (await saveScreenshot(session, page, `${evidence}.png`));
    // The cause may lie in what another actor did.
    for (const [name, other] of followed) if (name !== actor) await other.trace?.save(`${evidence}.${name}.trace.zip`);
    return { index, message, screenshot, trace: await trace?.save(`${evidence}.trace.zip`) };
  }
  for (const { trace } of followed.values()) await trace?.discard();
  return undefined;
}

/** Says why a `mirror` step does not hold, if it does not. It is about `actor` unless it names another. */
export async function checkMirror(
  session: Session,
  chain: ChainAccess,
  { mirror }: MirrorStep,
  { actor, since }: { actor: string; since: number },
): Promise<string | undefined> {
  const { holds, summary, links } = await chain.verify({ ...mirror, as: mirror.as ?? actor }, since);
  if (holds) session.emit({ type: "chain.activity", message: summary, links });
  return holds ? undefined : quote(session, summary, MOST_SUMMARY_LENGTH);
}

/** `failed after POST /api/notes answered 500: …` */
function explain(page: Page, failedBefore: number, problem: string, { session, app }: JourneyOptions): string {
  const requests = requestsOf(page);
  // What failed since the last action is the likeliest cause, but a page can also be broken from its first request.
  const earlier = requests.failed.length > failedBefore ? [] : requests.failed;
  const isOwn = ({ request }: (typeof earlier)[number]): boolean => request.url().startsWith(`${app.url}/`);
  const unanswered = requests.pending().map((request) => ({ request, outcome: "was not answered" }));
  const named = (some: typeof earlier): string => quote(session, listSome(describeRequests(some, app.url), 3));
  const causes = named([...requests.failed.slice(failedBefore), ...earlier.filter(isOwn), ...unanswered]);
  // A wallet app calls other servers as it loads, whatever the journey is about.
  const aside = named(earlier.filter((each) => !isOwn(each)));
  return `failed${causes && ` after ${causes}`}: ${problem}${aside && ` (earlier, ${aside})`}`;
}
