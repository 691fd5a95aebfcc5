import { Interface } from "ethers";
import { expect, test } from "vitest";
import { mirrorCheck } from "../../src/chain/mirror-check.ts";
import { chainValidation, mirrorAssertion } from "../../src/recipe/schema/chain.ts";
import { FEE, HBAR, Refused } from "../rig/hedera/ledger.ts";
import { startHedera } from "../rig/hedera.ts";
import { openOn, takingLong } from "./open-chain.ts";

async function inAttempt(options) {
  const hedera = await startHedera();
  const chain = await openOn(hedera, options);
  await chain.begin();
  const summaryIf = (holds) => async (assertion) => {
    const evidence = await chain.verify(assertion);
    expect(evidence, JSON.stringify(assertion)).toMatchObject({ holds });
    return evidence.summary;
  };
  return { ...hedera, ...chain, passes: summaryIf(true), fails: summaryIf(false) };
}

test("only the signer's own successful transactions of this attempt count", async () => {
  const { ledger, addAccount, signer, act, begin, passes, fails } = await inAttempt();
  const stranger = addAccount().id;
  const pay = (from, to) => (record) => {
    ledger.moveHbar(record, from, -HBAR);
    ledger.moveHbar(record, to, HBAR);
  };
  act("CRYPTOTRANSFER", pay(signer, stranger));
  await passes({ transaction: "TransferTransaction" });

  await begin();
  act("CRYPTOTRANSFER", pay(stranger, signer), { payer: stranger });
  expect(await fails({ transaction: "any" })).toContain("made no transaction");

  act("CRYPTOTRANSFER", () => {
    throw new Refused("INVALID_SIGNATURE");
  });
  expect(await fails({ transaction: "CRYPTOTRANSFER" })).toContain("sent CRYPTOTRANSFER (INVALID_SIGNATURE)");

  act("CRYPTOTRANSFER", pay(signer, stranger), { payer: stranger, memo: "sponsored tip" });
  await passes({ transaction: { type: "CRYPTOTRANSFER", memo: "tip" } });
  await fails({ transaction: { type: "CRYPTOTRANSFER", atLeast: 2 } });
  await fails({ transaction: { type: "CRYPTOTRANSFER", memo: "refund" } });
  await fails({ transaction: "TOKENMINT" });
});

test.each([-90_000, 90_000])("a journey sees only what followed it, with consensus %d ms off", async (skewMs) => {
  const hedera = await startHedera();
  hedera.ledger.skewMs = skewMs;
  const { verify, act, begin } = await openOn(hedera);
  await begin();
  const firstJourney = Date.now();
  act("TOKENASSOCIATE");
  expect(await verify({ transaction: "any" }, firstJourney)).toMatchObject({ holds: true });
  expect(await verify({ transaction: "any" }, Date.now())).toMatchObject({ holds: false });
});

test("a topic message is joined from its chunks, across pages and among other messages", async () => {
  const { mirror, addAccount, act, passes, fails } = await inAttempt();
  mirror.pageSize = 2;
  const send = (message, chunk, fields) =>
    act("CONSENSUSSUBMITMESSAGE", (record) => Object.assign(record, { entity: "0.0.77", message, chunk }), fields);
  const bytes = Buffer.from("Marée haute à Brest");
  send(bytes.subarray(4), { validStart: "1.1", number: 2, total: 2 });
  send(Buffer.from("Low water"), undefined, { payer: addAccount().id });
  send(Buffer.from("Storm warning"), { validStart: "2.2", number: 1, total: 2 });
  send(bytes.subarray(0, 4), { validStart: "1.1", number: 1, total: 2 });

  await passes({ topicMessage: { topic: "0.0.77", contains: ["Marée", "Brest"], matches: "^Marée .* Brest$" } });
  await fails({ topicMessage: { topic: "0.0.78" } });
  await fails({ topicMessage: { contains: "Low water" } });
  expect(await fails({ topicMessage: { contains: "Storm" } })).toContain("only 1 of the 2 chunks");
});

