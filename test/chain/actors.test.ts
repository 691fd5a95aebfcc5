import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { page } from "../rig/app.ts";
import { startHedera } from "../rig/hedera.ts";
import { handler, smokeProject, validate } from "../stages/smoke/rig.ts";

/** The server pays with the key that the page found, so a payment succeeds only from that key's own account. */
const pay = ({ node }) => `(async () => {
  const sdk = require(${JSON.stringify(createRequire(import.meta.url).resolve("@hiero-ledger/sdk"))});
  const { key, from, to } = request.headers;
  const client = sdk.Client.forNetwork({ "${node.address}": "0.0.3" }, { scheduleNetworkUpdate: false });
  client.setOperator(from, sdk.PrivateKey.fromStringECDSA(key));
  const transfer = new sdk.TransferTransaction().addHbarTransfer(from, -1).addHbarTransfer(to, 1);
  await (await transfer.execute(client)).getReceipt(client);
  client.close();
  (globalThis.paid ??= []).push(from + " paid " + to);
  response.end();
})()`;

const PAYMENTS = page(`
  <label>From <input id="from"></label> <label>To <input id="to"></label> <button onclick="pay()">Pay</button>
  <button onclick="throw Error('Out of order')">Break</button> <p id="note"></p> <p id="list"></p> <p>{{not.aField}}</p>
  <script>
    note.textContent = "Stored: " + (localStorage.sent ?? "none") + ", cookie: " + (document.cookie || "none");
    fetch("/paid").then((response) => response.text()).then((text) => { list.textContent = text; });
    async function pay() {
      note.textContent = "Paying";
      await fetch("/pay", { headers: { key: localStorage["burnerWallet.pk"], from: from.value, to: to.value } });
      localStorage.sent = document.cookie = "sent=1";
      note.textContent = "Paid";
    }
  </script>`);

test("each actor of a journey has a wallet, storage and cookies of their own, and a failure says whose it was", async () => {
  const hedera = await startHedera();
  const payment = [
    { fill: "From", with: "{{alice.accountId}}" },
    { fill: "To", with: "{{Bob.accountId}}" },
    { click: "Pay", hold: true },
    { see: "Paying" },
    { release: true },
    { see: "Paid" },
    { mirror: { balanceChange: { account: "bob", by: 1 } } },
    { as: "bob" },
    { see: "{{alice.accountId}} paid {{bob.accountId}}" },
    { see: "Stored: none, cookie: none" },
    { mirror: { as: "alice", balanceChange: { by: -1 } } },
    { as: "alice", see: "Stored: sent=1, cookie: sent=1" },
    { see: "{{not.aField}}" },
  ];
  const idle = [{ as: "alice" }, { click: "Break" }, { as: "bob" }, { mirror: { transaction: "any" } }];
  const routes = [
    { name: "payment", path: "/pay-page#form", as: "alice", steps: payment },
    { name: "idle", path: "/pay-page", steps: idle },
  ];
  const pages = {
    "/pay-page": PAYMENTS,
    "/pay": handler(pay(hedera)),
    "/paid": handler("response.end(globalThis.paid?.join())"),
  };
  const recipe = { chainValidation: hedera.chainValidation() };
  const project = await smokeProject(pages, { smoke: { routes }, recipe, env: hedera.env });

  const { open } = await project.cli(["validate", "--chain", "--json"]);
  expect(open.map(({ id }) => id.replace("playwright:route:", ""))).toEqual(["idle:steps", "idle:exception"]);
  const [{ message, trace, screenshot }] = open;
  expect(message).toMatch(/step 4 \(mirror .*, as bob\) failed: .*bob.* made no transaction/);
  expect(existsSync(screenshot)).toBe(true);
  const alices = unzipSync(readFileSync(trace.replace(".trace", ".alice.trace")));
  expect(Buffer.concat(Object.values(alices)).toString()).toContain("Break");
  expect([hedera.signers().length, hedera.stranded()]).toEqual([3, 0]);

  const skipped = (await validate(project)).of("notice").filter(({ message }) => /name an actor/.test(message));
  expect(skipped).toHaveLength(2);
});
