import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { readText } from "../core/files.ts";
import { listSome } from "../core/text.ts";
import { findProgram } from "../process/program.ts";
import { portableWord } from "../recipe/project.ts";
import type { ContractChecks, ContractTool, Deploy, Gap } from "./contracts.ts";
import { sourcesIn } from "./sources.ts";

export const FOUNDRY_CONFIG = "foundry.toml";
/** Foundry's libraries are submodules. */
export const INSTALL_LIBRARIES = ["submodule", "update", "--init", "--recursive"];

/** How scaffold-hbar turns a broadcast into the front end's contract list. */
const ABI_GENERATOR = "scripts-js/generateTsAbis.js";
/** scaffold-hbar's script names its chain by dialling each endpoint, mainnet first, until one has its id. This one sorts before them. */
const FIRST_ENDPOINT = 'FOUNDRY_RPC_ENDPOINTS="{_harness=\\"$HARNESS_RPC_URL\\"}"';
const REQUIRED_VARIABLE = /\bvm\.env(?!Or|Exists)(\w+)\(\s*"(\w+)"/g;

const setting = (config: string, key: string): string | undefined =>
  new RegExp(`^\\s*${key}\\s*=\\s*["']([^"']+)`, "m").exec(config)?.[1];

/** Those that are an empty folder, as a submodule is until it is checked out, or that a remapping names in vain. */
async function missingLibraries(root: string, config: string): Promise<string[]> {
  const remappings = `${config}\n${(await readText(join(root, "remappings.txt"))) ?? ""}`;
  const entries = await readdir(join(root, "lib"), { withFileTypes: true }).catch(() => []);
  const names = new Set([
    ...entries.filter((entry) => entry.isDirectory()).map(({ name }) => name),
    ...(entries.length === 0 ? (remappings.match(/(?<==lib\/)[\w.-]+/g) ?? []) : []),
  ]);
  const missing: string[] = [];
  for (const name of names) {
    if ((await readdir(join(root, "lib", name)).catch(() => [])).length === 0) missing.push(`lib/${name}`);
  }
  return missing;
}

async function testOf(root: string, config: string, enter: string[]): Promise<ContractChecks["test"]> {
  const tests = await sourcesIn(root, setting(config, "test") ?? "test");
  if (tests.length === 0) return undefined;
  const forking = tests.find(({ source }) => /\bvm\.create(Select)?Fork\(/.test(source))?.path;
  const cause = setting(config, "eth[_-]rpc[_-]url") ? FOUNDRY_CONFIG : forking;
  return cause ? { gap: `they fork a network, as ${cause} says` } : { command: [...enter, "forge test"].join(" && ") };
}

async function deployOf(root: string, folder: string, config: string, enter: string[]): Promise<Deploy | Gap> {
  const sources = await sourcesIn(root, setting(config, "script") ?? "script");
  const runnable = sources.filter(({ source }) => /\bfunction run\(/.test(source));
  const main = runnable.filter(({ path }) => path.endsWith("/Deploy.s.sol"));
  const [script, ...others] = main.length > 0 ? main : runnable;
  if (!script) return { gap: "there is no script with a run() function" };
  if (others.length > 0) return { gap: `it could be any of ${listSome(runnable.map(({ path }) => path))}` };
  if (!/\bfunction run\(\s*\)/.test(script.source)) return { gap: `run() in ${script.path} takes arguments` };

  // The script, and the helpers that it may inherit from.
  const code = [script, ...sources.filter((file) => !runnable.includes(file))].map(({ source }) => source).join("\n");
  const reads = [...code.matchAll(REQUIRED_VARIABLE)].map(([, type, name = ""]) => ({
    name,
    isKey: /^(Uint|Bytes32)$/.test(type ?? "") && /(^|_)(KEY|PK)$/i.test(name),
  }));
  const other = reads.find(({ isKey }) => !isKey);
  if (other) return { gap: `${script.path} needs the variable ${other.name}. Give it a default with vm.envOr` };

  if (!/\bvm\.(startB|b)roadcast\(/.test(code)) return { gap: `${script.path} broadcasts nothing` };
  const forge = [
    ...(code.includes("vm.rpcUrls()") ? [FIRST_ENDPOINT] : []),
    `forge script ${portableWord(script.path)} --rpc-url "$HARNESS_RPC_URL" --broadcast --slow --legacy`,
    // forge has no variable for a key. It is called directly, since a package manager would print its arguments.
    '--private-key "$HARNESS_SIGNER_PRIVATE_KEY"',
  ];
  const steps = [
    ...enter,
    ...(code.includes("/deployments/") ? ["mkdir -p deployments"] : []),
    forge.join(" "),
    ...(existsSync(join(root, ABI_GENERATOR)) ? [`node ${ABI_GENERATOR}`] : []),
  ];
  const records = existsSync(join(root, ABI_GENERATOR)) ? posix.join(folder, "broadcast") : undefined;
  return { command: steps.join(" && "), keyVariables: [...new Set(reads.map(({ name }) => name))], records };
}

export const foundry: ContractTool = {
  name: "Foundry",
  async checksFor({ workspace, folder, env }) {
    const root = join(workspace, folder);
    const config = await readText(join(root, FOUNDRY_CONFIG));
    if (config === undefined) return undefined;
    if (!findProgram("forge", root, env)) return { gap: "forge is not installed. Get it from https://getfoundry.sh" };
    if (/^\[dependencies\]\s*^[\w"@]/m.test(config)) return { gap: "init does not know Soldeer's libraries" };
    const missing = (await missingLibraries(root, config)).map((path) => posix.join(folder, path));
    if (missing.length > 0) {
      return { gap: `nothing is in ${listSome(missing)}. Run \`git ${INSTALL_LIBRARIES.join(" ")}\`` };
    }
    const enter = folder ? [`cd ${portableWord(folder)}`] : [];
    return {
      compile: [...enter, "forge build"].join(" && "),
      test: await testOf(root, config, enter),
      deploy: await deployOf(root, folder, config, enter),
    };
  },
};