test("token amounts are exact beyond 2^53, and NFTs are counted", async () => {
  const { ledger, addAccount, signer, act, passes, fails } = await inAttempt();
  const friend = addAccount();
  const create = (fields) =>
    act("TOKENCREATION", (record) => ledger.createToken(record, { treasury: signer, ...fields })).entity;
  const coin = create({ name: "Tide", symbol: "TIDE", decimals: 2 });
  const badge = create({ symbol: "BADGE", nft: true });
  act("TOKENMINT", (record) => ledger.moveToken(record, coin, signer, 9_007_199_254_740_993n));
  act("TOKENMINT", (record) => [1, 2].map((serial) => ledger.moveNft(record, badge, serial, null, signer)));
  act("CRYPTOTRANSFER", (record) => {
    ledger.moveToken(record, coin, signer, -250n);
    ledger.moveToken(record, coin, friend.id, 250n);
    ledger.moveNft(record, badge, 2, signer, friend.id);
  });

  await passes({ tokenCreated: { name: "Tide", symbol: "TIDE", type: "fungible" } });
  await fails({ tokenCreated: { symbol: "TIDE", type: "nft" } });
  await passes({ tokenMinted: { token: "TIDE", amount: "90071992547409.93" } });
  await fails({ tokenMinted: { token: "TIDE", amount: "90071992547409.92" } });
  await passes({ tokenMinted: { token: badge, amount: 2 } });
  await fails({ tokenMinted: { token: badge, amount: { atLeast: 2.5 } } });
  await passes({ tokenTransferred: { token: "Tide", to: friend.evmAddress, amount: 2.5 } });
  await passes({ tokenTransferred: { token: "BADGE", to: friend.id } });
  await fails({ tokenTransferred: { to: "signer" } });
  await passes({ balanceChange: { token: "BADGE", by: 1 } });
  expect(await fails({ balanceChange: { account: friend.id, token: "TIDE", by: 3 } })).toContain("by 2.5 TIDE");
});

test("a balance change leaves out fees, and is not judged on the part that the mirror shows first", async () => {
  const { ledger, mirror, addAccount, signer, act, passes, fails } = await inAttempt({
    env: { HARNESS_CHAIN_GRACE_S: "0.05" },
  });
  const shop = addAccount().id;
  const pay = () =>
    act("CRYPTOTRANSFER", (record) => {
      ledger.moveHbar(record, signer, -2n * HBAR);
      ledger.moveHbar(record, shop, 2n * HBAR);
    });
  await fails({ balanceChange: { by: { atMost: 0 } } });
  pay();
  await passes({ balanceChange: { by: -2 } });
  await passes({ balanceChange: { account: shop, by: { atLeast: 1.5, atMost: 2 } } });

  mirror.lagMs = 200;
  pay();
  expect(await fails({ balanceChange: { by: -2 } })).toContain("-4 HBAR");
});

test("contract calls through a relay are judged by their result, events, children and revert reason", async () => {
  const { ledger, addAccount, signer, evmAddress, act, passes, fails } = await inAttempt();
  const relay = addAccount().id;
  const vote = "vote(uint256 choice) returns (uint256)";
  const event = "Voted(address indexed voter, string indexed poll, uint256 choice)";
  const abi = new Interface([`function ${vote}`, "function close()", `event ${event}`, "error NotOwner()"]);
  const call = (contract, effect = () => {}) =>
    act(
      "ETHEREUMTRANSACTION",
      (record) => {
        record.contract = { id: "0.0.500", sender: signer, ...contract };
        effect(record);
      },
      { payer: relay },
    );
  const failWith = (status) => () => {
    throw new Refused(status);
  };
  const input = abi.encodeFunctionData("vote", [2]);
  call({ input, sender: relay });
  call({ input: "0x60806040", deployed: true });
  await fails({ contractCall: {} });

  const token = ledger.genesis(
    () => act("TOKENCREATION", (record) => ledger.createToken(record, { treasury: relay }), { payer: relay }).entity,
  );
  const logs = [abi.encodeEventLog("Voted", [evmAddress, "moon", 2])];
  call({ input, logs, output: abi.encodeFunctionResult("vote", [2n ** 70n]) }, (record) => {
    record.children.push({ name: "TOKENMINT", tokenTransfers: [{ token_id: token, account: relay, amount: 5n }] });
    ledger.moveHbar(record, signer, -HBAR - FEE);
    ledger.moveHbar(record, relay, FEE);
  });
  await passes({ contractCall: { contract: "0.0.500", function: vote, returns: String(2n ** 70n) } });
  await fails({ contractCall: { function: vote, returns: 1 } });
  await fails({ contractCall: { contract: "0.0.501" } });
  await passes({ contractCall: { event, eventArgs: { voter: "signer", poll: "moon", choice: 2 } } });
  expect(await fails({ contractCall: { event, eventArgs: { choice: 3 } } })).toContain("choice: 2");
  await fails({ contractCall: { event: "Closed()" } });
  await passes({ tokenMinted: { amount: 5 } });
  await passes({ balanceChange: { by: -1 } });

  call({ input }, failWith("INSUFFICIENT_GAS"));
  await fails({ contractReverts: { function: vote } });
  call({ input, error: abi.encodeErrorResult("Error", ["Already voted"]) }, failWith("CONTRACT_REVERT_EXECUTED"));
  call(
    { input: abi.encodeFunctionData("close"), error: abi.encodeErrorResult("NotOwner") },
    failWith("CONTRACT_REVERT_EXECUTED"),
  );
  await passes({ contractReverts: { function: "vote(uint)", reason: "Already voted" } });
  await passes({ contractReverts: { function: "close()", reason: "NotOwner()" } });
  await fails({ contractReverts: { function: "close()", reason: "Already voted" } });
  await fails({ contractCall: { function: "close()" } });
});

