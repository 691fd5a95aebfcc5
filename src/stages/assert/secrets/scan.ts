import { resolve } from "node:path";
import type { Session } from "../../../core/session.ts";
import { DOUBTFUL, findSecrets, isHarmlessHex, type SecretMatch } from "../../../process/secret-rules/rules.ts";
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

type Match = SecretMatch & { always?: boolean };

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
      for (const { 0: value, index } of text.matchAll(pattern.regex)) {
        const hex = isOwnPattern(pattern) ? undefined : /(?<![0-9a-f])[0-9a-f]{32,}$/i.exec(value)?.[0];
        if (hex && isHarmlessHex(hex)) continue;
        const what = `a match for the secret pattern "${pattern.name}"`;
        yield { rule: pattern.name, what, value, index, length: value.length, always, allowed };
      }
    }
  }

  /** Each secret once: by the recipe's pattern if one covers it, else by a built-in rule, else as a known value. */
  function* matches(text: string, path: string, patternsOnly: boolean): Generator<Match> {
    const claimed = new Set<number>();
    const reported: string[] = [];
    for (const match of patternMatches(text, path)) {
      for (let at = 0; at < Math.min(match.length, 200); at++) claimed.add(match.index + at);
      if (match.allowed) continue;
      reported.push(match.value);
      yield match;
    }
    if (patternsOnly) return;
    for (const match of findSecrets(text, path)) {
      if (claimed.has(match.index)) continue;
      if (match.rule !== DOUBTFUL) reported.push(match.value);
      yield match;
    }
    yield* knownSecrets(text, reported);
  }

  /** The value is what the redactor removes from a line, so a secret that was there before may move or be reindented. */
  function* knownSecrets(text: string, reported: string[]): Generator<Match> {
    const { redact } = session.supervisor;
    if (redact(text) === text) return;
    const covered = reported.join("\n");
    for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
      const value = removedFrom(line, redact(line));
      if (value && !covered.includes(value.replace(/^0x/, "").slice(-32))) {
        yield { rule: "known-secret", what: "a secret value that is known to this run", value, index };
      }
    }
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

/** What lies between the first and the last difference. */
function removedFrom(line: string, redacted: string): string {
  if (line === redacted) return "";
  let [start, back] = [0, 1];
  while (line[start] === redacted[start]) start++;
  while (back < line.length - start && line.at(-back) === redacted.at(-back)) back++;
  return line.slice(start, line.length - back + 1);
}
