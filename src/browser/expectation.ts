import type { Page } from "playwright-core";
import type { JourneyStep, MirrorStep } from "../recipe/schema/journey.ts";
import { containsPhrase, findPhrase, visibleText } from "./page-text.ts";
import { notedTexts } from "./passing-text.ts";
import { locate, locateAll } from "./target.ts";

export type Expectation = Extract<
  JourneyStep,
  { see: string } | { saw: string } | { notSee: string } | { order: string[] } | { url: string }
>;

export function isExpectation(step: JourneyStep): step is Expectation {
  return ["see", "saw", "notSee", "order", "url"].some((verb) => verb in step);
}

/** An expectation of the page or of the chain. */
export type Evidence = Expectation | MirrorStep;

export function isEvidence(step: JourneyStep): step is Evidence {
  return isExpectation(step) || "mirror" in step;
}

/** Whether a page that has yet to react to the last action might meet it, and then stop meeting it. */
export function needsSettledPage(step: Expectation): boolean {
  return "notSee" in step || "order" in step || ("see" in step && step.count !== undefined);
}

/** Whether one place can be taken from each list so that they ascend. Its source is written into exported tests. */
export function ascends(places: number[][]): boolean {
  return places.reduce((last, some) => some.find((place) => place > last) ?? Infinity, -1) < Infinity;
}

/**
 * Whether an address is at `path`. A final slash makes no difference, and a query or fragment counts only if `path` has
 * one. It is self-contained, because its source is written into exported tests.
 */
export function isAt(address: string, path: string): boolean {
  const actual = new URL(address);
  const wanted = new URL(path, actual.origin);
  const route = (url: URL): string => url.origin + url.pathname.replace(/\/$/, "");
  return (
    route(actual) === route(wanted) &&
    [...wanted.searchParams].every(([key, value]) => actual.searchParams.getAll(key).includes(value)) &&
    (!wanted.hash || wanted.hash === actual.hash)
  );
}

/** Looks once. Says what is there instead, or nothing if the expectation holds. */
export async function unmet(page: Page, step: Expectation): Promise<string | undefined> {
  if ("url" in step) return isAt(page.url(), step.url) ? undefined : `the page is at ${page.url()}`;
  if ("see" in step && (step.value !== undefined || step.enabled !== undefined)) {
    const target = locate(page, step.value === undefined ? "control" : "field", step.see, step);
    if (!(await target.isVisible())) return "there is no such element";
    const enabled = await target.isEnabled();
    if (step.enabled === !enabled) return `it is ${enabled ? "enabled" : "disabled"}`;
    const value = step.value === undefined ? undefined : await target.inputValue();
    return value === step.value ? undefined : `the field holds "${value}"`;
  }
  const text = await page.evaluate(visibleText, undefined);
  if ("saw" in step) {
    const texts = [text, ...(await page.evaluate(notedTexts, false))];
    return texts.some((each) => containsPhrase(each, step.saw)) ? undefined : "it never appeared after the last action";
  }
  // A quotation is short, and a header would fill it.
  const content = async (): Promise<string> => (await page.evaluate(visibleText, FRAME)).trim() || text;
  if ("order" in step || !(step.role ?? step.by)) return unmetIn(text, step) && unmetIn(text, step, await content());
  if ("notSee" in step) return (await locate(page, "control", step.notSee, step).isVisible()) ? PRESENT : undefined;
  if (step.count === undefined)
    return (await locate(page, "control", step.see, step).isVisible()) ? undefined : showing(await content());
  return miscount(await locateAll(page, "control", step.see, step).filter({ visible: true }).count(), step.count);
}

/** The same for what can be told from a page's text alone. */
export function unmetIn(
  text: string,
  step: Exclude<Expectation, { url: string } | { saw: string }>,
  quoted = text,
): string | undefined {
  if ("notSee" in step) return containsPhrase(text, step.notSee, true) ? PRESENT : undefined;
  if ("see" in step) {
    if (step.count !== undefined) return miscount(findPhrase(text, step.see, true).length, step.count);
    return containsPhrase(text, step.see) ? undefined : showing(quoted);
  }
  const found = step.order.map((phrase) => ({ phrase, places: findPhrase(text, phrase, true) }));
  if (ascends(found.map(({ places }) => places))) return undefined;
  const missing = found.find(({ places }) => places.length === 0);
  if (missing) return `"${missing.phrase}" is not there; ${showing(quoted)}`;
  found.sort((a, b) => Math.min(...a.places) - Math.min(...b.places));
  return `the order is ${found.map(({ phrase }) => `"${phrase}"`).join(", ")}`;
}

const FRAME = "nav,footer,header:has(nav),.navbar";
const PRESENT = "it is on the page";
const showing = (text: string): string => `the page shows "${text.replace(/\s+/g, " ").trim()}"`;
const miscount = (found: number, wanted: number): string | undefined =>
  found === wanted ? undefined : `the page has ${found}`;
