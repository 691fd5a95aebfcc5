import { generateKeyPairSync } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { computeAddress, SigningKey } from "ethers";
import { onTestFinished } from "vitest";
import { HBAR, Ledger } from "./hedera/ledger.ts";
import { startMirror } from "./hedera/mirror.ts";
import { startNode } from "./hedera/node.ts";
import { startRelay } from "./hedera/relay.ts";

/** A fresh key: `secret` as bare hex, `key` as the ledger holds it, and the `node:crypto` objects. */
export function newKey(curve = "ECDSA") {
  const pair =
    curve === "ECDSA" ? generateKeyPairSync("ec", { namedCurve: "secp256k1" }) : generateKeyPairSync("ed25519");
  const { d, x } = pair.privateKey.export({ format: "jwk" });
  const secret = Buffer.from(d, "base64url").toString("hex");
  if (curve !== "ECDSA")
    return { ...pair, secret, key: { type: "ED25519", hex: Buffer.from(x, "base64url").toString("hex") } };
  const publicKey = SigningKey.computePublicKey(`0x${secret}`, true);
  const key = { type: "ECDSA_SECP256K1", hex: publicKey.slice(2) };
  return { ...pair, secret, key, evmAddress: computeAddress(publicKey).toLowerCase() };
}

/** A loopback Hedera network with a funded operator, and the recipe block and variables that point at it. */
export async function startHedera({ curve = "ECDSA", balance = 1000n * HBAR } = {}) {
  const ledger = new Ledger();
  const addAccount = (fields = {}, { secret, key, evmAddress } = newKey()) => ({
    id: ledger.genesis(() => ledger.addAccount({ key, evmAddress, balance: 10n * HBAR, ...fields })),
    secret,
    evmAddress,
  });
  const operator = addAccount({ balance }, newKey(curve));
  const [node, mirror, relay] = await Promise.all([startNode(ledger), startMirror(ledger), startRelay(ledger)]);
  onTestFinished(() => {
    node.close();
    mirror.close();
    relay.close();
  });
  return {
    ledger,
    node,
    mirror,
    operator,
    addAccount,
    env: { HEDERA_OPERATOR_ID: operator.id, HEDERA_OPERATOR_KEY: `0x${operator.secret}`, HARNESS_CHAIN_GRACE_S: "0.1" },
    chainValidation: (more = {}) => ({
      network: "local",
      local: { node: node.address, mirror: mirror.url, relay: relay.url },
      operator: { accountIdEnv: "HEDERA_OPERATOR_ID", privateKeyEnv: "HEDERA_OPERATOR_KEY" },
      ...more,
    }),
    /** The accounts that were created through the node, oldest first. */
    signers: () =>
      ledger.state.records
        .filter(({ name, entity }) => name === "CRYPTOCREATEACCOUNT" && entity)
        .map(({ entity }) => ledger.account(entity)),
    /** What the operator has paid so far, to the nearest HBAR: 0 when only fees are gone. */
    stranded: () => Math.round(Number(balance - ledger.account(operator.id).balance) / Number(HBAR)),
  };
}

/** The signer key files under a folder. */
export function signerFiles(dir) {
  if (!existsSync(dir)) return [];
  const paths = readdirSync(dir, { recursive: true }).filter((path) => /chain-signers?[\\/.].*json$/.test(path));
  return paths.map((path) => join(dir, path));
}
