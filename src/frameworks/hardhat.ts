import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { parse } from "dotenv";
import { readText } from "../core/files.ts";
import { listSome } from "../core/text.ts";
import { portableWord, readManifest } from "../recipe/project.ts";
import type { Script } from "../recipe/scripts.ts";
import {
  type ContractChecks,
  type ContractsFolder,
  type ContractTool,
  type Deploy,
  type Gap,
  isGap,
} from "./contracts.ts";
import { dependenciesOf, majorOf } from "./dependencies.ts";
import {
  type HardhatConfig,
  readHardhatConfig,
  requiredVariables,
  type Settings,
  variablesIn,
} from "./hardhat-config.ts";
import { type Source, sourcesIn, withImports } from "./sources.ts";

const CONFIG_FILE = /^hardhat\.config\.[cm]?[jt]s$/;
const TESTNET_RELAY = /["'`]https:\/\/testnet\.hashio\.io/;
const FORKING_PLUGIN = "system-contracts-forking/plugin";
/** Ignition asks twice on any chain but Hardhat's own, and with no terminal it exits 0 having deployed nothing. */
const NO_PROMPTS = ["HARDHAT_IGNITION_CONFIRM_DEPLOYMENT=false", "HARDHAT_IGNITION_CONFIRM_RESET=false"];
const PROMPT = /["'](@inquirer\/[\w-]+|inquirer|enquirer|prompts|(node:)?readline[\w/-]*)["']/;

export const ONLY_COMPILES = /^hardhat (compile|build)\b[^&|;]*$/;

interface HardhatProject extends ContractsFolder {
  root: string;
  /** Relative to the project's root. */
  configPath: string;
  config: HardhatConfig;
  dependencies: Record<string, string | undefined>;
  /** The command line that runs Hardhat in its folder. */
  hardhat: string;
}

async function hardhatCommand({ workspace, folder, project }: ContractsFolder): Promise<string> {
  const where = portableWord(folder);
  if (project.packageManager === "pnpm") return folder ? `pnpm -C ${where} exec hardhat` : "pnpm exec hardhat";
  if (project.packageManager === "bun") return folder ? `bun run --cwd ${where} hardhat` : "bun run hardhat";
  if (project.packageManager !== "yarn") return folder ? `npx -w ${where} hardhat` : "npx hardhat";
  if (!folder) return "yarn hardhat";
  const name = (await readManifest(join(workspace, folder)))?.name;
  return name ? `yarn workspace ${portableWord(name)} hardhat` : `yarn --cwd ${where} hardhat`;
}

/** The folder's own script for a task, under the root's name for it if it has one, such as `hardhat:compile`. */
function scriptFor({ scripts, folder }: HardhatProject, task: string, body: RegExp): Script | undefined {
  const own = scripts.find((script) => script.folder === folder && script.name === task && body.test(script.body));
  const alias = scripts.find((script) => script.name === `hardhat:${task}` && script.body === own?.body);
  return alias ?? own;
}

async function cannotLoad({ root, configPath, config, env }: HardhatProject): Promise<Gap | undefined> {
  const set = { ...parse((await readText(join(root, ".env"))) ?? ""), ...env };
  const unset = requiredVariables(config).filter((name) => !set[name]);
  if (unset.length === 0) return undefined;
  return { gap: `${configPath} does not load without ${unset.join(" and ")}. Give it a default there` };
}

async function testOf(project: HardhatProject): Promise<ContractChecks["test"]> {
  const { root, config, configPath, hardhat } = project;
  const solidityTests = (await sourcesIn(root, "contracts")).filter(({ path }) => path.endsWith(".t.sol"));
  if (solidityTests.length + (await sourcesIn(root, "test")).length === 0) return undefined;
  const script = scriptFor(project, "test", /^(?!.*--watch).*\bhardhat test\b/);
  const command = script?.command ?? `${hardhat} test`;
  const network = /--network[= ](\S+)/.exec(script?.body ?? "")?.[1] ?? config.defaultNetwork ?? "hardhat";
  if (network !== "hardhat") return { gap: `they run on the network ${network}, and not in Hardhat's own process` };

  const switchedOn = !config.source.includes("HEDERA_FORKING") || script?.body.includes("HEDERA_FORKING=true");
  const usesPlugin = config.source.includes(FORKING_PLUGIN) && switchedOn && config.fork.url !== undefined;
  // Hedera's plugin makes the fork's requests from Node.js, where the harness can redirect them. Hardhat does not.
  if (usesPlugin && TESTNET_RELAY.test(config.fork.url ?? "")) return { command, forksTestnet: true };
  const forking = (config.networks.hardhat ?? config.networks.default)?.forking;
  if (!usesPlugin && (!forking || /\benabled\s*:(?!\s*true)/.test(forking))) return { command };
  return { gap: `they fork a public network, as forking in ${configPath} says` };
}

function isTestnet([name, { url = "", chainId }]: [string, Settings]): boolean {
  if (!url || (chainId !== undefined && !/\b296\b/.test(chainId))) return false;
  return chainId !== undefined || TESTNET_RELAY.test(url) || /^(hedera[-_]?)?testnet$|^hedera$/i.test(name);
}

/** Why these scripts, or the files that they import, cannot run unattended on the local EVM. */
async function obstacleIn(root: string, scripts: Source[]): Promise<Gap | undefined> {
  for (const { path, source } of await withImports(root, scripts)) {
    if (PROMPT.test(source)) return { gap: `${path} asks questions at the terminal` };
    if (source.includes("mirrornode")) return { gap: `${path} reads a mirror node, and the local EVM has none` };
  }
  return undefined;
}

/** Both tools skip what their records say is deployed, and a fresh chain has none of it: hence `--reset`. */
async function deployTask(project: HardhatProject): Promise<{ task: string; variables: string[] } | Gap> {
  const { root, folder, dependencies, scripts } = project;
  const steps = dependencies["hardhat-deploy"] ? await sourcesIn(root, "deploy") : [];
  if (steps.length > 0) {
    if (majorOf(dependencies["hardhat-deploy"]) >= 2) return { gap: "init does not know hardhat-deploy 2" };
    // The task, and not scaffold-hbar's `deploy` script, which wants a password and exits 0 without one.
    return (await obstacleIn(root, steps)) ?? { task: "deploy --reset", variables: [] };
  }
  const modules = await sourcesIn(root, "ignition/modules");
  const programs = (await sourcesIn(root, "scripts")).filter(({ path }) => /^scripts\/deploy[^/]*$/i.test(path));
  const candidates = [...modules, ...programs];
  const deployScripts = scripts.filter((script) => script.folder === folder && script.name.startsWith("deploy"));
  const inUse = candidates.filter(({ path }) => deployScripts.some(({ body }) => body.includes(path)));
  const [chosen, ...others] = inUse.length > 0 ? inUse : candidates;
  if (!chosen) return { gap: "there is no hardhat-deploy script, Ignition module or scripts/deploy file" };
  if (others.length > 0) return { gap: `it could be any of ${listSome([chosen, ...others].map(({ path }) => path))}` };
  const { path, source } = chosen;
  const obstacle = await obstacleIn(root, [chosen]);
  if (obstacle) return obstacle;
  if (!modules.includes(chosen)) return { task: `run ${portableWord(path)}`, variables: [] };

  const parameter = /getParameter(?:<\w+>)?\(\s*["'](\w+)["']\s*\)/.exec(source);
  if (parameter) return { gap: `${path} has no default for its parameter ${parameter[1]}` };
  return { task: `ignition deploy ${portableWord(path)} --reset`, variables: NO_PROMPTS };
}

async function deployOf(project: HardhatProject): Promise<Deploy | Gap> {
  const { config, configPath, hardhat } = project;
  const testnet = Object.entries(config.networks).find(isTestnet);
  if (!testnet) return { gap: `${configPath} has no network for Hedera testnet` };
  const [network, { url = "", accounts = "" }] = testnet;
  // In `https://host/${KEY}` the variable is only a part of the address.
  const [urlVariable] = /[^`]\$\{|\+/.test(url) ? [] : variablesIn(url);
  if (!urlVariable && !TESTNET_RELAY.test(url)) {
    return { gap: `the url of the network ${network} is neither testnet.hashio.io nor an environment variable` };
  }
  const [keyVariable] = accounts.includes("mnemonic") ? [] : variablesIn(accounts);
  if (!keyVariable) return { gap: `the network ${network} does not take its key from an environment variable` };
  const deploy = await deployTask(project);
  if (isGap(deploy)) return deploy;

  const addsPrefix = /0x\$\{|["']0x["']\s*\+/.test(accounts);
  const variables = [
    ...(urlVariable ? [`${urlVariable}="$HARNESS_RPC_URL"`] : []),
    ...(addsPrefix ? [`${keyVariable}="\${HARNESS_SIGNER_PRIVATE_KEY#0x}"`] : []),
    ...deploy.variables,
  ];
  return {
    command: [...variables, hardhat, deploy.task, "--network", network].join(" "),
    keyVariables: addsPrefix ? [] : [keyVariable],
  };
}

export const hardhat: ContractTool = {
  name: "Hardhat",
  async checksFor(place) {
    const root = join(place.workspace, place.folder);
    const file = (await readdir(root)).find((name) => CONFIG_FILE.test(name));
    const dependencies = { ...(await dependenciesOf(place.workspace)), ...(await dependenciesOf(root)) };
    if (!file || !dependencies.hardhat) return undefined;
    const project: HardhatProject = {
      ...place,
      root,
      dependencies,
      configPath: posix.join(place.folder, file),
      config: readHardhatConfig((await readText(join(root, file))) ?? ""),
      hardhat: await hardhatCommand(place),
    };
    return (
      (await cannotLoad(project)) ?? {
        compile: scriptFor(project, "compile", ONLY_COMPILES)?.command ?? `${project.hardhat} compile`,
        test: await testOf(project),
        deploy: await deployOf(project),
      }
    );
  },
};
