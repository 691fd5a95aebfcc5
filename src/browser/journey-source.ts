import type { Page } from "playwright-core";
import type { JourneyStep } from "../recipe/schema/journey.ts";
import { isAt, isExpectation } from "./expectation.ts";
import { containsPhrase, visibleText } from "./page-text.ts";
import { locate, perform } from "./target.ts";
import { idle } from "./traffic.ts";

/** Declarations that the lines of `stepSource` rely on. They are the runner's own functions, as JavaScript. */
export const STEP_HELPERS = Object.entries({ visibleText, containsPhrase, isAt, idle })
  .map(([name, helper]) => `const ${name} = ${helper};`)
  .join("\n");

/** A step as statements of a `@playwright/test` test that has `page`, `expect` and a `baseURL`. */
export function stepSource(step: Exclude<JourneyStep, { mirror: unknown }>): string[] {
  if (!isExpectation(step)) {
    const call = `await ${sourceOf((page) => perform(page, step))};`;
    if ("goto" in step) return [call, "await page.evaluate(idle);"];
    if ("dialog" in step && step.dialog) return [`page.once("dialog", (dialog) => dialog.${step.dialog}());`, call];
    return [call];
  }
  if ("url" in step) return [`await expect(page).toHaveURL((url) => isAt(url.href, ${literal(step.url)}));`];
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
  if (step.role ?? step.by) return [`${expectTarget("control")}.${wanted ? "toBeVisible" : "toBeHidden"}();`];
  const shown = `containsPhrase(await page.evaluate(visibleText), ${literal(name)}${wanted ? "" : ", true"})`;
  return [`await expect(async () => expect(${shown}).toBe(${wanted})).toPass({ timeout: 30_000 });`];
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
