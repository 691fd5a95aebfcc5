import type { Locator, Page } from "playwright-core";
import type { JourneyStep } from "../recipe/schema/journey.ts";
import type { Expectation } from "./expectation.ts";

type Role = Parameters<Page["getByRole"]>[0];
type Search = (scope: Page | Locator) => Locator;
type Which = { role?: string; nth?: number; by?: "selector" };

export type Action = Exclude<JourneyStep, Expectation | { release: true } | { mirror: unknown } | { as: string }>;

export function isNavigation(step: JourneyStep): boolean {
  return "goto" in step || "back" in step || "reload" in step;
}

const CONTROLS: Role[] = ["button", "link", "tab", "menuitem", "option", "checkbox", "radio", "switch"];
const FIELDS: Role[] = ["textbox", "searchbox", "combobox", "spinbutton", "checkbox", "radio", "switch"];

/** Where to look for a name, best first: a whole name before a part of one, and a control before plain text. */
function searches(kind: "control" | "field", name: string): Search[] {
  const named =
    (exact: boolean): Search =>
    (scope) =>
      (kind === "field" ? FIELDS : CONTROLS).reduce(
        (found, role) => found.or(scope.getByRole(role, { name, exact })),
        kind === "field"
          ? scope.getByLabel(name, { exact }).and(scope.locator("input,textarea,select,[contenteditable]"))
          : scope.getByLabel(name, { exact }).and(scope.locator("input,select,[onclick],[tabindex]")),
      );
  const written =
    (exact: boolean): Search =>
    (scope) =>
      kind === "field" ? scope.getByPlaceholder(name, { exact }) : scope.getByText(name, { exact });
  return kind === "field"
    ? [named(true), written(true), named(false), written(false)]
    : [named(true), named(false), written(true), written(false)];
}

/** One auto-waiting locator for a step's target. With a role, the name must be the element's whole accessible name. */
export function locate(page: Page, kind: "control" | "field", name: string, which: Which): Locator {
  return locateAll(page, kind, name, which).nth((which.nth ?? 1) - 1);
}

export function locateAll(page: Page, kind: "control" | "field", name: string, { role, by }: Which): Locator {
  if (by) return page.locator(name);
  if (role) return page.getByRole(role as Role, { name, exact: true });
  const visible = searches(kind, name).map(
    (search) => (scope: Page | Locator) => search(scope).filter({ visible: true }),
  );
  // A later search counts only in a document where no earlier one finds anything.
  const ranked = visible.map((search, rank) =>
    search(
      visible.slice(0, rank).reduce((root, better) => root.filter({ hasNot: better(page) }), page.locator("html")),
    ),
  );
  return ranked.reduce((found, next) => found.or(next));
}

/** Makes the one Playwright call that an action stands for. Exported tests are printed from these same calls. */
export function perform(page: Page, step: Action, limit?: { signal: AbortSignal; timeout: number }): Promise<unknown> {
  const navigation = { waitUntil: "domcontentloaded", ...limit } as const;
  if ("goto" in step) return page.goto(step.goto, navigation);
  if ("back" in step) return page.goBack(navigation);
  if ("reload" in step) return page.reload(navigation);
  if ("click" in step) return locate(page, "control", step.click, step).click(limit);
  if ("hover" in step) return locate(page, "control", step.hover, step).hover(limit);
  if ("fill" in step) return locate(page, "field", step.fill, step).fill(step.with, limit);
  if ("select" in step) return locate(page, "field", step.select, step).selectOption(step.with, limit);
  if ("check" in step) return locate(page, "field", step.check, step).check(limit);
  if ("uncheck" in step) return locate(page, "field", step.uncheck, step).uncheck(limit);
  return step.in ? locate(page, "field", step.in, step).press(step.press, limit) : page.keyboard.press(step.press);
}
