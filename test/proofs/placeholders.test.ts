import { expect, test } from "vitest";
import { fillPlaceholders, withPlaceholders } from "../../src/browser/actors.ts";

const alice = { name: "alice", accountId: "0.0.12", evmAddress: `0xab12${"0".repeat(32)}cd34` };

test("an actor's address and id become placeholders and come back, and a longer id is left alone", () => {
  const step = { see: `${alice.evmAddress} is 0xab12...cd34 and 0.0.12, not 0.0.123` };
  const saved = withPlaceholders(step, [alice]);
  expect(saved.see).toBe("{{alice.evmAddress}} is {{alice.shortAddress}} and {{alice.accountId}}, not 0.0.123");
  expect(fillPlaceholders(saved, [alice])).toEqual(step);
});

test("where a mirror step takes an account, it gets the actor's name", () => {
  const paying = (account) => ({ mirror: { balanceChange: { account, by: 1 } } });
  expect(withPlaceholders(paying(alice.evmAddress), [alice])).toEqual(paying("alice"));
});
