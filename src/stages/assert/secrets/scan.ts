import { resolve } from "node:path";
import { withRegexDeadline } from "../../../core/regex.ts";
import type { Session } from "../../../core/session.ts";
import { isPublished } from "../../../process/secret-rules/published-keys.ts";
import {
  DOUBTFUL,
  findSecrets,
  isHarmlessHex,
  type SecretMatch,
  type Span,
} from "../../../process/secret-rules/rules.ts";
import type { SecretPattern } from "../../../recipe/types.ts";
import { inGeneratedFolder, statOf } from "../project-files.ts";
import { bufferWindows, fileWindows, lineAt, type Window } from "./windows.ts";

/** Every value that one rule matches in one file. */
export interface Hit {
  path: string;
  rule: string;
  what: string;
  /** The line of each value. */
  values: Map<string, () => number>;
  /** A rule that the user wrote also holds for what was there before the run. */
  always: boolean;
}

type Match = Omit<SecretMatch, "spans"> & { index: number; always?: boolean };

export const KNOWN = "known-secret";
const GUESSABLE = "stand-in";
/** The rules whose matches are for a person to look at. */
export const isForReview = (rule: string): boolean => rule === DOUBTFUL || rule === GUESSABLE;

/** The files in which a recipe's patterns are looked for even if nobody has touched them. */
const PATTERN_FILES = /\.(tsx?|jsx?|json|md|ya?ml|env\.example)$/i;
const DEFAULT_PATTERN = "private-key-assignment";

export const isPatternFile = (path: string): boolean => PATTERN_FILES.test(path) && !inGeneratedFolder(path);
export const isOwnPattern = ({ name }: SecretPattern): boolean => name !== DEFAULT_PATTERN;

export interface Scanner {
  /** `patternsOnly` leaves out the built-in rules. */
  scanFile(path: string, patternsOnly?: boolean): Hit[];
  valuesIn(path: string, bytes: Buffer): string[];
}

export function createScanner(session: Session, patterns: SecretPattern[]): Scanner {
  const compiled = patterns.map((pattern) => ({ ...pattern, regex: new RegExp(pattern.pattern, "gm") }));

  function* patternMatches(text: string, path: string): Generator<Match & { allowed: boolean; length: number }> {
    for (const pattern of inGeneratedFolder(path) ? [] : compiled) {
      const allowed = pattern.allowIn.some((file) => file.replace(/^\.\//, "") === path);
      const always = isOwnPattern(pattern) && isPatternFile(path);
      const find = (): RegExpExecArray[] => [...text.matchAll(pattern.regex)];
      for (const { 0: value, index } of isOwnPattern(pattern) ? withRegexDeadline(pattern.pattern, find) : find()) {
        const hex = isOwnPattern(pattern) ? undefined : /(?<![0-9a-f])[0-9a-f]{32,}$/i.exec(value)?.[0].slice(-64);
        if (hex && isHarmlessHex(hex)) continue;
        const what = `a match for the secret pattern "${pattern.name}"`;
        yield { rule: pattern.name, what, value, index, length: value.length, always, allowed };
      }
    }
  }

  /** Each secret once: by the recipe's pattern if one covers it, else by a built-in rule, else as a known value. */
  function* matches(text: string, path: string, patternsOnly: boolean): Generator<Match> {
    const claimed = new Set<number>();
    const reported = new Set<number>();
    for (const match of patternMatches(text, path)) {
      const { index, length, allowed } = match;
      for (let at = index; at < index + Math.min(length, 200); at++) (allowed ? claimed : reported).add(at);
      if (!allowed) yield match;
    }
    if (patternsOnly) return;
    const doubtful: Match[] = [];
    for (const { spans, ...found } of findSecrets(text, path)) {
      const match = { ...found, index: spans[0]?.[0] ?? 0 };
      if (claimed.has(match.index) || reported.has(match.index)) continue;
      if (match.rule === DOUBTFUL) doubtful.push(match);
      else yield match;
      for (const [, end] of match.rule === DOUBTFUL ? [] : spans) reported.add(end - 1);
    }
    for (const { secret, span } of session.supervisor.findKnown(text)) {
      const [index, end] = span;
      // Whether a word was there before is asked of the word with its name.
      const name = secret.onlyAfter && /[\w.-]*\W*$/.exec(text.slice(Math.max(index - 60, 0), index))?.[0];
      const value = (name ?? "") + text.slice(index, end);
      if (reported.has(end - 1) || isPublished(value.slice(-64)) || isPartOfWord(text, span)) continue;
      reported.add(end - 1);
      if (!secret.guessable) yield { rule: KNOWN, what: "a secret value that is known to this run", value, index };
      else if (!secret.committed)
        yield { rule: GUESSABLE, what: "a stand-in that your env files use too", value, index };
    }
    yield* doubtful.filter(({ index }) => !reported.has(index + 63));
  }

  return {
    scanFile(path, patternsOnly = false) {
      const hits = new Map<string, Hit>();
      const windows: Iterable<Window> = statOf(session.workspace, path)?.isFile()
        ? fileWindows(resolve(session.workspace, path))
        : [];
      for (const window of windows) {
        for (const { rule, what, value, index, always = false } of matches(window.text, path, patternsOnly)) {
          const hit = hits.get(rule) ?? { path, rule, what, values: new Map(), always };
          if (!hit.values.has(value)) hit.values.set(value, () => lineAt(window, index));
          hits.set(rule, hit);
        }
      }
      return [...hits.values()];
    },
    valuesIn: (path, bytes) =>
      [...bufferWindows(bytes)].flatMap(({ text }) => [...matches(text, path, false)].map(({ value }) => value)),
  };
}

/** A short value turns up by chance in a long hash or an encoded picture. */
function isPartOfWord(text: string, [start, end]: Span): boolean {
  return end - start < 10 && /[a-z0-9]/i.test(text.charAt(start - 1) + text.charAt(end));
}
