import { expect, test } from "vitest";
import { changesTestSettings, isTestFile } from "../../src/frameworks/tests.ts";

test("tests and what they read are told from the app's files", () => {
  const tests = [
    "test/Tide.t.sol",
    "src/a.spec.tsx",
    "test_a.py",
    "a_test.go",
    "src/__snapshots__/a.snap",
    "fixtures/a.json",
    "jest.config.js",
  ];
  const others = ["app/test/page.tsx", "src/snapshots/store.js", "src/latest.ts", "contest/a.js", "test/README.md"];
  expect([...tests, ...others].filter(isTestFile)).toEqual(tests);
});

test.each([
  ["hardhat.config.ts", 'solidity: "0.8.1",\nmocha: {\n  timeout: 1,\n},', "timeout: 1", 'fgrep: "a"', "0.8.1"],
  ["pyproject.toml", '[tool.pytest]\naddopts = [\n"-q",\n]\n[project]\nversion = "0.1"', '"-q"', '"-k", "a"', "0.1"],
])("in %s only the part about tests is the tests'", (path, text, setting, narrower, other) => {
  const changes = (from, to) => changesTestSettings(path, () => [text, text.replace(from, to)]);
  expect([changes(setting, narrower), changes(other, "9")]).toEqual([true, false]);
});
