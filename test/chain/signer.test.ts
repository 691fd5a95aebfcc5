import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { chainHealth } from "../../src/chain/health.ts";
import { accountLink, networkOf, transactionLink } from "../../src/chain/network.ts";
import { chainValidation } from "../../src/recipe/schema/chain.ts";
import { HBAR } from "../rig/hedera/ledger.ts";
import { signerFiles, startHedera } from "../rig/hedera.ts";
import { tempDir } from "../rig/project.ts";
import { openOn, takingLong } from "./open-chain.ts";

const faultSaying = (text) => ({ fault: { cause: expect.stringContaining(text) } });

test("the key is saved before funding, and BUSY or a lost answer never funds twice", async () => {
  const hedera = await startHedera({ curve: "ED25519" });
  const stateDir = tempDir();
  const answers = ["BUSY", "BUSY", "drop"];
  let atFunding = null;
  hedera.node.intercept = () => {
    atFunding ??= signerFiles(stateDir).map((path) => ({
      mode: statSync(path).mode & 0o777,
      ...JSON.parse(readFileSync(path)),
    }));
    return answers.shift();
  };
  const chain = await openOn(hedera, { stateDir });

  const { evmAddress } = chain;
  expect(atFunding).toMatchObject([{ version: 1, mode: 0o600, evmAddress }]);
  expect(hedera.signers()).toMatchObject([{ evmAddress, balance: 100n * HBAR, associations: -1 }]);
  await chain.close();
  expect([hedera.stranded(), signerFiles(stateDir)]).toEqual([0, []]);
});

test("a top-up waits for the mirror to show what was spent, and an operator out of funds is a fault", async () => {
  const hedera = await startHedera({ balance: 20n * HBAR });
  const { signer, act, begin, close, told } = await openOn(hedera);
  const spend = () => act("CRYPTOTRANSFER", (record) => hedera.ledger.moveHbar(record, signer, -7n * HBAR));
  hedera.mirror.lagMs = 200;
  spend();
  await begin();
  expect(hedera.signers()[0].balance).toBe(10n * HBAR);
  expect(told()).toContain("Topped up");

  spend();
  await expect(begin()).rejects.toMatchObject(faultSaying("out of funds"));
  await close();
  expect(hedera.signers()[0].deleted).toBe(true);
});

test("a refused creation leaves no key behind, and one with no answer keeps it", async () => {
  const hedera = await startHedera({ balance: 5n * HBAR });
  const stateDir = tempDir();
  await expect(openOn(hedera, { stateDir })).rejects.toMatchObject(faultSaying("INSUFFICIENT_PAYER_BALANCE"));
  expect(signerFiles(stateDir)).toEqual([]);

  hedera.node.intercept = takingLong("BUSY");
  await expect(openOn(hedera, { stateDir })).rejects.toMatchObject(faultSaying("BUSY"));
  expect(signerFiles(stateDir)).toHaveLength(1);
});

/** Gives the signer a fungible token and twelve NFTs from another treasury. */
function airdrop({ ledger, addAccount }, { signer, act }) {
  const treasury = addAccount().id;
  const create = (fields) =>
    act("TOKENCREATION", (record) => ledger.createToken(record, { treasury, ...fields })).entity;
  const [coin, badge] = [create(), create({ nft: true })];
  act("CRYPTOTRANSFER", (record) => {
    ledger.moveToken(record, coin, signer, 2n ** 60n);
    for (let serial = 1; serial <= 12; serial++) ledger.moveNft(record, badge, serial, null, signer);
  });
  return {
    coin,
    returned: () =>
      [coin, badge].map((id) => ledger.account(treasury).holdings.get(id)).map((held) => held?.length ?? held),
  };
}

test("held tokens go back to their treasury so that the account can be deleted", async () => {
  const hedera = await startHedera();
  const chain = await openOn(hedera);
  Object.assign(hedera.mirror, { lagMs: 200, pageSize: 5 });
  const { returned } = airdrop(hedera, chain);
  await chain.close();

  expect(returned()).toEqual([2n ** 60n, 12]);
  expect([hedera.signers()[0].deleted, hedera.stranded(), signerFiles(chain.stateDir)]).toEqual([true, 0, []]);
});

test("a paused token blocks the deletion, but neither the other tokens nor the HBAR", async () => {
  const hedera = await startHedera();
  const chain = await openOn(hedera);
  const { coin, returned } = airdrop(hedera, chain);
  hedera.ledger.token(coin).paused = true;
  await chain.close();

  expect(returned()).toEqual([undefined, 12]);
  expect([hedera.signers()[0].balance, signerFiles(chain.stateDir)]).toEqual([0n, []]);
  expect(chain.told()).toContain("left behind");
});

test.each([
  ["ACCOUNT_HAS_PENDING_AIRDROPS", "AIRDROPS"],
  ["UNKNOWN_TO_THE_SDK", "status 9999"],
])("a deletion that is refused with %s still returns the HBAR", async (status, shown) => {
  const hedera = await startHedera();
  const { close, told, stateDir } = await openOn(hedera);
  hedera.node.intercept = (name) => name === "CRYPTODELETE" && status;
  await close();
  expect([hedera.stranded(), signerFiles(stateDir)]).toEqual([0, []]);
  expect(told()).toMatch(new RegExp(`left behind.*${shown}`));
});

