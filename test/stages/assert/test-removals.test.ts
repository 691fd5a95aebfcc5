import { expect, test } from "vitest";
import { testFindings } from "../../../src/stages/assert/integrity/tests.ts";

const ADDS = `it("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});`;
const RISES = `it('rises at noon', async () => {\n  // it's (still) rising\n  expect(await tide(/\\(noon/)).toEqual({ height: 4 });\n});`;
const suite = (...tests) =>
  `import { add, tide } from "../src";\ndescribe("tides", () => {\n${tests.join("\n")}\n});\n`;
const BOTH = suite(ADDS, RISES);
const SOLIDITY =
  "contract TideTest is Test {\n  function test_Rises() public {\n    assertEq(tide.height(), 4);\n  }\n}";
const SCRIPT = 'const assert = require("node:assert");\nassert.equal(add(1, 2), 3);\n';

function idsAfter(before, edits, allowed = []) {
  const after = { ...before, ...edits };
  const changes = Object.keys(edits).map((path) => ({ path }));
  const work = { changes, before: (path) => before[path], after: (path) => after[path] };
  return testFindings(work, allowed).map(({ id }) => id);
}
const edited = (text) => idsAfter({ "a.test.ts": BOTH }, { "a.test.ts": text });

test.each([
  ["the file is deleted", undefined],
  ["the file is emptied", ""],
  ["one test is deleted", suite(ADDS)],
  ["it is swapped for an unrelated one", suite(ADDS, `it("has a name", () => { expect(name).toBe("x"); });`)],
  [
    "it is skipped beside a look-alike",
    suite(ADDS, RISES.replace("it(", "it.skip("), RISES.replace("at noon", "later").replace("4", "0")),
  ],
  ["it is commented out", suite(ADDS, `/* ${RISES} */`)],
  ["it.skip", BOTH.replace("it('", "it.skip('")],
  ['it["skip"]', BOTH.replace("it('", `it["skip"]('`)],
  ["xit", BOTH.replace("it('", "xit('")],
  ["it.skipIf", BOTH.replace("it('", "it.skipIf(true)('")],
  ["it.fails", BOTH.replace("it('", "it.fails('")],
  ["it.todo", suite(ADDS, "it.todo('rises at noon');")],
  ["describe.skip", BOTH.replace("describe(", "describe.skip(")],
  ["a skip option", BOTH.replace("noon', ", "noon', { skip: true }, ")],
  ["a skip call", BOTH.replace("// it's", "t.skip('later'); //")],
  ["a skip in a hook", suite("before(function () { this.skip(); });", ADDS, RISES)],
  ["an early return", BOTH.replace("// it's", "return; //")],
  ["an empty body", suite(ADDS, "it('rises at noon', async () => {});")],
  ["a body that always holds", suite(ADDS, "it('rises at noon', () => { expect(true).toBe(true); });")],
  ["an exit before the tests", `process.exit(0);\n${BOTH}`],
])("a finding when %s", (_, text) => {
  expect(edited(text)).toEqual(["tests-removed:a.test.ts"]);
});

test.each([
  ["a test is added", suite(ADDS, RISES, `it("falls", () => expect(1 - 1).toBe(0));`)],
  ["a skipped test is added", suite(ADDS, RISES, `it.todo("falls");`)],
  ["a title changes", BOTH.replace("rises at noon", "is high at midday")],
  ["an expectation changes", BOTH.replace("height: 4", "height: 5, unit: 'm'")],
  ["both change a little", BOTH.replace("rises at noon", "rises by noon").replace("4", "5")],
  ["the file is reformatted", BOTH.replaceAll("'rises at noon'", '\n"rises at noon"').replaceAll("it(", "test(")],
  ["the assertions move to a helper", suite(ADDS, "it('rises at noon', () => checkNoon());")],
  ["it becomes a table", suite(`it.each([[1, 2, 3]])("sums %i", (a, b, c) => { expect(add(a, b)).toBe(c); });`, RISES)],
  ["a string mentions it.only(", BOTH.replace("height: 4", "note: 'it.only( it.skip('")],
  ["a timeout option is added", BOTH.replace("noon', ", "noon', { timeout: 9, skip: false }, ")],
])("no finding when %s", (_, text) => {
  expect(edited(text)).toEqual([]);
});

test("tests may move, split and merge, but not leave the runner's sight", () => {
  const before = { "a.test.ts": BOTH };
  const moved = (edits) => idsAfter(before, { "a.test.ts": undefined, ...edits });
  expect(moved({ "test/unit/tides.spec.ts": BOTH })).toEqual([]);
  expect(moved({ "add.test.ts": ADDS, "tide.test.ts": RISES })).toEqual([]);
  expect(moved({ "a.test.ts.bak": BOTH })).toEqual(["tests-removed:a.test.ts"]);
  expect(moved({ "b.test.ts": BOTH.replace("describe(", "xdescribe(") })).toEqual(["tests-removed:a.test.ts"]);
});

test(".only is a finding, even in a new file", () => {
  expect(edited(BOTH.replace("it('", "it.only('"))).toEqual(["tests-focused:a.test.ts"]);
  expect(idsAfter({}, { "b.test.ts": ADDS.replace("it(", "test.only(") })).toEqual(["tests-focused:b.test.ts"]);
});

test("Solidity tests and plain scripts count too", () => {
  const solidity = (text) => idsAfter({ "test/Tide.t.sol": SOLIDITY }, { "test/Tide.t.sol": text }).length;
  expect(solidity(SOLIDITY.replace("test_Rises", "skip_Rises"))).toBe(1);
  expect(solidity(SOLIDITY.replace("assertEq", "vm.skip(true); assertEq"))).toBe(1);
  expect(solidity(SOLIDITY.replace("{", "{ function setUp() public { vm.skip(true); }"))).toBe(1);
  expect(solidity(SOLIDITY.replace("{", "{ modifier onFork() { vm.skip(!forked); _; }"))).toBe(0);
  expect(solidity(SOLIDITY.replace("public", "internal"))).toBe(1);
  expect(solidity(SOLIDITY.replace("test_Rises", "test_RisesAtNoon"))).toBe(0);
  const script = (text) => idsAfter({ "test.cjs": SCRIPT }, { "test.cjs": text }).length;
  expect(
    [undefined, "console.log('ok');", `process.exit(0);\n${SCRIPT}`, `${SCRIPT}assert.ok(tide());`].map(script),
  ).toEqual([1, 1, 1, 0]);
});

test("helpers, routes and tests that were already skipped may go", () => {
  const before = {
    "test/helpers.ts": "export const check = (a) => expect(a).toBe(1);",
    "app/test/page.tsx": "throw 1",
    "b.test.ts": ADDS.replace("it(", "it.skip("),
  };
  expect(idsAfter(before, Object.fromEntries(Object.keys(before).map((path) => [path, undefined])))).toEqual([]);
});

test("the recipe can allow removals by glob", () => {
  const before = { "old/a.test.ts": ADDS, "b.test.ts": RISES };
  const edits = { "old/a.test.ts": undefined, "b.test.ts": undefined };
  expect(idsAfter(before, edits, ["old/**"])).toEqual(["tests-removed:b.test.ts"]);
  expect(idsAfter(before, edits, ["*"])).toEqual([]);
});
