import { parseEther, parseUnits, Wallet } from "ethers";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../src/browser/chromium.ts";
import { HBAR, Refused } from "../rig/hedera/ledger.ts";
import { startHedera } from "../rig/hedera.ts";
import { openOn } from "./open-chain.ts";

const RELAY_SAYS = "ProviderError: Insufficient funds for transfer";

/** At the fake's 12 cents, a token costs 8.3 HBAR. */
async function inAttempt(fundingHbar) {
  const hedera = await startHedera();
  const chain = await openOn(hedera, { config: { fundingHbar } });
  await chain.begin();
  const causeOf = async (deployOutput) => (await chain.fault({ failed: true, deployOutput }))?.cause;
  const failWith = (status) =>
    chain.act("CONTRACTCALL", () => {
      throw new Refused(status);
    });
  return { ...hedera, ...chain, causeOf, failWith };
}

test("with too little for fees, a refusal is a fault, and any other failure is still the app's", async () => {
  const { begin, fault, verify, causeOf, failWith } = await inAttempt(5);
  expect(await causeOf("TypeError: deploy is not a function")).toBeUndefined();
  expect(await causeOf(RELAY_SAYS)).toMatch(/ran out of funds: the deploy.*, and 5[.\d]* HBAR is left/);

  await verify({ tokenCreated: {} });
  expect(await causeOf()).toContain("a new token costs 8.3");

  await begin();
  expect(await causeOf()).toBeUndefined();
  failWith("INSUFFICIENT_PAYER_BALANCE");
  expect(await causeOf()).toContain("INSUFFICIENT_PAYER_BALANCE");
  expect(await fault({ failed: false })).toBeUndefined();
});

test("with enough for fees, the app is to blame for a refusal, even once it has given the funds away", async () => {
  const { ledger, operator, signer, act, verify, causeOf, failWith } = await inAttempt();
  failWith("INSUFFICIENT_TX_FEE");
  await verify({ tokenCreated: {} });
  expect(await causeOf(RELAY_SAYS)).toBeUndefined();

  act("CRYPTOTRANSFER", (record) => {
    ledger.moveHbar(record, signer, -99n * HBAR);
    ledger.moveHbar(record, operator.id, 99n * HBAR);
  });
  expect(await causeOf(RELAY_SAYS)).toBeUndefined();
});

test("a payment that a relay refuses a page is a fault, unless it is 10^10 times too much", async () => {
  const { account, connect, causeOf, rpcUrl } = await inAttempt();
  const wallet = new Wallet((await account("alice")).key.privateKey);
  const browser = await launchChromium(process.env);
  onTestFinished(() => browser.close());
  const context = await browser.newContext();
  await connect(context);
  const page = await context.newPage();
  await page.goto(rpcUrl);
  const pay = async (value) => {
    const transaction = {
      type: 0,
      to: wallet.address,
      value,
      gasLimit: 1_000_000,
      gasPrice: parseUnits("1000", "gwei"),
    };
    const call = { id: 1, method: "eth_sendRawTransaction", params: [await wallet.signTransaction(transaction)] };
    await Promise.all([
      context.waitForEvent("requestfinished", (request) => request.method() === "POST"),
      page.evaluate((body) => fetch("/", { method: "POST", body }).then((reply) => reply.text()), JSON.stringify(call)),
    ]);
    return causeOf();
  };

  expect(await pay(parseEther("1") * 10n ** 10n)).toBeUndefined();
  expect(await pay(parseEther("1"))).toBeUndefined();
  expect(await pay(parseEther("25"))).toMatch(/alice .* needs 26 HBAR, and 25[.\d]* HBAR is left/);
});
