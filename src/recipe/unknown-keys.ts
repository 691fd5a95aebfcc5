import { distance } from "fastest-levenshtein";
import { oneLine } from "../core/text.ts";
import type { KeyPath } from "./syntax.ts";

/** Keys for people and editors, which may appear anywhere. */
export const ANNOTATION = /^(description|purpose|title|notes?|comments?|\$schema|\$id|\$comment|x-.*|_.*|\/\/.*)$/;

/** A slip in one of these would turn a check on or off without anyone noticing. */
const SWITCHES = new Set(
  `validators validator enabled static commands playwright contract eval chainValidation deploy assertions
  requiredFiles forbiddenFiles unchangedFiles secretScan failOnFiles patterns forbiddenCommands
  jsonAssertions textAssertions fileAssertions required forbidden unchanged contains notContains matches expectOutput
  expect visibleText selectors status redirectsTo steps failOnConsoleError failOnError
  boundaries file_scope actions allowed denied governance approval_gates checkpoints validation required_sections`.split(
    /\s+/,
  ),
);

/** Switches under another name or in the wrong place. */
const MEANT = new Map([
  ["playwright", "validators.playwright"],
  ["smoke", "validators.playwright"],
  ["evaluator", "validator"],
  ["validator.playwright", "validators.playwright"],
  ["validators.smoke", "playwright"],
  ["validators.enabled", "validator.enabled"],
]);

const letters = (word: string): string => word.toLowerCase().replace(/[-_\s]/g, "");

/** The known word that this one is probably a slip for. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const typed = letters(word);
  if (typed.length > 64) return undefined;
  const sorted = (text: string): string => [...text].sort().join("");
  const ranked = known.map((name) => {
    const meant = letters(name);
    const edits = distance(typed, meant);
    const swapped = edits === 2 && sorted(typed) === sorted(meant);
    return { name, edits, near: swapped || edits <= (meant.length < 7 ? 1 : meant.length < 10 ? 2 : 3) };
  });
  return ranked.filter(({ near }) => near).sort((a, b) => a.edits - b.edits)[0]?.name;
}

/** `routes[2].expect`. */
export function showPath(path: KeyPath): string {
  const parts = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${oneLine(String(key), 60)}`));
  return parts.join("").replace(/^\./, "");
}

/** What to say of a key that the schema does not know, if anything. */
export function judgeUnknownKey(
  key: string,
  parent: KeyPath,
  known: readonly string[],
): { severity: "error" | "warning"; message: string } | undefined {
  if (ANNOTATION.test(key)) return undefined;
  const inRecipe = parent.length > 0 || known.includes("validators");
  const misplaced = inRecipe ? MEANT.get(showPath([...parent, key])) : undefined;
  const meant = misplaced ?? nearest(key, known);
  const unknown = `unknown key ${JSON.stringify(oneLine(key, 60))}${parent.length > 0 ? ` under ${showPath(parent)}` : ""}`;
  if (!meant) return { severity: "warning", message: `${unknown}. It has no effect.` };
  const severity = misplaced || SWITCHES.has(meant) ? "error" : "warning";
  return { severity, message: `${unknown}. Did you mean "${meant}"?` };
}
