import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { accountLink, networkOf, transactionLink } from "../../src/chain/network.ts";
import { HBAR } from "../rig/hedera/ledger.ts";
import { signerFiles, startHedera } from "../rig/hedera.ts";
import { tempDir } from "../rig/project.ts";
import { openOn } from "./open-chain.ts";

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

  const { evmAddress } = chain.access.signer;
  expect(atFunding).toMatchObject([{ version: 1, mode: 0o600, evmAddress }]);
  expect(hedera.signers()).toMatchObject([{ evmAddress, balance: 10n * HBAR, associations: -1 }]);
  await chain.close();
  expect([hedera.stranded(), signerFiles(stateDir)]).toEqual([0, []]);
});

test("a top-up waits for the mirror to show what was spent, and an operator out of funds is a fault", async () => {
  const hedera = await startHedera({ balance: 20n * HBAR });
  const { signer, act, beginAttempt, close, told } = await openOn(hedera);
  const spend = () => act("CRYPTOTRANSFER", (record) => hedera.ledger.moveHbar(record, signer, -7n * HBAR));
  hedera.mirror.lagMs = 200;
  spend();
  await beginAttempt();
  expect(hedera.signers()[0].balance).toBe(10n * HBAR);
  expect(told()).toContain("Topped up");

  spend();
  await expect(beginAttempt()).rejects.toMatchObject(faultSaying("out of funds"));
  await close();
  expect(hedera.signers()[0].deleted).toBe(true);
});

test("a refused creation leaves no key behind, and one with no answer keeps it", async () => {
  const hedera = await startHedera({ balance: 5n * HBAR });
  const stateDir = tempDir();
  await expect(openOn(hedera, { stateDir })).rejects.toMatchObject(faultSaying("INSUFFICIENT_PAYER_BALANCE"));
  expect(signerFiles(stateDir)).toEqual([]);

  hedera.node.intercept = () => "BUSY";
  await expect(openOn(hedera, { stateDir, env: { HARNESS_CHAIN_TIMEOUT_S: "3" } })).rejects.toMatchObject(
    faultSaying("BUSY"),
  );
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

test("a signer is reused after a failed sweep or `sweepBack: false`, but never while in use or once deleted", async () => {
  const hedera = await startHedera();
  const first = await openOn(hedera);
  const { stateDir } = first;
  const meanwhile = await openOn(hedera, { stateDir });
  expect(meanwhile.signer).not.toBe(first.signer);
  await meanwhile.close();

  hedera.node.intercept = (name) => name === "CRYPTODELETE" && "INSUFFICIENT_TX_FEE";
  await first.close();
  expect(first.told()).toMatch(/was not swept.*INSUFFICIENT_TX_FEE.*hedera-harness sweep/);

  hedera.node.intercept = () => undefined;
  const kept = await openOn(hedera, { stateDir, config: { sweepBack: false } });
  await kept.close();
  expect([kept.signer, hedera.stranded()]).toEqual([first.signer, 10]);

  hedera.ledger.account(first.signer).deleted = true;
  const replaced = await openOn(hedera, { stateDir });
  expect(replaced.signer).not.toBe(first.signer);
  expect(signerFiles(stateDir)).toHaveLength(1);
});

test("testnet's links lead to HashScan", () => {
  const network = networkOf({ network: "testnet" }, {});
  expect([accountLink(network, "0.0.7").url, transactionLink(network, "0.0.7-1700000000-000000005").url]).toEqual([
    "https://hashscan.io/testnet/account/0.0.7",
    "https://hashscan.io/testnet/transaction/0.0.7-1700000000-000000005",
  ]);
});
