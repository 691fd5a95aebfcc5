import { expect, test } from "vitest";
import { errorExcerpt } from "../../src/core/excerpt.ts";

const lines = (amount, text) => Array.from({ length: amount }, (_, at) => `${text} ${at}\n`).join("");
const WARNINGS = lines(500, "npm warn deprecated old-error-lib@1: see lib/a.js:1:1");

test.each([
  ["tsc", "src/a.ts(12,5): error TS2322: Type 'string' is not assignable", "src/a.ts", 12, "TS2322"],
  [
    "tsc --pretty",
    "\x1b[96msrc/a.ts\x1b[0m:\x1b[93m12\x1b[0m:5 - \x1b[91merror\x1b[0m TS2322: no",
    "src/a.ts",
    12,
    "TS2322",
  ],
  [
    "eslint",
    `/w/ok.ts\n  1:1  warning  Unexpected console  no-console\n\n/w/b.ts\n${lines(20, "  2:1  warning  Meh")}  7:3  error  'x' is unused  no-unused-vars\n\n✖ 22 problems (1 error, 21 warnings)`,
    "/w/b.ts",
    7,
    "'x' is unused",
  ],
  [
    "next build",
    "Failed to compile.\n\n./app/(shop)/[id]/page.tsx:9:7\nType error: Property 'x' does not exist.\n\n>  9 | a.x",
    "./app/(shop)/[id]/page.tsx",
    9,
    "Property 'x'",
  ],
  [
    "next build, with no use client",
    "Failed to compile.\n\n./app/x/page.tsx\nError:   x It needs the client directive.\n   ,-[/w/app/x/page.tsx:2:1]\n 2 | import { useState } from 'react';",
    "/w/app/x/page.tsx",
    2,
    "client directive",
  ],
  [
    "webpack",
    "Failed to compile.\n\n./app/x/page.tsx\nError: No such module",
    "./app/x/page.tsx",
    undefined,
    "No such",
  ],
  ["next lint", "./app/page.tsx\n4:7  Error: 'a' is unused.  no-unused-vars", "./app/page.tsx", 4, "'a' is unused"],
  [
    "vitest",
    " ✓ test/error.test.ts (2)\n FAIL  test/a.test.ts > adds\nAssertionError: expected 3 to be 4\n\n- 4\n+ 3\n\n ❯ test/a.test.ts:5:17\n Tests  1 failed",
    "test/a.test.ts",
    5,
    "expected 3 to be 4",
  ],
  [
    "hardhat compile",
    "DeclarationError: Undeclared identifier.\n  --> contracts/Tide.sol:14:9:\n   |\n14 |  hight = 1;\nError HH600: Compilation failed",
    "contracts/Tide.sol",
    14,
    "Undeclared",
  ],
  [
    "hardhat test",
    "  1 failing\n  1) Tide\n   rises:\n     AssertionError: expected 1 to equal 2\n  at f (/w/node_modules/chai/a.js:3:1)\n  at Context.<anonymous> (test/Tide.ts:22:30)",
    "test/Tide.ts",
    22,
    "expected 1 to equal 2",
  ],
  [
    "forge",
    "Error: Compiler run failed:\nError (7576): Undeclared identifier.\n --> src/Tide.sol:8:5:",
    "src/Tide.sol",
    8,
    "7576",
  ],
  [
    "node",
    "file:///w/build.mjs:3\nboom();\n^\n\nReferenceError: boom is not defined",
    "/w/build.mjs",
    3,
    "boom is not",
  ],
])("finds the error of %s amid noise", (_, error, file, line, words) => {
  for (const stdout of [
    `${lines(3000, "compiling")}${error}\n`,
    `${lines(50, "step")}${error}\r\n${lines(3000, "cleaning")}`,
  ]) {
    const excerpt = errorExcerpt({ stdout, stderr: WARNINGS });
    expect(excerpt).toEqual({ file, line, details: expect.stringContaining(words) });
    expect(excerpt.details.length).toBeLessThan(5500);
  }
});

test("an error with a place is kept ahead of log lines that only hold the word", () => {
  const stdout = `${lines(900, "retry failed for item")}src/a.ts(3,1): error TS1005: ';' expected\n${lines(50, "done")}`;
  expect(errorExcerpt({ stdout, stderr: "" })).toMatchObject({ line: 3, details: expect.stringContaining("TS1005") });
});

test("output that names no error keeps its end", () => {
  const { details, file } = errorExcerpt({ stdout: `${lines(900, "step")}the tide table is absent`, stderr: WARNINGS });
  expect(details).toContain("the tide table is absent");
  expect(file).toBeUndefined();
});

test("one huge line is cut", () => {
  expect(errorExcerpt({ stdout: `error ${"a/".repeat(500_000)}`, stderr: "" }).details.length).toBeLessThan(500);
});
