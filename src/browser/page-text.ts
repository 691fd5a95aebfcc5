// `visibleText` and `findPhrase` are self-contained, because their source goes into pages and exported tests.

/**
 * Runs in the page. The text that a person can see, with a line break at each block's edge and a zero-width space at
 * each inline element's. Unlike `innerText` it enters shadow roots and frames, and leaves out what is transparent,
 * clipped away or off the page. Elements that match `except` are left out too.
 */
export function visibleText(except?: string): string {
  const isHidden = (element: Element, style: CSSStyleDeclaration): boolean => {
    if (style.display === "none" || element.matches("script,style,noscript,textarea,canvas,video,title")) return true;
    if (element.matches("body")) return style.opacity === "0";
    if (style.display === "contents") return false;
    const box = element.getBoundingClientRect();
    // Transparent content below the first screen is waiting to fade in when it is scrolled to.
    if (style.opacity === "0" && box.top < innerHeight) return true;
    if (style.position === "absolute" && (box.right + scrollX < 0 || box.bottom + scrollY < 0)) return true;
    if (style.position === "fixed" && box.width > 0 && (box.right <= 0 || box.left >= innerWidth)) return true;
    if ((box.width > 1 && box.height > 1) || style.overflow !== "hidden") return style.contentVisibility === "hidden";
    const escapes = style.position === "static" ? ["fixed", "absolute"] : ["fixed"];
    return ![...element.querySelectorAll("*")].some((inner) => escapes.includes(getComputedStyle(inner).position));
  };
  const childrenOf = (element: Element): Node[] => {
    if (element.matches("details:not([open])")) return [...element.querySelectorAll(":scope > summary")];
    if (element.matches("iframe")) return [(element as HTMLIFrameElement).contentDocument?.body ?? []].flat();
    if (element.matches("slot")) return (element as HTMLSlotElement).assignedNodes({ flatten: true });
    return [...(element.shadowRoot ?? element).childNodes];
  };
  const read = (element: Element): string => {
    const style = getComputedStyle(element);
    if (isHidden(element, style) || (except && element.matches(except))) return "";
    const drawn = style.visibility === "visible" && style.fontSize !== "0px";
    if (element.matches("select,input[type=submit],input[type=button],br")) {
      const field = element as HTMLSelectElement;
      return drawn ? `\n${field.selectedOptions?.[0]?.label ?? field.value ?? ""}\n` : "";
    }
    const parts = childrenOf(element).map((child) => {
      if (child.nodeType === Node.ELEMENT_NODE) return read(child as Element);
      return child.nodeType === Node.TEXT_NODE && drawn ? child.nodeValue?.replace(/\s+/g, " ") : "";
    });
    const edge = /^inline|contents/.test(style.display) ? "\u200b" : "\n";
    return element.matches("b,i,u,em,strong,mark") && edge !== "\n" ? parts.join("") : edge + parts.join("") + edge;
  };
  return document.body ? read(document.body) : (document.documentElement?.textContent ?? "");
}

/**
 * Each place at which `phrase` is in text from `visibleText`, ignoring case and spacing. It must begin where a word begins and
 * never cuts a number: "Connected" is not in "Disconnected", nor "5" in "15". With `wholeWords` it must also end where
 * a word ends.
 */
export function findPhrase(text: string, phrase: string, wholeWords = false): number[] {
  const wanted = phrase.normalize().replace(/\s+/g, " ").trim();
  const spell = (word: string): string =>
    [...word].map((char) => char.replace(/[\\^$.*+?()[\]{}|]/, "\\$&")).join("\u200b?");
  const body = wanted.split(" ").map(spell).join("[ \u200b]");
  const start = /^\p{Cased}/u.test(wanted) ? "(?<!\\p{Cased})" : /^\d/.test(wanted) ? "(?<!\\d[.,]?)" : "";
  const end = /\d$/.test(wanted) ? "(?![.,]?\\d)" : wholeWords && /\p{Cased}$/u.test(wanted) ? "(?!\\p{Cased})" : "";
  const tidy = text.normalize().replace(/[\s\u200b]+/g, (gap) => (/\s/.test(gap) ? " " : "\u200b"));
  return [...tidy.matchAll(new RegExp(start + body + end, "giu"))].map(({ index }) => index);
}

export function containsPhrase(text: string, phrase: string, wholeWords = false): boolean {
  return findPhrase(text, phrase, wholeWords).length > 0;
}
