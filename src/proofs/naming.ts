import type { JSHandle, Page } from "playwright-core";
import { locate } from "../browser/target.ts";

const MOST_NAMESAKES = 20;

/** A journey step's target. */
interface Named {
  name: string;
  which: { role?: string; nth?: number; by?: "selector" };
}

/** Runs in the page. What a person might call an element, best first. */
function namesOf(element: Element | undefined): string[] {
  if (!element) return [];
  const ownText = (label: Element | null): string | null => {
    const copy = label?.cloneNode(true) as Element | undefined;
    for (const inner of copy?.querySelectorAll("select,textarea,[aria-hidden=true]") ?? []) inner.remove();
    return copy?.textContent ?? null;
  };
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text is no part of a name
  const text = element.matches("select,textarea") ? "" : ((element as HTMLElement).innerText ?? "");
  const names = [
    element.getAttribute("aria-label"),
    ownText(document.getElementById(element.getAttribute("aria-labelledby") ?? "")),
    ...[...((element as HTMLInputElement).labels ?? [])].map(ownText),
    element.getAttribute("placeholder"),
    element.matches("input[type=submit],input[type=button]") ? element.getAttribute("value") : text,
    text.trim().split("\n")[0],
    element.getAttribute("title"),
    (element.querySelector("img") ?? element).getAttribute("alt"),
  ];
  return names.map((name) => name?.replace(/\s+/g, " ").trim() ?? "").filter((name) => name && name.length <= 80);
}

/** Runs in the page. A guess, which the runner then confirms or not. */
function roleOf(element: Element | undefined): string | undefined {
  const usual = {
    button: "button,input[type=submit],input[type=button]",
    link: "a",
    combobox: "select",
    checkbox: "input[type=checkbox]",
    radio: "input[type=radio]",
    spinbutton: "input[type=number]",
    searchbox: "input[type=search]",
    textbox: "input,textarea",
  };
  return element?.getAttribute("role") ?? Object.entries(usual).find(([, tags]) => element?.matches(tags))?.[0];
}

/** Runs in the page. The last resort, for an element that says nothing. */
function selectorOf(element: Element | undefined): string | undefined {
  const attribute = ["data-testid", "name", "id"].find((each) => element?.getAttribute(each));
  const selector = attribute && `[${attribute}=${JSON.stringify(element?.getAttribute(attribute))}]`;
  return selector && document.querySelector(selector) === element ? selector : undefined;
}

/** Words by which the journey runner finds this very element. With a role they are exact, and export as `getByRole`. */
export async function findName(
  page: Page,
  kind: "control" | "field",
  element: JSHandle<Element | undefined>,
): Promise<Named | undefined> {
  const names = [...new Set(await element.evaluate(namesOf))];
  const role = await element.evaluate(roleOf);
  const ways = [...(role ? [{ role }] : []), {}].flatMap((which) => names.map((name): Named => ({ name, which })));
  for (const { name, which } of ways) {
    for (let nth = 1; nth <= MOST_NAMESAKES; nth++) {
      const [same] = await locate(page, kind, name, { ...which, nth }).evaluateAll(
        (found, wanted) => found.map((each) => each.contains(wanted ?? null) || wanted?.contains(each) === true),
        element,
      );
      if (same) return { name, which: nth > 1 ? { ...which, nth } : which };
      if (same === undefined) break;
    }
  }
  const selector = await element.evaluate(selectorOf);
  return selector ? { name: selector, which: { by: "selector" } } : undefined;
}
