import { expect, test } from "vitest";
import { DOUBTFUL, findSecrets } from "../../src/process/secret-rules/rules.ts";
import { derivedKey, GANACHE_PHRASE, hex, letters, mnemonic, pem } from "../stages/assert/samples.ts";

const rules = (text, path = "src/a.ts") => [...new Set([...findSecrets(text, path)].map(({ rule }) => rule))];
const fill = (template) => template.replaceAll("@", hex(1)).replaceAll("%", hex(2));

test.each([
  "PRIVATE_KEY=@",
  "export HEDERA_OPERATOR_KEY='0x@'\r\n",
  '{ "privateKey": "@" }',
  "operator_key: @",
  'const key = "0x@";',
  'const DEPLOYER_PK: Hex =\n  "0x@";',
  'const txSignerKey = process.env.KEY ?? "0x@";',
  'const privateKey =\n  process.env.SOMETHING ??\n  "0x@";',
  'accounts: [\n  "0x@",\n]',
  'new ethers.Wallet("0x@", provider)',
  'privateKeyToAccount("0x@")',
  'PrivateKey.fromStringECDSA("@")',
  'client.setOperator("0.0.1234", "@")',
  'client.setOperator(accountId, "0x@")',
  "uint256 deployerPrivateKey = 0x@;",
  "vm.startBroadcast(0x@);",
  "forge script Deploy --private-key 0x@",
  "Use this private key:\n\n```text\n0x@\n```",
  "| Private key | `@` |",
  '{ hash: "0x%", key: "0x@" }',
  'const a = "0x@"; // the deployer key',
  '"{\\"privateKey\\":\\"0x@\\"}"',
  "SECRET_KEY=@%",
  "0x@\n",
  '{ url, chainId: 296, accounts: ["0x@"] }',
  'testnet: {\n  accounts: [\n    // alice\n    "0x%",\n    "0x@", // bob\n  ],\n}',
  '{ accountId, key: "0x@" }',
  '{ id: 1, address: "0x12", txHash, signer: "@" }',
  'makeClient(accountId, "0x@")',
  'connect("0.0.1234", "@")',
  'const tx = await new Wallet("0x@").sendTransaction(request)',
  'const key = Buffer.from("@", "hex")',
  'const keys = { alice: "0x@" }',
  "accounts:\n  - 0x@",
  'localStorage.setItem("burnerWallet.pk", "0x@")',
  'vm.envOr("PRIVATE_KEY", uint256(0x@))',
  "PRIVATE_KEY_TESTNET=@",
  "HEX Encoded Private Key\n0x@",
])("finds the key in %j", (template) => {
  expect(rules(fill(template))).toEqual(["hex-private-key"]);
});

test.each([
  'const txHash = "0x@";',
  '{ "transactionHash": "0x@", "blockHash": "0x%" }',
  "Deployed by the operator account in https://hashscan.io/testnet/transaction/0x@",
  "Signed with the operator key; see tx 0x@",
  'const privateKey = process.env.KEY;\nconst deployment = "0x@";',
  'const signer = load()\nconst ETH_USD = "0x@"',
  "bytes32 private constant STORAGE_KEY = 0x@;",
  "bytes32 public constant MINTER = 0x@;",
  "bytes32 keyHash = 0x@;",
  'const publicKey = "@";',
  'PublicKey.fromStringED25519("@")',
  '{ "key": { "_type": "ED25519", "key": "@" } }',
  'topics: [\n  "0x@",\n  "0x%",\n]',
  '"secret-store":\n  checksum: 10c0/@%',
  "  checksum: @%\n  languageName: node",
  '{ "key": "@", "_type": "ED25519" }',
  "admin_key:\n  _type: ED25519\n  key: @",
  "/api/v1/accounts?account.publickey=@",
  '{ privateKey, hash: "0x@" }',
  'wallet.signMessage("0x@")',
  'getReceipt(accountId, "0x@")',
  "Public key: @",
  'sign(privateKey, "0x@")',
  "PRIVATE_KEY=\nGENESIS=0x@",
  '[profile.ci.fuzz]\nruns = 256\nseed = "0x@"',
  "forge test --fuzz-seed 0x@",
  "FROM node:20 sha256:@",
  '"bytecode": "0x@%@"',
  "302a300506032b6570032100@",
  `PRIVATE_KEY=0x${"0".repeat(63)}1`,
  `PRIVATE_KEY=0x${"1234567890abcdef".repeat(4)}`,
  `PRIVATE_KEY=0x${"1234567890".repeat(7).slice(0, 64)}`,
  "PRIVATE_KEY=0x...\nOPERATOR_KEY=302e020100300506032b657004220420...",
  `mnemonic: "${"test ".repeat(11)}junk"`,
  `GITHUB_TOKEN=${"ghp"}_${"x".repeat(36)}`,
  `${"AKIA"}IOSFODNN7EXAMPLE`,
  `pem.replace("-----BEGIN ${"PRIVATE"} KEY-----", "")`,
  `-----BEGIN ${"PRIVATE"} KEY-----\n...\n-----END PRIVATE KEY-----`,
  'const fruit = ["apple", "banana", "cherry", "grape", "lemon", "mango", "orange", "olive", "onion", "potato", "tomato", "walnut"];',
  "class='task-list-item-with-a-rather-long-name-indeed-0123456789'",
])("finds no secret in %j", (template) => {
  expect(rules(fill(template)).filter((rule) => rule !== DOUBTFUL)).toEqual([]);
});

