import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { page, webApp } from "./app.ts";
import { createProject } from "./project.ts";

const { resolve } = createRequire(import.meta.url);
const ETHERS = resolve("ethers");
const ETHERS_BUNDLE = join(dirname(ETHERS), "../dist/ethers.umd.min.js");
/** Written into the app and its deploy script, as real projects do. The harness must keep both from reaching it. */
export const RELAY = "https://testnet.hashio.io/api";

/** `least` is the smallest tip, as Solidity. */
export const tipJar = (least = "1e8", more = "") => `// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;
contract TipJar {
  event Tipped(address indexed from, uint256 tinybars);
  uint256 public total;
  function tip() external payable {
    require(msg.value >= ${least}, "Tip at least 1 HBAR");
    total += msg.value;
    emit Tipped(msg.sender, msg.value);
  }
  function give(address payable to) external { to.transfer(address(this).balance); }
  ${more}
}
`;

const compiled = new Map();

/** The real solc, in the test's process: loading it takes a second, which each deploy would pay again. */
export function compile(source, name = "TipJar") {
  if (!compiled.has(source)) {
    const settings = {
      evmVersion: "cancun",
      outputSelection: { "*": { "*": ["abi", "evm.bytecode.object", "evm.deployedBytecode.object"] } },
    };
    const input = { language: "Solidity", sources: { "a.sol": { content: source } }, settings };
    const output = JSON.parse(createRequire(import.meta.url)("solc").compile(JSON.stringify(input)));
    if (!output.contracts) throw new Error(output.errors.map((error) => error.formattedMessage).join("\n"));
    compiled.set(source, output.contracts["a.sol"]);
  }
  const { abi, evm } = compiled.get(source)[name];
  return { abi, bytecode: `0x${evm.bytecode.object}`, runtime: `0x${evm.deployedBytecode.object}` };
}

/** A script with `ethers`, `fs`, `provider` and the signer's `wallet` at hand. */
export const script = (body) => `
const fs = require("node:fs");
const ethers = require(${JSON.stringify(ETHERS)});
if (!process.env.HARNESS_RPC_URL || !process.env.NODE_OPTIONS) throw new Error("This would reach the real relay.");
const provider = new ethers.JsonRpcProvider("${RELAY}", undefined, { pollingInterval: 20, batchStallTime: 0, cacheTimeout: -1 });
const wallet = process.env.HARNESS_SIGNER_PRIVATE_KEY && new ethers.Wallet(process.env.HARNESS_SIGNER_PRIVATE_KEY, provider);
(async () => { ${body} })().finally(() => provider.destroy());
`;

/** Deploys `TipJar.json` as `jar` and writes its address for the page. `then` runs after that. */
export const deployScript = (then = "") =>
  script(`
  const { abi, bytecode } = JSON.parse(fs.readFileSync("TipJar.json"));
  const jar = await (await new ethers.ContractFactory(abi, bytecode, wallet).deploy()).waitForDeployment();
  fs.writeFileSync("deployed.json", JSON.stringify({ address: jar.target, abi }));
  ${then}`);

const SERVER = `
const { readFileSync } = require("node:fs");
const files = { "/ethers.js": ${JSON.stringify(ETHERS_BUNDLE)}, "/deployed.json": "deployed.json" };
require("node:http").createServer((request, response) => {
  const type = files[request.url] ? "text/javascript" : "text/html";
  response.writeHead(200, { "content-type": type + "; charset=utf-8" }).end(readFileSync(files[request.url] ?? "pages/index.html"));
}).listen(process.env.PORT ?? 0, "127.0.0.1", function () { console.log("Local: http://127.0.0.1:" + this.address().port); });`;

/** Shows "Total: 1.0 HBAR" and "You are 0x…", and has the buttons Tip and Give, and the field Recipient. `value` is what a tip sends. */
export const tipPage = (value = 'ethers.parseEther("1")') =>
  page(`<p id="who"></p><p id="total"></p><p id="said"></p>
<button id="tip" disabled>Tip</button><label>Recipient <input id="to"></label><button id="give">Give</button>
<script src="/ethers.js"></script>
<script type="module">
  const { address, abi } = await (await fetch("/deployed.json")).json();
  const key = localStorage["burnerWallet.pk"];
  if (key && abi) {
    const provider = new ethers.JsonRpcProvider("${RELAY}", undefined, { pollingInterval: 50, cacheTimeout: -1 });
    const wallet = new ethers.Wallet(key, provider);
    const jar = new ethers.Contract(address, abi, wallet);
    const show = async () => (total.textContent = "Total: " + ethers.formatUnits(await jar.total(), 8) + " HBAR");
    const send = (call) => call.then((sent) => sent.wait()).then(show).then(() => "Sent", () => "That did not work").then((text) => (said.textContent = text));
    who.textContent = "You are " + wallet.address;
    tip.onclick = () => send(jar.tip({ value: ${value} }));
    give.onclick = () => send(jar.give(to.value));
    // As with wagmi, the button is ready some round trips before the wallet is.
    const sendTip = tip.onclick;
    tip.onclick = undefined;
    await show();
    tip.disabled = false;
    for (let trip = 0; trip < 3; trip++) await provider.getBlockNumber().then(() => new Promise((done) => setTimeout(done, 100)));
    tip.onclick = sendTip;
  }
</script>`);

export const TESTNET_ADDRESSES = '{ "address": "0x00000000000000000000000000000000004d2f01" }\n';

/** The files that make the feature. */
export const tipFeature = ({ least, more, value } = {}) => ({
  "TipJar.json": JSON.stringify(compile(tipJar(least, more))),
  "pages/index.html": tipPage(value),
});

/** A small dApp on the local EVM. It has no contract until `files` or a turn adds `tipFeature()`. */
export async function dApp({ steps = [], chain = {}, files = {}, recipe = {}, smoke = {}, ...rest } = {}) {
  const deploy = { commands: [{ name: "contracts", command: "node deploy.cjs" }] };
  const app = await webApp({
    smoke: { defaults: { timeoutMs: 3000 }, routes: [{ name: "home", path: "/", steps }], ...smoke },
    files: { "server.cjs": SERVER, "deploy.cjs": deployScript(), "deployed.json": TESTNET_ADDRESSES, ...files },
    recipe: { chainValidation: { network: "evm", deploy, ...chain }, ...recipe },
  });
  return createProject({ ...app, ...rest });
}
