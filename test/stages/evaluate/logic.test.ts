import * as fc from "fast-check";
import { expect, test } from "vitest";
import { looksLikeWriting } from "../../../src/browser/mcp-scripts.ts";
import { isRoute } from "../../../src/browser/mcp-watch.ts";
import { needOf } from "../../../src/stages/evaluate/behaviour.ts";
import { Expectations } from "../../../src/stages/evaluate/expectations.ts";
import { splitIntoConversations } from "../../../src/stages/evaluate/groups.ts";
import { readVerdict } from "../../../src/stages/evaluate/verdict.ts";

test("conversations are bounded, keep the order, and never part a journey or the signer's assertions", async () => {
  const shape = fc.record({
    journey: fc.constantFrom(undefined, undefined, "a", "b"),
    executableWithTestSigner: fc.boolean(),
  });
  await fc.assert(
    fc.property(
      fc.array(shape, { minLength: 1, maxLength: 40 }),
      fc.constantFrom(undefined, 1, 2, 50),
      (shapes, wanted) => {
        const assertions = shapes.map((each, id) => ({ ...each, id }));
        const groups = splitIntoConversations(assertions, { wanted, hasSigner: true });
        const holding = (test) => groups.filter((group) => group.some(test)).length;
        expect(groups.length).toBeLessThanOrEqual(wanted ?? (assertions.length <= 8 ? 1 : 3));
        expect(groups.flat().sort((a, b) => a.id - b.id)).toEqual(assertions);
        for (const group of groups) expect(group).toEqual(group.toSorted((a, b) => a.id - b.id));
        expect(holding((each) => each.executableWithTestSigner)).toBeLessThanOrEqual(1);
        expect(holding((each) => each.journey === "a")).toBeLessThanOrEqual(1);
      },
    ),
    { seed: 9 },
  );
});

test("a verdict is found however it is wrapped, whatever its words", async () => {
  const wrappers = [
    (json) => json,
    (json) => `Checked {all} of it.\r\n\`\`\`json\r\n${json}\r\n\`\`\`\r\nBye.`,
    (json) => `My verdict: ${json}`,
    (json) => `{"type":"system"}\n${JSON.stringify({ type: "result", result: `Here:\n${json}` })}\n`,
  ];
  await fc.assert(
    fc.property(
      fc.string({ minLength: 1 }),
      fc.constantFrom(...wrappers),
      fc.constantFrom(0, 2),
      (message, wrap, indent) => {
        const json = JSON.stringify({ passed: false, issues: [{ id: "x", assertion: "e2", message }] }, null, indent);
        expect(readVerdict(wrap(json), ["E1", "E2"])).toMatchObject({
          passed: false,
          issues: [{ assertion: "E2", message }],
        });
      },
    ),
    { seed: 9 },
  );
  expect(readVerdict("Everything passed.", ["C1"])).toBeUndefined();
  expect(readVerdict('{"passed":true,"assertions":[{"id":"C1","passed":true}]}', ["C1", "C2"]).holding).toEqual(["C1"]);
});

test.each([
  ["() => document.getElementById('a').textContent.replace(/x/g, '') === 'b'", false],
  ["async () => { const r = await fetch('/api', { method: 'POST' }); return r.status >= 400; }", false],
  ["() => [...document.links].map((a) => a.href).length + localStorage.getItem('k')", false],
  ["() => { document.body.innerHTML += 'x' }", true],
  ["(el) => { el['textContent'] = 'x' }", true],
  ["() => document.body.insertAdjacentHTML('beforeend', 'x')", true],
  ["() => Object.assign(document.body, { innerText: 'x' })", true],
  ["() => { fetch = async () => new Response('[]') }", true],
  ["() => document.body['app' + 'end']('x')", true],
])("%s looks like writing: %s", (source, expected) => {
  expect(looksLikeWriting(source)).toBe(expected);
});

test.each([
  ["/tides/", "/tides?port=Brest", true],
  ["/ports/7", "/ports/[id]", true],
  ["/ports/7", "/ports/{id}", true],
  ["/ports", "/ports/:id", false],
  ["/docs/a/b", "/docs/*", true],
  ["/caf%C3%A9", "/café", true],
  ["/tides", "/", false],
])("%s is the route %s: %s", (path, route, expected) => {
  expect(isRoute(path, route)).toBe(expected);
});

test.each([
  [{ statement: "Clicking Save stores the note." }, "action"],
  [{ statement: "A note can be deleted." }, "action"],
  [{ statement: "While the rate is loading, a spinner shows." }, "action"],
  [{ statement: "The total is right.", howToVerify: "Open the page and enter 3." }, "action"],
  [{ statement: "Notes survive a page reload." }, "reload"],
  [{ statement: "Le total est juste.", source: { needsAction: true } }, "action"],
  [{ statement: "Sorting options are listed.", source: { needsAction: false } }, undefined],
  [{ statement: "Clicking Send asks for a wallet.", walletRequired: true }, undefined],
  [{ statement: "The page has a Save button, a search box and a Refresh link." }, undefined],
  [{ statement: "Each row shows its type and when it was added.", howToVerify: "Open /notes." }, undefined],
])("%j needs %s", (assertion, need) => {
  expect(needOf({ source: {}, ...assertion })).toBe(need);
});

test.each([
  [{ see: "Note stored" }, { see: "Note saved" }, undefined],
  [{ see: "Milk", count: 1 }, { see: "li", by: "selector", count: 1 }, undefined],
  [{ see: "Thank you" }, { saw: "Thank you" }, undefined],
  [{ see: "Milk" }, { saw: "Milk" }, "you typed"],
  [{ see: "Thank you" }, { see: "Notes" }, "the assertion itself"],
  [{ see: "Milk" }, { see: "No notes" }, "you typed"],
  [{ see: "Milk", count: 1 }, { see: "Milk", count: 2 }, "another answer"],
  [{ order: ["a", "b"] }, { order: ["b", "a"] }, "another answer"],
  [{ see: "Stored" }, { notSee: "Error" }, "same kind"],
])("withdrawing %j for %j is refused: %s", (failed, replacement, refusal) => {
  const expectations = new Expectations({ statement: 'It says "Thank you".' });
  expectations.enter(failed, "it is not there");
  const withdraw = () => expectations.withdraw("a slip", [replacement], ["Milk"]);
  if (refusal) expect(withdraw).toThrow(refusal);
  else withdraw();
  expect(expectations.failure() !== undefined).toBe(refusal !== undefined);
});
