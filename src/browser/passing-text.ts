import { visibleText } from "./page-text.ts";

// The functions are self-contained, because their source is sent into pages and written into exported tests.

/** Runs in the page. Notes its text after every change, so that nothing is too short-lived to be checked. */
function noteTexts(read: () => string): void {
  const key = Symbol.for("hedera-harness.texts");
  if (window !== top || Reflect.has(globalThis, key)) return;
  const texts = new Set<string>();
  Reflect.set(globalThis, key, texts);
  const note = (): void => {
    // A ticking clock never stops adding, and what follows an action most closely matters most.
    if (document.body && texts.size < 300) texts.add(read());
  };
  const attributeFilter = ["class", "hidden", "open", "style", "value"];
  new MutationObserver(note).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter,
  });
  for (const fadedIn of ["animationend", "transitionend"]) addEventListener(fadedIn, note, true);
}

/** An init script. Reading the page at each change costs time, so only journeys that need it have it. */
export const NOTE_TEXTS = `(${noteTexts})(${visibleText})`;

/** Runs in the page. Each text that it has had since it loaded, or since the last call with `forget`. */
export function notedTexts(forget: boolean): string[] {
  const texts: Set<string> | undefined = Reflect.get(globalThis, Symbol.for("hedera-harness.texts"));
  if (forget) texts?.clear();
  return [...(texts ?? [])];
}
