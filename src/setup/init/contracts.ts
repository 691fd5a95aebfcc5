import { basename } from "node:path";
import { type ContractChecks, type ContractsFolder, type Deploy, type Gap, isGap } from "../../frameworks/contracts.ts";
import { foundry } from "../../frameworks/foundry.ts";
import { hardhat } from "../../frameworks/hardhat.ts";
import { WINDOWS } from "../../process/table.ts";

export interface Check {
  name: string;
  command: string;
}

/** What the recipe checks of a project's contracts. */
export interface Contracts {
  compile: Check[];
  test: Check[];
  deploy?: Deploy;
  /** One sentence for each check that is left out. */
  leftOut: string[];
}

/** The first that can deploy does, and Hardhat needs nothing but the install. */
const TOOLS = [hardhat, foundry];

interface Found {
  /** Such as "Hardhat in packages/hardhat". */
  label: string;
  /** Tells its checks from another's. */
  suffix: string;
  checks: ContractChecks | Gap;
}

async function findContracts(place: Omit<ContractsFolder, "folder">): Promise<Found[]> {
  const found: Found[] = [];
  for (const tool of TOOLS) {
    for (const folder of ["", ...place.project.workspaces]) {
      const checks = await tool.checksFor({ ...place, folder });
      const suffix = [...new Set([tool.name.toLowerCase(), basename(folder)])].filter(Boolean).join("-");
      if (checks) found.push({ label: folder ? `${tool.name} in ${folder}` : tool.name, suffix, checks });
    }
  }
  return found;
}

function usable(deploy: Deploy | Gap, taken: boolean): Deploy | Gap {
  if (isGap(deploy)) return deploy;
  if (taken) return { gap: "the recipe has one, and a second could overwrite the app's list of contracts" };
  if (WINDOWS && /[$=]/.test(deploy.command)) return { gap: `it needs a POSIX shell: ${deploy.command}` };
  return deploy;
}

export async function surveyContracts(place: Omit<ContractsFolder, "folder">): Promise<Contracts> {
  const contracts: Contracts = { compile: [], test: [], leftOut: [] };
  for (const { label, suffix, checks } of await findContracts(place)) {
    const leaveOut = (what: string, gap: string): number => contracts.leftOut.push(`No ${what} for ${label}: ${gap}.`);
    if (isGap(checks)) {
      leaveOut("checks", checks.gap);
      continue;
    }
    contracts.compile.push({ name: `compile-${suffix}`, command: checks.compile });

    const deploy = usable(checks.deploy, contracts.deploy !== undefined);
    if (isGap(deploy)) leaveOut("deploy", deploy.gap);
    else contracts.deploy = deploy;

    const { test } = checks;
    if (isGap(test)) leaveOut("tests", test.gap);
    else if (test?.forksTestnet && !contracts.deploy) leaveOut("tests", "they fork testnet");
    else if (test) contracts.test.push({ name: `test-${suffix}`, command: test.command });
  }
  return contracts;
}
