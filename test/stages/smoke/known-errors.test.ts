import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fits, patternsOf, signatureOf } from "../../../src/stages/smoke/error-signature.ts";
import { readKnownErrors } from "../../../src/stages/smoke/known-errors.ts";
import { tempDir, writeFiles } from "../../rig/project.ts";

const isOld = (text, first, second = first) =>
  patternsOf(first, second).some((pattern) => fits(signatureOf(text), pattern));

test.each([
  ["GET http://localhost:3000/api/users/7?_rsc=abcde", "GET http://127.0.0.1:41234/api/users/12?_rsc=1x9zq"],
  ["Syntax error at line 9, column 3 (app.js:9)", "Syntax error at line 112, column 14 (app.js:112)"],
  ["No answer on port 80 after 950 ms (requestId: 7)", "No answer on port 8080 after 1.2s (requestId: 31)"],
  ["Sun Jan 31 2027 09:05:00 GMT+0000: stale", "Mon Feb 01 2027 16:41:20 GMT+0000: stale"],
  ["Sun, 31 Jan 2027 9:05:00 AM: stale", "Mon, 01 Feb 2027 4:41:20 PM: stale"],
  ["Cannot load /assets/index-BxKaaZ_q.js for k3j9x2", "Cannot load /assets/index-D-9fkwpe.js for 7qq81m"],
  ["Error: no map\n    at t (http://a/1.js:1:9)", "Error: no map\n    at Xe (http://a/2.js:4:1)\n    at Provider"],
  ["Mismatch:\n  <Layout>\n-   class=dark", "Mismatch:\n  <Tides>\n    <Layout>\n-     class=dark"],
])("%j is still old as %j", (before, after) => {
  expect(isOld(after, [before])).toBe(true);
});

test.each([
  [
    "Each child needs a key.\n\nCheck the render method of `Nav`.",
    "Each child needs a key.\n\nCheck the render method of `Tides`.",
  ],
  [`${"Long preamble. ".repeat(400)}No map`, `${"Long preamble. ".repeat(400)}No tides`],
  ["404 /api?table=ports", "404 /api?table=tides"],
  ["Request failed, status=404", "Request failed, status=500"],
  ["Wallet error {code: 4001}", "Wallet error {code: 4100}"],
  ["Minified React error #418", "Minified React error #423"],
  ["Cannot load /tide-calendar.js", "Cannot load /tide-forecast.js"],
  [
    "TypeError: no length\n    at Object.drawMap (a.js:1:1)",
    "TypeError: no length\n    at Object.drawTides (a.js:1:1)",
  ],
  ["地图加载失败", "地图加载失败：没有潮汐"],
])("case %# begins alike and is new", (before, after) => {
  expect(isOld(after, [before])).toBe(false);
});

test("a word is passed over only if it changed between two visits, and two steady errors do not make a third old", () => {
  expect(isOld("Job pear failed", ["Job apple failed"], ["Job plum failed"])).toBe(true);
  expect(isOld("Job qwertyuiop failed", ["Job k3j9x2 failed"], ["Job 7qq81m failed"])).toBe(true);
  expect(isOld("Job pear vanished", ["Job apple failed"], ["Job plum failed"])).toBe(false);
  expect(isOld("Job pear failed", ["Job apple failed", "Job plum failed"])).toBe(false);
});

test("any text is old beside itself, and new with one more line", async () => {
  const text = fc.string({ unit: "grapheme", maxLength: 200 });
  const holds = (one) => isOld(one, [one]) && !isOld(`${one}\nand no tides`, [one]);
  await fc.assert(fc.property(text, holds), { seed: 14 });
});

test("the console baseline of release 1 still excuses its errors", async () => {
  const runStateDir = tempDir();
  writeFiles(runStateDir, { "console-baseline.json": '["No map at */tiles*"]\n' });
  const isKnown = await readKnownErrors({ runStateDir, supervisor: { redact: String } });
  const texts = ["No map at http://localhost:3000/tiles?x=1", "No tides"];
  expect(texts.map((text) => isKnown({ kind: "console", text }))).toEqual([true, false]);
});