test("the mirror's cache hides neither a call nor a second payment", async () => {
  const { ledger, addAccount, signer, act, passes, fails } = await inAttempt();
  const [relay, shop] = [addAccount().id, addAccount().id];
  const pay = (record) => {
    record.contract = { id: "0.0.500", sender: signer, input: "0x12345678" };
    ledger.moveHbar(record, signer, -HBAR - FEE);
    ledger.moveHbar(record, relay, FEE);
    ledger.moveHbar(record, shop, HBAR);
  };
  await fails({ contractCall: {} });
  act("ETHEREUMTRANSACTION", pay, { payer: relay });
  await passes({ contractCall: {} });
  act("ETHEREUMTRANSACTION", pay, { payer: relay });
  expect(await fails({ balanceChange: { by: -1 } })).toContain("-2 HBAR");
});

test("an assertion with `from` is reported as skipped until its step", async () => {
  const assertions = [{ name: "minted", from: "./prds/02.md", tokenMinted: {} }];
  const config = chainValidation.parse({ network: "local", assertions });
  const verify = async (due) => due.map(() => ({ holds: false, summary: "", links: [] }));
  const outcomeAfter = (...ids) =>
    mirrorCheck(
      config.assertions,
      ids.map((id) => ({ id })),
      verify,
      () => {},
    ).run();
  expect(await outcomeAfter("prds/01.md")).toEqual({ kind: "pass", skipped: expect.stringContaining("prds/02.md") });
  expect(await outcomeAfter("prds/01.md", "prds/02.md", "prds/03.md")).toMatchObject({
    findings: [{ id: "chain:minted" }],
  });
});

test("lag and rate limits are waited out, but a stalled or broken mirror is a fault", async () => {
  const { mirror, act, passes, verify } = await inAttempt();
  const statuses = [429, 503, 429];
  mirror.intercept = () => statuses.shift();
  mirror.lagMs = 500;
  act("TOKENASSOCIATE");
  await passes({ transaction: "TOKENASSOCIATE" });

  mirror.lagMs = Number.POSITIVE_INFINITY;
  mirror.intercept = takingLong();
  await expect(verify({ transaction: "TOKENBURN" })).rejects.toMatchObject({
    fault: { cause: expect.stringContaining("behind") },
  });
  mirror.intercept = takingLong(502);
  await expect(verify({ transaction: "TOKENBURN" })).rejects.toMatchObject({
    fault: { cause: expect.stringContaining("HTTP 502") },
  });
});

test("the evaluator's tool decodes messages, is never served from the cache, keeps large numbers and stays under /api/v1", async () => {
  const { ledger, mirror, tools, act } = await inAttempt();
  const rich = ledger.genesis(() => ledger.addAccount({ balance: 2n ** 62n + 1n }));
  act("CONSENSUSSUBMITMESSAGE", (record) => Object.assign(record, { entity: "0.0.77", message: "High water" }));
  const get = (path) => tools.mirror_get.execute({ path });

  expect(await get("/api/v1/topics/0.0.77/messages")).toContain('"message_text":"High water"');
  expect(await get(`${mirror.url}/api/v1/accounts/${rich}`)).toContain(`"balance":${2n ** 62n + 1n}`);
  ledger.genesis(() => Object.assign(ledger.account(rich), { balance: 7n }));
  expect(await get(`/api/v1/accounts/${rich}`)).toContain('"balance":7');
  expect(await get("tokens/0.0.9")).toContain("HTTP 404");
  await expect(get("/api/v1/../../admin")).rejects.toThrow("under /api/v1/");
});

test.each([
  [{ transaction: "CRYPTOTRANSFERR" }, "transaction type"],
  [{ topicMessage: { contain: "tide" } }, "unknown condition"],
  [{ tokenCreated: {}, tokenMinted: {} }, "exactly one"],
  [{ tokenMinted: { amount: 2 ** 60 } }, "in quotes"],
])("%j is refused", (assertion, message) => {
  expect(JSON.stringify(mirrorAssertion.safeParse(assertion).error?.issues)).toContain(message);
});
