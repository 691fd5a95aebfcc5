import type { Page } from "playwright-core";
import type { JourneyStep } from "../recipe/schema/journey.ts";
import { containsPhrase, visibleText } from "./page-text.ts";
import { locate } from "./target.ts";

export type Expectation = Extract<JourneyStep, { see: string } | { notSee: string } | { url: string }>;

export function isExpectation(step: JourneyStep): step is Expectation {
  return "see" in step || "notSee" in step || "url" in step;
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
  const wanted = "see" in step;
  const name = wanted ? step.see : step.notSee;
  if (wanted && (step.value !== undefined || step.enabled !== undefined)) {
    const target = locate(page, step.value === undefined ? "control" : "field", name, step);
    if (!(await target.isVisible())) return "there is no such element";
    const enabled = await target.isEnabled();
    if (step.enabled === !enabled) return `it is ${enabled ? "enabled" : "disabled"}`;
    const value = step.value === undefined ? undefined : await target.inputValue();
    return value === step.value ? undefined : `the field holds "${value}"`;
  }
  const text = await page.evaluate(visibleText, undefined);
  const isElement = step.role ?? step.by;
  const shown = isElement ? await locate(page, "control", name, step).isVisible() : containsPhrase(text, name, !wanted);
  if (shown === wanted) return undefined;
  return wanted ? `the page shows "${text.replace(/\s+/g, " ").trim()}"` : "it is on the page";
}
