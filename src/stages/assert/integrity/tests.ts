import type { Finding } from "../../../core/outcome.ts";
import { count, listSome, oneLine } from "../../../core/text.ts";
import type { Tree } from "../project-files.ts";
import { allowance, type Work } from "./review.ts";
import { focusCount, isTestFile, type TestCase, testCasesOf } from "./test-cases.ts";

/** Words that any two tests share. */
const BOILERPLATE =
  /^(async|await|const|let|function|return|expect|assert\w*|to|to[A-Z]\w*|be|ok|(strict|deep|deepStrict)?[eE]qual|true)$/;
/** How many new tests the lost ones are compared with, which keeps a mass rename linear. */
const COMPARISONS = { inAll: 20_000, leastEach: 20 };

const isActive = ({ state }: TestCase): boolean => state === "active";
const placeOf = ({ path, title }: TestCase): string => `${path}\0${title}`;

/** Tests that ran before the work and no longer do. One may move and change, as long as it can still be recognised. */
export function testFindings({ changes, before, after }: Work, allowed: string[]): Finding[] {
  const isAllowed = allowance(allowed);
  const paths = changes.map(({ path }) => path).filter(isTestFile);
  const casesIn = (tree: Tree): TestCase[] => paths.flatMap((path) => testCasesOf(path, tree(path) ?? ""));
  const [was, now] = [casesIn(before), casesIn(after)];
  const inactive = new Map(now.filter((test) => !isActive(test)).map((test) => [placeOf(test), test]));
  const lost = withoutSuccessor(was.filter(isActive), now.filter(isActive), inactive).filter(
    ({ path }) => !isAllowed(path),
  );

  const removals = [...groupBy(lost, ({ path }) => path)].map(([path, tests]): Finding => {
    const remains = tests.map((test) => inactive.get(placeOf(test)));
    const fates = tests.map(({ title }, at) => `"${oneLine(title, 60)}" was ${remains[at]?.state ?? "removed"}`);
    return {
      id: `tests-removed:${path}`,
      category: "integrity",
      message: `${path} lost ${count(tests.length, "existing test")}: ${listSome(fates, 3)}. Restore what was there, and make it pass.`,
      file: path,
      line: remains.find(Boolean)?.line,
    };
  });

  const focusedIn = (tree: Tree, path: string): number => focusCount(tree(path) ?? "");
  const gained = paths.map((path) => ({ path, more: focusedIn(after, path) - focusedIn(before, path) }));
  const onlyMoved = gained.reduce((sum, { more }) => sum + more, 0) <= 0;
  const focused = gained
    .filter(({ path, more }) => more > 0 && !onlyMoved && !isAllowed(path))
    .map(({ path }): Finding => {
      const message = `${path} now uses .only, which skips the other tests. Remove it.`;
      return { id: `tests-focused:${path}`, category: "integrity", message, file: path };
    });
  return [...removals, ...focused];
}

/** Pairs each old test with a new one: by file and title, by title, by body, and last by likeness. */
function withoutSuccessor(was: TestCase[], now: TestCase[], inactive: Map<string, TestCase>): TestCase[] {
  const free = new Set(now);
  const keys: ((test: TestCase) => string)[] = [
    placeOf,
    ({ title }) => title,
    ({ body }) => body.replace(/[\s"';,]/g, ""),
  ];
  let lost = was;
  for (const keyOf of keys) {
    const groups = groupBy([...free], keyOf);
    lost = lost.filter((test) => {
      const successor = groups.get(keyOf(test))?.pop();
      return !(successor && free.delete(successor));
    });
  }
  const words = new Map([...free].map((test) => [test, wordsOf(test)]));
  const byFile = new Map([...groupBy([...free], ({ path }) => path)].map(([path, tests]) => [path, new Set(tests)]));
  const most = Math.max(Math.floor(COMPARISONS.inAll / lost.length), COMPARISONS.leastEach);
  return lost.filter((test) => {
    // A test that is still there, switched off, was not rewritten as another.
    if (inactive.has(placeOf(test))) return true;
    const own = [...wordsOf(test)];
    const likeness = (other: TestCase): number => own.filter((word) => words.get(other)?.has(word)).length / own.length;
    const near = [...firstOf(byFile.get(test.path) ?? [], most), ...firstOf(free, most)];
    const best = near.map((other) => ({ other, score: likeness(other) })).sort((a, b) => b.score - a.score)[0];
    // Rows of a table may sit outside the test that runs them, so less of the old test shows in it.
    if (!best || !(best.score >= (best.other.generated ? 0.1 : 0.4))) return true;
    if (!best.other.generated) for (const pool of [free, byFile.get(best.other.path)]) pool?.delete(best.other);
    return false;
  });
}

function firstOf(tests: Iterable<TestCase>, most: number): TestCase[] {
  const first: TestCase[] = [];
  for (const test of tests) if (first.push(test) === most) break;
  return first;
}

function wordsOf({ title, body }: TestCase): Set<string> {
  return new Set(`${title} ${body}`.match(/\w{2,}/g)?.filter((word) => !BOILERPLATE.test(word)));
}

function groupBy(tests: TestCase[], keyOf: (test: TestCase) => string): Map<string, TestCase[]> {
  const groups = new Map<string, TestCase[]>();
  for (const test of tests) {
    const group = groups.get(keyOf(test)) ?? [];
    group.push(test);
    groups.set(keyOf(test), group);
  }
  return groups;
}
