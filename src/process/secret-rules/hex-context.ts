import { posix } from "node:path";
import { type Sense, senseOf } from "./names.ts";

// A private key and a transaction hash are both 32 bytes of hex. Only the name that is given to them tells them apart.

export type Meaning = "key" | "other" | undefined;

const LOOK_BACK = 500;
/** A terminal's colours, as they are or inside JSON, and the start of a Markdown code block. */
const DECORATION = /\[[\d;]{1,12}m|```\w{0,12}|\\(?:u001b|[rt]|(?=["']))/g;
const COMMENT_ABOVE = /(?:\/\/|# )(?<![^\s#]..)[^\n]*(?=\n)/g;
/** Matches backwards from `lastIndex`: a name, such as "public key", or a sign that gives the text its structure. */
const TOKEN_BEFORE = /(?<=(\b[a-z]+ (?:keys?|seed)|[\w.-]+|=>|[=!]==?|[\n=:,;()[\]{}?|+])[^\w.\n=:,;()[\]{}?|+-]*)/iy;

/** Calls that take a key and do not say so. */
const TAKES_A_KEY = /client$|broadcast$|signTransaction$|^vm\.(addr|sign)$/i;
const CONVERTS = /^Buffer\.from$|hex|bytes|uint|arrayify/i;
/** `setItem("privateKey", …)` */
const NAMING_ARGUMENT = /["'`]([\w .:-]{1,40})["'`],\s*(?:\w+\()?["'`]?$/;
/** On Hedera, what follows an account's id among a call's arguments is its key. */
const ACCOUNT_ARGUMENT = /(?:(?:account|operator|payer|treasury)_?id\)?!?|\b0\.0\.\d+["'`]\)?),\s*["'`]?$/i;
const SAYS_KEY = /(private|secret|operator|deployer|signer)[ _-]?key/i;

/** What the 32 bytes at `start`..`end` are named as, or `undefined` if that is in doubt. Output has no `path`. */
export function hexMeaning(text: string, start: number, end: number, path?: string): Meaning {
  const before = plainly(text.slice(Math.max(start - LOOK_BACK, 0), start));
  const after = text.slice(end, end + 80);
  const sense = nearestSense(before.replace(COMMENT_ABOVE, ""));
  if (sense === "holder") return isMirrorKey(before, after) ? "other" : "key";
  if (sense === "unsure") return /\[[\w.]*(fuzz|invariant)\][^[]*$/.test(before) ? "other" : undefined;
  if (sense) return sense;

  const commentBeside = /^[^\n]{0,8}(?:\/\/|#)([^\n]*)/.exec(after)?.[1];
  const commentAbove = /(?:\/\/|# )([^\n]*)\n\W*$/.exec(before.slice(-120))?.[1];
  if (SAYS_KEY.test(commentBeside ?? commentAbove ?? "")) return "key";
  if (path === undefined) return undefined;
  const name = posix.basename(path);
  const ofFile = senseOf(name);
  const isAlone = text.length < 80 && text.trim().length === end - start;
  const isUnlabelled = !/[g-wyz]/i.test(before);
  if (ofFile === "other") return isUnlabelled ? "other" : undefined;
  // `private-keys.ts` holds keys, and `AdminKeyDetails.ts` is about them.
  const holdsKeys = ofFile === "key" && /(key|secret|pk)s?(\.|$)/i.test(name);
  return isAlone || holdsKeys || (ofFile !== undefined && isUnlabelled) ? "key" : undefined;
}

const plainly = (text: string): string => text.replace(DECORATION, " ").replaceAll("\\n", "\n");

/** A mirror node shows a public key as `key`, with a `_type` beside it. */
function isMirrorKey(before: string, after: string): boolean {
  const object = /[^{}]*$/.exec(before.slice(-100))?.[0] + plainly(after).replace(/[{}].*/s, "");
  return /\bkey\W*$/.test(before.slice(-20)) && /\b_type\b/.test(object);
}

/**
 * The sense of the name nearest to the end of `before`. Other fields and arguments are passed over, since they name
 * other values. What encloses the value can make it a key, but is too far off to clear it.
 */
function nearestSense(before: string): Sense | undefined {
  const tail = before.slice(-60);
  const byArgument = senseOf(NAMING_ARGUMENT.exec(tail)?.[1] ?? "");
  if (byArgument && byArgument !== "other") return byArgument;

  /** How many fields, calls or lines lie between the value and the token. */
  let distance = 0;
  /** The words, and the signs that assign, since the last bracket. */
  let words = 0;
  let signs = "";
  /** A call or another value lies in between, and a name further on may be meant for that. */
  let isIndirect = false;
  let following = "";
  for (const token of tokensBefore(before)) {
    const right = following;
    following = token;
    if (right === "\n" && !/^[\n=:?|+([{]$/.test(token)) {
      // The line above is a statement of its own, unless it is the heading of a bare value.
      if (words > 0 || distance > 0) return undefined;
      signs += "\n";
    }
    if (/^[([{]$/.test(token) || (token === ":" && (signs.includes(":") || (right === "\n" && words > 0)))) {
      if (words > 0 && ++distance > 2) return undefined;
      [words, signs] = [0, ""];
    } else if (token === "=" && signs.includes("=")) {
      return undefined;
    } else if (token === "=" || token === ":") {
      signs += token;
    } else if (/^(0x[0-9a-f]{40,}|[0-9a-f]{40,}|\d+\.\d+\.\d+)$/i.test(token)) {
      [isIndirect, words] = [true, words + 1];
    } else if (/[a-z]/i.test(token)) {
      const isCall = right === "(";
      const sense = senseOf(token);
      // `wallet.sign(…)` takes no wallet.
      const isOwn = sense !== "holder" || senseOf(token.replace(/.*\.(?=.)/, "")) !== undefined;
      if (sense === "key" || sense === "unsure") return sense;
      if (isCall && distance === 0 && TAKES_A_KEY.test(token)) return "key";
      // A call is named for its first argument, if for any.
      if (sense === "other") return distance > 0 || isIndirect || (isCall && /,\W*$/.test(tail)) ? undefined : sense;
      if (isCall && distance === 0 && ACCOUNT_ARGUMENT.test(tail)) return "key";
      if (sense && isOwn) {
        const labels = words === 0 || (words < 4 && distance === 0 && /^[=:]$/.test(right));
        // The fields of a bare `key` are as often those of a public one.
        const reach = token === "key" ? 0 : 1;
        if (!labels || isIndirect || distance > reach || signs.includes("\n")) return undefined;
        return /\bbytes32\b[\w ]*=\s*$/.test(tail) ? "unsure" : sense;
      }
      if (isCall && CONVERTS.test(token)) continue;
      if (token === "bytes32" && distance === 0) return "other";
      if (isCall) [isIndirect, distance] = [true, distance + 1];
      if (++words > 8) return undefined;
    }
  }
  return undefined;
}

/** The tokens of a statement from its end, without what is in closed brackets or in other items of a list. */
function* tokensBefore(text: string): Generator<string> {
  let depth = 0;
  let inOtherItem = false;
  for (let at = text.length; at > 0;) {
    TOKEN_BEFORE.lastIndex = at;
    const token = TOKEN_BEFORE.exec(text)?.[1];
    if (token === undefined || (token === ";" && depth === 0)) return;
    at = text.lastIndexOf(token, at - token.length);
    if (")]}".includes(token)) depth++;
    else if (depth > 0) depth -= "([{".includes(token) ? 1 : 0;
    else if (token === ",") inOtherItem = true;
    else if ("([{".includes(token) || !inOtherItem) {
      inOtherItem = false;
      yield token;
    }
  }
}
