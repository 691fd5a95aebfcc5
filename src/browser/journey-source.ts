import type { Page } from "playwright-core";
import { isSwitch, type JourneyStep } from "../recipe/schema/journey.ts";
import { ascends, type Expectation, isAt, isExpectation, needsSettledPage } from "./expectation.ts";
import { findPhrase, visibleText } from "./page-text.ts";
import { NOTE_TEXTS, notedTexts } from "./passing-text.ts";
import { requestsOf } from "./requests.ts";
import { type Action, isNavigation, locate, locateAll, perform } from "./target.ts";
import { idle } from "./traffic.ts";

/** Declarations that the lines of `journeySource` rely on. They are the runner's own functions, as JavaScript. */
export const STEP_HELPERS = [
  ...Object.entries({ visibleText, findPhrase, ascends, isAt, idle, requestsOf, notedTexts }).map(
    ([name, helper]) => `const ${name} = ${helper};`,
  ),
  `const NOTE_TEXTS = ${JSON.stringify(NOTE_TEXTS)};`,
].join("\n");

/** A journey as statements of a `@playwright/test` test that has `page`, `expect` and a `baseURL`. */
export function journeySource(steps: readonly JourneyStep[]): string[] {
  const notesTexts = steps.some((step) => "saw" in step);
  const lines = [
    "const requests = requestsOf(page);",
    ...(notesTexts ? ["await page.addInitScript(NOTE_TEXTS);"] : []),
  ];
  let isHolding = false;
  for (const [index, step] of steps.entries()) {
    if (step.as) lines.push(`// As ${step.as}:`);
    if ("mirror" in step || isSwitch(step)) continue;
    if (isExpectation(step)) {
      lines.push(...(needsSettledPage(step) ? [SETTLE] : []), ...expectationSource(step));
      continue;
    }
    const holds = "hold" in step && step.hold === true;
    if (isHolding && (!holds || isNavigation(step))) lines.push("await requests.release();");
    isHolding = holds;
    if ("release" in step) continue;
    if (index > 0 && isNavigation(step)) lines.push(SETTLE);
    if (holds) lines.push("await requests.hold();");
    if (notesTexts) lines.push("await page.evaluate(notedTexts, true);");
    lines.push(...actionSource(step));
  }
  return lines;
}

const SETTLE = "await requests.settled();";
const TEXT = "await page.evaluate(visibleText)";
const eventually = (check: string): string => `await expect(async () => ${check}).toPass({ timeout: 30_000 });`;

function actionSource(step: Action): string[] {
  const call = `await ${sourceOf((page) => perform(page, step))};`;
  if ("goto" in step || "reload" in step) return [call, "await page.evaluate(idle);"];
  if ("dialog" in step && step.dialog) return [`page.once("dialog", (dialog) => dialog.${step.dialog}());`, call];
  return [call];
}

function expectationSource(step: Expectation): string[] {
  if ("url" in step) return [`await expect(page).toHaveURL((url) => isAt(url.href, ${literal(step.url)}));`];
  if ("saw" in step) {
    const texts = `[${TEXT}, ...(await page.evaluate(notedTexts, false))]`;
    return [eventually(`expect(${texts}.some((text) => findPhrase(text, ${literal(step.saw)}).length)).toBe(true)`)];
  }
  if ("order" in step) {
    const places = `${JSON.stringify(step.order)}.map((phrase) => findPhrase(text, phrase, true))`;
    return [eventually(`{ const text = ${TEXT}; expect(ascends(${places})).toBe(true); }`)];
  }
  const wanted = "see" in step;
  const name = wanted ? step.see : step.notSee;
  const expectTarget = (kind: "control" | "field"): string =>
    `await expect(${sourceOf((page) => locate(page, kind, name, step))})`;
  if (wanted && (step.value !== undefined || step.enabled !== undefined)) {
    const target = expectTarget(step.value === undefined ? "control" : "field");
    return [
      ...(step.enabled === undefined ? [] : [`${target}.${step.enabled ? "toBeEnabled" : "toBeDisabled"}();`]),
      ...(step.value === undefined ? [] : [`${target}.toHaveValue(${literal(step.value)});`]),
    ];
  }
  const count = wanted ? step.count : 0;
  if (step.role ?? step.by) {
    if (!wanted || count === undefined)
      return [`${expectTarget("control")}.${wanted ? "toBeVisible" : "toBeHidden"}();`];
    const all = sourceOf((page) => locateAll(page, "control", name, step).filter({ visible: true }));
    return [`await expect(${all}).toHaveCount(${count});`];
  }
  if (count === undefined) return [eventually(`expect(findPhrase(${TEXT}, ${literal(name)})).not.toHaveLength(0)`)];
  return [eventually(`expect(findPhrase(${TEXT}, ${literal(name)}, true)).toHaveLength(${count})`)];
}

const SOURCE = Symbol("source");

/** Runs `use` on a stand-in for a page that only writes down what is called on it. */
function sourceOf(use: (page: Page) => unknown): string {
  const recorder = (source: string): unknown =>
    new Proxy(() => {}, {
      get: (_target, key) => (key === SOURCE ? source : recorder(`${source}.${String(key)}`)),
      apply(_target, _this, args) {
        const given = args.filter((arg) => arg !== undefined);
        return recorder(`${source}(${given.map(literal).join(", ")})`);
      },
    });
  return literal(use(recorder("page") as Page));
}

function literal(value: unknown): string {
  if (typeof value === "function") return Reflect.get(value, SOURCE);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => `${key}: ${literal(field)}`);
  return `{ ${fields.join(", ")} }`;
}
