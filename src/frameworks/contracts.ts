import type { Environment } from "../core/session.ts";
import type { Script } from "../recipe/scripts.ts";
import type { Project } from "../recipe/types.ts";

/** A folder that may hold contracts. */
export interface ContractsFolder {
  /** The project's root. */
  workspace: string;
  /** Relative to the root; empty for the root itself. */
  folder: string;
  project: Required<Project>;
  /** Those of the whole project. */
  scripts: Script[];
  env: Environment;
}

/** Why a check cannot be written, and what would let it be. */
export interface Gap {
  gap: string;
}

export const isGap = (value: object | string | undefined): value is Gap => typeof value === "object" && "gap" in value;

export interface Deploy {
  /** Run from the project's root, with the variables of a deploy command. */
  command: string;
  /** The variables that must hold the signer's key. */
  keyVariables: string[];
}

export interface ContractChecks {
  compile: string;
  /** Absent if there are no tests. `forksTestnet` ones can run offline only once the local EVM stands in for testnet. */
  test?: { command: string; forksTestnet?: boolean } | Gap;
  deploy: Deploy | Gap;
}

export interface ContractTool {
  name: string;
  /** `undefined` if the folder does not use this tool, and a gap if it cannot even compile. */
  checksFor(place: ContractsFolder): Promise<ContractChecks | Gap | undefined>;
}
