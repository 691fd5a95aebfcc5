import fc from "fast-check";
import { expect, test } from "vitest";
import { looksLikeWriting } from "../../../src/browser/mcp-scripts.ts";
import { isRoute } from "../../../src/browser/mcp-watch.ts";
import { splitIntoConversations } from "../../../src/stages/evaluate/groups.ts";
import { readVerdict } from "../../../src/stages/evaluate/verdict.ts";

test("conversations are bounded, keep the order, and never part a journey or the signer's assertions", () => {
  const shape = fc.record({
    journey: fc.constantFrom(undefined, undefined, "a", "b"),
    executableWithTestSigner: fc.boolean(),
  });
  fc.assert(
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

test("a verdict is found however it is wrapped, whatever its words", () => {
  const wrappers = [
    (json) => json,
    (json) => `Checked {all} of it.\r\n\`\`\`json\r\n${json}\r\n\`\`\`\r\nBye.`,
    (json) => `My verdict: ${json}`,
    (json) => `{"type":"system"}\n${JSON.stringify({ type: "result", result: `Here:\n${json}` })}\n`,
  ];
  fc.assert(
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
