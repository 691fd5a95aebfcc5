import { sign } from "./wallet.js";

const TESTNET = 296n;
/** Hedera's JSON-RPC relay counts one HBAR as 10^18 weibars. A contract would see 10^8 tinybars. */
const WEIBARS_PER_HBAR = 10n ** 18n;

async function relay(method, ...params) {
  const response = await fetch(process.env.RELAY_URL, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  const { result, error } = await response.json();
  if (error) throw new Error(error.message);
  return result;
}

/** Pays whole HBAR from the site's account to an EVM address, and gives the transaction's hash. */
export async function pay(to, hbar) {
  const { RELAY_URL, PAYER_ADDRESS: from, PAYER_KEY: key } = process.env;
  if (!RELAY_URL || !from || !key) throw new Error("This site has no Hedera account.");
  const value = `0x${(BigInt(hbar) * WEIBARS_PER_HBAR).toString(16)}`;
  const [nonce, gasPrice, gas] = await Promise.all([
    relay("eth_getTransactionCount", from, "latest"),
    relay("eth_gasPrice"),
    relay("eth_estimateGas", { from, to, value }),
  ]);
  return relay("eth_sendRawTransaction", sign({ nonce, gasPrice, gas, to, value, chainId: TESTNET }, key));
}