test("a signer is reused after a failed sweep or `sweepBack: false`, but never while in use or once deleted", async () => {
  const hedera = await startHedera();
  const first = await openOn(hedera);
  const { stateDir } = first;
  const meanwhile = await openOn(hedera, { stateDir });
  expect(meanwhile.signer).not.toBe(first.signer);
  await meanwhile.close();

  hedera.node.intercept = () => "INSUFFICIENT_TX_FEE";
  await first.close();
  expect(first.told()).toMatch(/Could not sweep.*INSUFFICIENT_TX_FEE.*hedera-harness sweep/);

  hedera.node.intercept = () => undefined;
  const kept = await openOn(hedera, { stateDir, config: { sweepBack: false } });
  await kept.close();
  expect([kept.signer, hedera.stranded()]).toEqual([first.signer, 100]);

  hedera.ledger.account(first.signer).deleted = true;
  const replaced = await openOn(hedera, { stateDir });
  expect(replaced.signer).not.toBe(first.signer);
  expect(signerFiles(stateDir)).toHaveLength(1);
});

test("an actor is made once, judged on its own transactions, topped up and swept", async () => {
  const hedera = await startHedera();
  const { ledger } = hedera;
  const { signer, begin, account, accounts, act, verify, transactions, close, secrets, stateDir } =
    await openOn(hedera);
  await begin();
  const [alice, again] = await Promise.all([account("alice"), account("alice")]);
  const hbarOfAlice = () => ledger.account(alice.accountId).balance / HBAR;
  expect([again, [...accounts.keys()], hbarOfAlice()]).toEqual([alice, ["signer", "alice"], 25n]);
  expect(secrets).toContain(alice.key.privateKey);
  expect(await transactions()).toEqual([]);

  act("TOKENASSOCIATE", undefined, { payer: alice.accountId });
  act("CRYPTOTRANSFER", (record) => {
    ledger.moveHbar(record, alice.accountId, -2n * HBAR);
    ledger.moveHbar(record, signer, 2n * HBAR);
  });
  expect(await verify({ as: "alice", balanceChange: { account: "signer", by: 2 } })).toMatchObject({ holds: true });
  expect(await verify({ as: "alice", transaction: "TOKENASSOCIATE" })).toMatchObject({ holds: true });
  expect(await verify({ transaction: "TOKENASSOCIATE" })).toMatchObject({ holds: false });
  expect((await transactions()).map(({ record }) => record.name)).toEqual(["TOKENASSOCIATE", "CRYPTOTRANSFER"]);

  await begin();
  expect([hbarOfAlice(), await transactions()]).toEqual([25n, []]);
  await Promise.all([account("bob"), close()]);
  expect([hedera.signers().length, hedera.stranded(), signerFiles(stateDir)]).toEqual([3, 0, []]);
});

test("actors that an earlier run left are reused by name, and swept even if nobody asks for them", async () => {
  const hedera = await startHedera();
  const first = await openOn(hedera, { config: { sweepBack: false } });
  const [, bob] = await Promise.all([first.account("alice"), first.account("bob")]);
  await first.close();

  const { signer, account, accounts, close, stateDir } = await openOn(hedera, { stateDir: first.stateDir });
  expect([signer, (await account("bob")).accountId]).toEqual([first.signer, bob.accountId]);
  expect([...accounts.keys()]).toEqual(["signer", "bob"]);
  await close();
  expect([hedera.signers().length, hedera.stranded(), signerFiles(stateDir)]).toEqual([3, 0, []]);
});

test.each([
  { centsPerHbar: 6, operator: 1000, signer: 200, alice: 50 },
  { centsPerHbar: 1, operator: 1000, signer: 250, alice: 62.5 },
  { centsPerHbar: undefined, operator: 1000, signer: 100, alice: 25 },
  { centsPerHbar: 6, operator: 1000, fundingHbar: 20, signer: 20, alice: 10 },
  { centsPerHbar: 6, operator: 100, signer: 69, alice: 10, short: true },
  { centsPerHbar: 6, operator: 11, signer: 10, short: true },
])("funding, which doctor foretells: %j", async ({ centsPerHbar, operator, fundingHbar, signer, alice, short }) => {
  const hedera = await startHedera({ balance: BigInt(operator) * HBAR });
  hedera.mirror.centsPerHbar = centsPerHbar;
  expect(await chainHealth(chainValidation.parse(hedera.chainValidation({ fundingHbar })), hedera.env)).toMatchObject([
    { status: short ? "warn" : "ok", message: expect.stringContaining(`The signer gets ${signer} HBAR`) },
  ]);
  const { begin, account, told } = await openOn(hedera, { config: { fundingHbar } });
  await begin();
  if (alice) await account("alice");
  const given = hedera.signers().map(({ balance }) => Number(balance / 1000n) / 100_000);
  expect([given, told().includes("cannot spare")]).toEqual([alice ? [signer, alice] : [signer], Boolean(short)]);
});

test("testnet's links lead to HashScan", () => {
  const network = networkOf({ network: "testnet" }, {});
  expect([accountLink(network, "0.0.7").url, transactionLink(network, "0.0.7-1700000000-000000005").url]).toEqual([
    "https://hashscan.io/testnet/account/0.0.7",
    "https://hashscan.io/testnet/transaction/0.0.7-1700000000-000000005",
  ]);
});
