import { expect, test } from "vitest";
import { pathMatcher } from "../../src/core/globs.ts";

test.each([
  ["app/(shop)/[id]/page.tsx", "app/(shop)/[id]/page.tsx", true],
  ["app/[id]/*.tsx", "app/[id]/page.tsx", true],
  ["app/[id]/*.tsx", "app/i/page.tsx", false],
  ["app/[...slug]/**", "app/[...slug]/a/page.tsx", true],
  ["./contracts/", "contracts/deep/.keep", true],
  ["contracts", "contracts-old/a.sol", false],
  ["**/*.{sol,vy}", ".hidden/a.sol", true],
  ["test:*", "test:unit", true],
])("%s against %s is %s", (pattern, path, expected) => {
  expect(pathMatcher([pattern])(path)).toBe(expected);
});

test("no pattern matches nothing", () => {
  expect(pathMatcher([])("a")).toBe(false);
});
