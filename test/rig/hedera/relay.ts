// A JSON-RPC relay that takes signed transactions only. It runs no code: one that sends `REVERTS` reverts, and any other succeeds.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Transaction } from "ethers";
import { HBAR, Refused } from "./ledger.ts";

/** Creation code that reverts on a real EVM too. */
export const REVERTS = "0x5f5ffd";

export async function startRelay(ledger) {
  const payer = ledger.genesis(() => ledger.addAccount({ balance: 1000n * HBAR }));

  function send(raw) {
    const { from, to, data, value, gasLimit, gasPrice, hash } = Transaction.from(raw);
    const sender = ledger.state.accounts.values().find(({ evmAddress }) => evmAddress === from.toLowerCase());
    // As on Hedera, this leaves no record.
    if (sender.balance * 10n ** 10n < value + gasLimit * gasPrice)
      return { error: { code: -32000, message: "Insufficient funds for transfer" } };
    ledger.transact({ payer, name: "ETHEREUMTRANSACTION" }, (record) => {
      record.contract = { id: ledger.newId(), sender: sender.id, input: data, deployed: !to };
      if (data === REVERTS) throw new Refused("CONTRACT_REVERT_EXECUTED");
    });
    return { result: hash };
  }

  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.end();
    const { id, method, params } = await json(request);
    response.end(
      JSON.stringify({
        jsonrpc: "2.0",
        id,
        ...(method === "eth_sendRawTransaction" ? send(params[0]) : { result: "0x" }),
      }),
    );
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