test("finds both DER forms, PEM in any quoting, and recovery phrases", () => {
  expect(rules(`k = 302e020100300506032b657004220420${hex(1)}`)).toEqual(["der-private-key"]);
  expect(rules(`"0x3030020100300706052b8104000a04220420${hex(1)}"`)).toEqual(["der-private-key"]);
  const curve = pem("ec", { namedCurve: "secp256k1" });
  for (const text of [pem(), curve, JSON.stringify({ private_key: curve }), curve.replaceAll("\n", "\r\n    ")]) {
    expect(rules(text)).toEqual(["pem-private-key"]);
  }
  const words = mnemonic(16).split(" ");
  const numbered = words.map((word, at) => `${at + 1}. ${word}`).join("\n");
  for (const text of [
    mnemonic(16),
    `x = "${mnemonic(32)}"`,
    `wallet seed ${mnemonic(16)}`,
    `mnemonic: ${JSON.stringify(words)}`,
    `Recovery phrase:\n${numbered}`,
  ]) {
    expect(rules(text), text).toEqual(["mnemonic"]);
  }
});

test.each([
  ["github", "ghp_", 36],
  ["gitlab", "glpat-", 20],
  ["anthropic", "sk-ant-api03-", 60],
  ["openai", "sk-proj-", 48],
  ["stripe", "sk_live_", 24],
  ["slack", "xoxb-12-", 30],
  ["google", "AIza", 35],
  ["npm", "npm_", 36],
])("finds a token of %s", (service, prefix, length) => {
  expect(rules(`token=${prefix}${letters(service, length)}\n`)).toEqual([`${service}-token`]);
});

test("Hardhat's twenty keys are public, and the next one is not", async () => {
  const found = async (index) => rules(`accounts: ["0x${await derivedKey(index)}"]`);
  expect([await found(0), await found(19), await found(20)]).toEqual([[], [], ["hex-private-key"]]);
});

test("Ganache's phrase and its ten keys are public", async () => {
  const keys = await Promise.all([0, 9].map((index) => derivedKey(index, GANACHE_PHRASE)));
  expect(rules(`mnemonic: "${GANACHE_PHRASE}", accounts: ${JSON.stringify(keys)}`)).toEqual([]);
});

test.each([
  'const a = "0x@";',
  'const a = "@";',
  'const seed = "0x@";',
  'const tx = await send({ from: "0x@" })',
  'const receipt = await deploy(url, "0x@")',
  '{ chainId, value: "0x@" }',
  "Account ID: 0.0.1002 - 0x@",
  'submitTransaction(body, "0x@")',
  'const hash = "0x%", alice = "0x@";',
])("%j is doubtful", (template) => {
  expect(rules(fill(template))).toEqual([DOUBTFUL]);
});
