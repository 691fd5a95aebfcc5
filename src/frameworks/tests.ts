import { programName } from "../core/shell.ts";

// How projects name their tests. A wrong guess here costs one more run of the tests, and decides no verdict.

const CASE_NAME = /(^|\/)tests?([._-][^/]*)?\.\w+$|[._-](test|spec|cy|e2e|t|test-d)\.\w+$|[a-z]Tests?\.\w+$|\.feature$/;
const CASE_FOLDER = /(^|\/)(__)?(tests?|specs?|e2e|cypress|(unit|integration|e2e)[_-]?tests?|mocks?(?=__))(__)?\//i;
const DATA_FOLDER = /(^|\/)(__)?(fixtures?|snapshots?|test-?data|goldens?)(__)?\//i;
const SNAPSHOT = /\.(snap|snapshot|golden)$|(^|\/)\.gas-snapshot$|-snapshots\//;
const RUNNER_CONFIG =
  /(^|\/)((vitest|jest|playwright|cypress|ava|karma)\.(config|conf|setup|workspace)\b[^/]*|\.mocharc[^/]*|\.taprc|setupTests\.\w+|conftest\.py|pytest\.ini)$/;
const CODE = /\.([cm]?[jt]sx?|sol|vy|py|rb|go|rs|java|kt|sh|bash)$/;
/** In a Next.js app, `app/test/page.tsx` and `pages/test.tsx` are routes. */
const ROUTE = /(^|\/)(pages\/(api\/)?test|app\/[^\0]{0,400}(page|layout|route))\.[jt]sx?$/;
/** An app may have snapshots or fixtures of its own. */
const APP_CODE = /(^|\/)(src|app|lib|components)\/([^/]+\/)*(fixtures?|snapshots?|goldens?)\//;
const NOT_A_TEST = /\.mdx?$|(^|\/)\.github\/|(^|\/)\.env/;

/** A test, or what one reads: a helper, a fixture, a snapshot or the runner's settings. */
export function isTestFile(path: string): boolean {
  const isNamed = [CASE_NAME, CASE_FOLDER, DATA_FOLDER, SNAPSHOT, RUNNER_CONFIG].some((name) => name.test(path));
  const isAppCode = APP_CODE.test(path) && CODE.test(path) && !CASE_NAME.test(path) && !CASE_FOLDER.test(path);
  return isNamed && !isAppCode && !ROUTE.test(path) && !(NOT_A_TEST.test(path) && !DATA_FOLDER.test(path));
}

/** A runner may pick it up by its name alone, as it would not a fixture. */
export function isTestCode(path: string): boolean {
  return isTestFile(path) && (RUNNER_CONFIG.test(path) || (CODE.test(path) && !DATA_FOLDER.test(path)));
}

/** Whether a new file could change how the other tests run. */
export function mayAffectOtherTests(path: string, text: string): boolean {
  const isLoadedForAll = RUNNER_CONFIG.test(path) || !CASE_NAME.test(path);
  return (
    isLoadedForAll || /\bonly\b\W{0,3}[(.:]|\bf(it|describe)\(|\bexit(Code)?\b|^(before|after)(Each)?\(/m.test(text)
  );
}

const SHARED_CONFIG = /(^|\/)((vite|hardhat)\.config\.\w+|foundry\.toml|pyproject\.toml|setup\.cfg|tox\.ini)$/;
const ABOUT_TESTS = /\b(tests?|pytest|spec|mocha|include|exclude)\b|match[_-]/;

/** Whether the tests' part has changed, in a file that has the build's settings too. */
export function changesTestSettings(path: string, read: () => [was: string, now: string]): boolean {
  if (!SHARED_CONFIG.test(path)) return false;
  const [was, now] = read().map(linesAboutTests);
  return was !== now;
}

/** Those that speak of tests, and all that are indented under one or in its `[section]`. */
function linesAboutTests(text: string): string {
  let depth = Infinity;
  const lines = text.split("\n").filter((line) => {
    if (!line.trim()) return false;
    const indent = /^\[.+\]\s*$/.test(line) ? -1 : line.search(/\S/);
    if (indent <= depth) depth = ABOUT_TESTS.test(line) ? indent : Infinity;
    return depth !== Infinity;
  });
  return lines.join("\n");
}

/** The keys of package.json that hold a runner's settings. */
export const RUNNER_KEYS = ["jest", "mocha", "ava", "tap"];

const LINTER =
  /^(eslint|prettier|biome|oxlint|solhint|stylelint|standard|xo|next lint|forge fmt|node --check|tsc( .*)? --noEmit)( |$)/;
const BUILDER =
  /^(tsc|tsup|esbuild|rollup|webpack|rimraf|rm|mkdir|cp|echo|(next|vite|forge) build|hardhat compile)( |$)/;
const lineOf = ([program = "", ...args]: string[]): string => [programName(program), ...args].join(" ");

/** It leaves nothing that another command needs. */
export const isLinter = (words: string[]): boolean => LINTER.test(lineOf(words));

export const mayRunTests = (words: string[]): boolean => !isLinter(words) && !BUILDER.test(lineOf(words));

export const isNextBuild = (words: string[]): boolean => /^next build( |$)/.test(lineOf(words));
