import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isAt } from "../../src/browser/expectation.ts";
import { containsPhrase } from "../../src/browser/page-text.ts";

test.each([
  ["a banana", "NaN", false],
  ["Nantes", "NaN", false],
  ["$NaN.00", "NaN", true],
  ["Height\u200b\u200bNaN\u200b", "NaN", true],
  ["APPLICATION\n\u200b  ERROR: oops", "Application error", true],
  ["été", "t", false],
  ["cafe\u0301", "café", true],
  ["页面加载失败了", "加载失败", true],
  ["1500 items", "500", false],
  ["$\u200b5\u200b each", "$5", true],
])("forbidden text: %j holds %j: %s", (text, phrase, holds) => {
  expect(containsPhrase(text, phrase, true)).toBe(holds);
});

test.each([
  ["Tide tables", "Tide table", true],
  ["Disconnected", "Connected", false],
  ["15 items", "5 items", false],
  ["1.5 items", "5 items", false],
  ["Total 5.2", "Total 5", false],
  ["Total 5.", "Total 5", true],
])("expected text: %j holds %j: %s", (text, phrase, holds) => {
  expect(containsPhrase(text, phrase)).toBe(holds);
});

test("any phrase is text, never a pattern", async () => {
  const phrases = fc.oneof(fc.string(), fc.string({ unit: "grapheme" })).filter((phrase) => phrase.trim() !== "");
  await fc.assert(
    fc.property(
      phrases,
      (phrase) => containsPhrase(`before\n${phrase}\nafter`, phrase, true) && !containsPhrase("", phrase),
    ),
    { seed: 1, numRuns: 100 },
  );
});

test.each([
  ["/tides/", "/tides", true],
  ["/tides?port=Brest&day=1#top", "/tides?port=Brest", true],
  ["/tides?port=Cork", "/tides?port=Brest", false],
  ["/tides/brest", "/tides", false],
  ["/caf%C3%A9", "/café", true],
  ["/#/a", "/#/b", false],
])("the address %s is at %s: %s", (address, path, holds) => {
  expect(isAt(`http://localhost:3000${address}`, path)).toBe(holds);
});
