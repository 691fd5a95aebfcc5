import { expect, test } from "vitest";
import { claimsOf } from "../../src/proofs/claims.ts";
import { briefHash } from "../../src/proofs/format.ts";

const assertion = (id, statement, more = {}) => ({ id, statement, ...more, source: { statement, ...more } });
const step = (brief, assertions, file = "contract.json") => ({
  id: `${brief}.md`,
  brief,
  contract: { path: `/app/${file}`, assertions },
});
const recipe = (increments, name = "tides") => ({ name, root: "/app", increments });
const tides = assertion("C1", "Tides are shown.");
const proof = { recipe: "tides", contract: "contract.json", brief: briefHash("one"), assertion: tides, steps: [] };

function outcome(increments, name) {
  const { claims, outdated } = claimsOf(recipe(increments, name), increments.at(-1), [proof]);
  const shown = claims.map(
    ({ id, isNew, own }) => `${id.replace(/-\w{10}$/, "-<hash>")} ${isNew ? "judge" : own ? "replay" : "floor"}`,
  );
  return [...shown, ...outdated.map(() => "outdated")];
}

test.each([
  ["the same brief", [step("one", [tides])], ["C1 replay"]],
  ["another severity", [step("one", [assertion("c1", tides.statement, { severity: "minor" })])], ["c1 replay"]],
  ["a contract that increments share", [step("one", [tides]), step("two", [tides])], ["C1 replay"]],
  ["a changed brief", [step("one, amended", [tides])], ["C1 judge"]],
  ["a reworded assertion", [step("one", [assertion("C1", "Tides are right.")])], ["C1 judge", "outdated"]],
  [
    "new steps to verify it",
    [step("two", [assertion("C1", tides.statement, { howToVerify: "Look." })])],
    ["C1 judge", "outdated"],
  ],
  ["a dropped assertion", [step("one", [assertion("C2", "Wind.")])], ["C2 judge", "outdated"]],
  ["the next feature's brief and contract", [step("two", [assertion("C2", "Wind.")])], ["C1 floor", "C2 judge"]],
  [
    "an id that two contracts use",
    [step("one", [tides]), step("two", [assertion("C1", "Wind.")], "two.json")],
    ["C1-<hash> floor", "C1 judge"],
  ],
])("a proof after %s", (_change, increments, expected) => {
  expect(outcome(increments)).toEqual(expected);
});

test("another recipe's proof stays a floor, though it had the same file and id", () => {
  expect(outcome([step("two", [assertion("C1", "Wind.")])], "wind")).toEqual(["C1-<hash> floor", "C1 judge"]);
});
