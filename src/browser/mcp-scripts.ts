import type { Page } from "playwright-core";

const ASSIGNS_TO_MEMBER = /(?:\.\s*[\w$]+|\])\s*(?:(?:[-+*/%|&?]{1,2})?=(?![=>])|\+\+|--)|\bdelete\s/;
const ASSIGNS_TO_GLOBAL =
  /(?<!\b(?:const|let|var)\s{1,9})\b(?:fetch|XMLHttpRequest|WebSocket|location|Date)\s*=(?![=>])/;
const CALLS_BY_COMPUTED_NAME = /\]\s*(?:\?\.)?\s*[(`]|\\u/;
const NAMES_A_WRITER = new RegExp(
  `\\b(?:${[
    "append\\w*|prepend|before|after|insert\\w+|remove\\w*|delete\\w+|moveBefore|replace(?:With|Child|Children|Data)",
    "set(?:Attribute\\w*|Property|PrototypeOf|HTML\\w*|RangeText|Item|Timeout|Interval|NamedItem)?|toggle\\w*|add",
    "write(?:ln)?|open|execCommand|attachShadow|surroundContents|extractContents|show(?:Modal|Popover)?|close|clear",
    "click|submit|requestSubmit|reset|dispatchEvent|postMessage|pushState|replaceState|addEventListener|register",
    "eval|Function|import|assign|definePropert\\w+|requestAnimationFrame|call|apply|bind",
  ].join("|")})\\s*(?:\\?\\.)?\\s*\\(`,
);

/** Whether a script's text shows any way to change the page or the app's own code. Reads and requests do not. */
export function looksLikeWriting(source: string): boolean {
  return [ASSIGNS_TO_MEMBER, ASSIGNS_TO_GLOBAL, CALLS_BY_COMPUTED_NAME, NAMES_A_WRITER].some((sign) =>
    sign.test(source),
  );
}

/**
 * Whether running this function could alter what the page shows. One that looks like it, say because it fills in an
 * object of its own, is cleared if V8 can run it to the end while refusing every side effect.
 */
export async function mayAlterPage(page: Page, source: string): Promise<boolean> {
  if (!looksLikeWriting(source)) return false;
  const devtools = await page.context().newCDPSession(page);
  try {
    const { exceptionDetails, result } = await devtools.send("Runtime.evaluate", {
      expression: `(${source})()`,
      throwOnSideEffect: true,
      timeout: 1000,
    });
    // It is tried without its element, so a function that takes one has not shown what it would do.
    return exceptionDetails !== undefined || result.subtype === "promise" || !/^[^(=]*\(\s*\)/.test(source);
  } catch {
    return true;
  } finally {
    await devtools.detach().catch(() => {});
  }
}
