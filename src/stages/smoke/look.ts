import type { Page } from "playwright-core";
import { containsPhrase, visibleText } from "../../browser/page-text.ts";
import { FaultError } from "../../core/errors.ts";
import type { Route, Smoke } from "../../recipe/types.ts";

/** What a page shows at one moment, measured against the smoke file. */
export interface Look {
  text: string;
  /** Why it does not count as rendered. */
  unrendered?: string;
  missingText: string[];
  missingSelectors: string[];
  /** Nothing on the page could ever change it. */
  inert: boolean;
}

const FRAME = "nav,[role=navigation],footer,[role=contentinfo],header:has(nav),nextjs-portal";
const FRAME_AND_CONTROLS = `${FRAME},header,[role=banner],aside,a,button`;
const PLACEHOLDER = /^\W*(loading|please wait|one moment)(( \S+){0,2}|.{0,60}(…|\.\.\.))\W*$/i;
/** In any language. Real content may look like this too, so it counts only where a page has nothing else. */
const TRAILING_OFF = /^\W*loading .{0,60}$|^.{1,60}(…|\.\.\.)$/i;

export async function look(page: Page, route: Route, smoke: Smoke): Promise<Look> {
  const [text, facts, found] = await Promise.all([
    page.evaluate(visibleText, undefined),
    page.evaluate(documentFacts),
    Promise.all(route.selectors.map((selector) => matches(page, selector, smoke))),
  ]);
  const lines = linesOf(text);
  const isData = facts.type === "text/plain" ? lines.length > 0 : !facts.type.includes("html") || isJson(lines);
  const exempt = isData || smoke.minBodyTextLength === 0;
  return {
    text,
    unrendered: exempt ? undefined : await whyUnrendered(page, lines, facts.hasMedia, smoke.minBodyTextLength),
    missingText: route.visibleText.filter((phrase) => !containsPhrase(text, phrase)),
    missingSelectors: route.selectors.filter((_selector, index) => !found[index]),
    inert: facts.inert,
  };
}

/** Runs in the page. */
function documentFacts(): { type: string; hasMedia: boolean; inert: boolean } {
  const live = "script,iframe,object,embed,[onload],[onerror],meta[http-equiv=refresh i]";
  return {
    type: document.contentType,
    hasMedia: document.querySelector("canvas,video,iframe,main :is(img,svg,input)") !== null,
    inert: document.readyState === "complete" && !document.querySelector(live) && !document.getAnimations().length,
  };
}

async function whyUnrendered(
  page: Page,
  lines: string[],
  hasMedia: boolean,
  least: number,
): Promise<string | undefined> {
  const { length } = lines.join("\n");
  if (length === 0) return "is blank";
  if (length < least) return `shows only ${length} characters of text, and minBodyTextLength is ${least}`;
  if (lines.some((line) => PLACEHOLDER.test(line) || TRAILING_OFF.test(line))) {
    const content = linesOf(await page.evaluate(visibleText, FRAME_AND_CONTROLS));
    const real = content.filter((line) => !PLACEHOLDER.test(line));
    const isAlone = !hasMedia && content.length === 1 && TRAILING_OFF.test(content.join(""));
    if (isAlone || (real.length < content.length && real.join("\n").length < least)) {
      return "never got past its loading message";
    }
  }
  const onlyFrame = !hasMedia && linesOf(await page.evaluate(visibleText, FRAME)).length === 0;
  return onlyFrame ? "shows nothing but its navigation" : undefined;
}

export function linesOf(text: string): string[] {
  const lines = text.replaceAll("\u200b", "").split("\n");
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** Some APIs send JSON as `text/html`. */
function isJson(lines: string[]): boolean {
  try {
    return typeof JSON.parse(lines.join("")) === "object";
  } catch {
    return false;
  }
}

/** An element in `<head>` is never visible, so being there is enough. */
async function matches(page: Page, selector: string, smoke: Smoke): Promise<boolean> {
  const all = page.locator(selector);
  const shown = all.filter({ visible: true }).or(all.and(page.locator("head *")));
  const total = await shown.count().catch((error: Error) => {
    if (!/while parsing|not a valid|Unknown engine|Unexpected token/.test(error.message)) throw error;
    const cause = `${JSON.stringify(selector)} is not a valid selector.`;
    throw new FaultError({ cause, remedy: `Correct it in ${smoke.path} and commit, then run again.` });
  });
  return total > 0;
}
