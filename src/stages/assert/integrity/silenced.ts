import type { Work } from "./review.ts";

const CONFIG = /(config|rc|biome)[\w.-]{0,40}$|package\.json$/;

/** What turns a checker off, and the files in which it has that meaning. */
const SILENCERS: { what: string; pattern: RegExp; only?: RegExp }[] = [
  { what: "@ts-nocheck", pattern: /(\/\/|\/\*) {0,4}@ts-nocheck/g },
  { what: "ignoreBuildErrors", pattern: /ignoreBuildErrors["']? {0,4}[:=](?! {0,4}(false|process\.env))/g },
  { what: "ignoreDuringBuilds", pattern: /ignoreDuringBuilds["']? {0,4}[:=](?! {0,4}(false|process\.env))/g },
  { what: "a file-wide eslint-disable", pattern: /\/\*\s{0,8}(eslint|oxlint)-disable(?!-)/g },
  { what: "a file-wide biome-ignore", pattern: /biome-ignore-all/g },
  { what: "a file-wide solhint-disable", pattern: /solhint-disable(?!-)/g },
  {
    what: "a weaker type check",
    pattern: /"(strict\w{0,24}|noImplicitAny)": {0,4}false|"noCheck": {0,4}true/g,
    only: CONFIG,
  },
  { what: "a lint rule that is off", pattern: /: {0,4}\[?["']?off\b/g, only: /eslint|biome/ },
  { what: "passWithNoTests", pattern: /passWithNoTests/g, only: CONFIG },
];

/** Lists of paths that a checker leaves out. */
const EXCLUSIONS =
  /\b(exclude|ignores?|ignorePatterns|testPathIgnorePatterns|no_match_\w{1,12})["']? {0,4}[:=]\s{0,8}(\[[^\]]{0,2000}\]|"[^"]{0,200}")/g;
const CHECKER_CONFIG = /(tsconfig|vitest|vite\.config|jest|eslint|mocharc|biome|foundry)[\w.-]{0,40}$/;
const IGNORE_FILE = /\.(eslint|solhint)ignore$/;

/** Checkers that the work turned off or narrowed. Each may be justified, so none is a finding. */
export function silencedCheckers({ changes, before, after }: Work): string[] {
  const moved = new Set(changes.filter(({ status }) => status === "deleted").map(({ path }) => before(path)));
  return changes.flatMap(({ path }) => {
    const [was = "", now] = [before(path), after(path)];
    if (now === undefined || moved.has(now)) return [];
    const amount = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
    const added = SILENCERS.filter(({ only }) => only?.test(path) ?? true)
      .filter(({ pattern }) => amount(now, pattern) > amount(was, pattern))
      .map(({ what }) => what);
    const excluded = new Set(exclusionsIn(path, was));
    if (was && exclusionsIn(path, now).some((entry) => !excluded.has(entry))) added.push("a new exclusion");
    return added.map((what) => `${path} now silences a checker with ${what}.`);
  });
}

function exclusionsIn(path: string, text: string): string[] {
  if (IGNORE_FILE.test(path)) return text.split("\n").filter(Boolean);
  if (!CHECKER_CONFIG.test(path)) return [];
  return [...text.matchAll(EXCLUSIONS)].flatMap((match) => match[2]?.match(/[^\s,"'[\]]+/g) ?? []);
}
