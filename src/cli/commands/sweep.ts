import { resolve } from "node:path";
import { networkOf } from "../../chain/network.ts";
import { requireCredentials } from "../../chain/operator.ts";
import { olderSignerPaths, readSigners, type SavedSigner, savedLabel, signerPaths } from "../../chain/signer-file.ts";
import { FaultError, Refusal } from "../../core/errors.ts";
import { EXIT_CODES } from "../../core/events.ts";
import { plain } from "../../core/plain.ts";
import { count } from "../../core/text.ts";
import { findRepo } from "../../git/repo.ts";
import { loadRecipe } from "../../recipe/load.ts";
import type { ChainConfig } from "../../recipe/schema/chain.ts";
import { activeRuns } from "../../state/lock.ts";
import { stateDirIn } from "../../state/paths.ts";

const print = (line: string): void => void process.stdout.write(`${plain(line)}\n`);

export default async function sweep(spec: string | undefined, options: { workspace?: string }): Promise<number> {
  const { env } = process;
  const workspace = resolve(options.workspace ?? ".");
  const repo = await findRepo(workspace, env);
  const stateDir = stateDirIn(workspace, repo);
  const active = (await activeRuns(repo)).find((holder) => holder.stateDir === stateDir);
  if (active) {
    throw new Refusal(
      `A run is active (process ${active.pid}), and it sweeps its own signer. Wait for it, or stop it first.`,
    );
  }

  const paths = [...(await signerPaths(stateDir)), ...(await olderSignerPaths(workspace))];
  const { idle, inUse, unreadable } = await readSigners(paths);
  for (const signer of inUse) print(`Left ${savedLabel(signer)}: another command is using it.`);
  for (const path of unreadable) print(`Left ${path}: it is damaged, or a newer release wrote it.`);
  let exitCode: number = unreadable.length > 0 ? EXIT_CODES.failed : EXIT_CODES.passed;
  if (idle.length === 0) {
    print("Nothing to sweep.");
    return exitCode;
  }

  const { chain } = (await loadRecipe({ path: spec && resolve(spec), workspace, missingFiles: "ignore" })).recipe;
  if (!chain) {
    throw new Refusal(
      `Found ${count(idle.length, "signer")} to sweep, but the recipe has no chainValidation to name the operator. Turn it on, or name a recipe that has it: hedera-harness sweep <recipe>`,
    );
  }
  // `--network` can have sent the run to another network than the recipe's.
  for (const name of new Set(idle.map(({ network }) => network))) {
    const signers = idle.filter(({ network }) => network === name);
    if (name === "testnet" || name === "local") {
      if (!(await sweepOn({ ...chain, network: name }, signers))) exitCode = EXIT_CODES.aborted;
    } else {
      for (const { path } of signers) print(`Left ${path}: it is for ${name}, which this release does not know.`);
      exitCode = Math.max(exitCode, EXIT_CODES.failed);
    }
  }
  return exitCode;
}

/** Says whether all went well. A fault on one network must not keep the funds on another. */
async function sweepOn(config: ChainConfig, signers: SavedSigner[]): Promise<boolean> {
  const { env } = process;
  const credentials = requireCredentials(config.operator, env);
  const { recoverSigners } = await import("../../chain/recover.ts");
  let allSwept = true;
  try {
    for await (const { message, links, failed } of recoverSigners(networkOf(config, env), credentials, signers)) {
      print([message, ...links.map(({ url }) => url)].join(" "));
      if (failed) allSwept = false;
    }
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    print(`Left ${count(signers.length, "signer")} on ${config.network}. ${error.fault.cause} ${error.fault.remedy}`);
    return false;
  }
  return allSwept;
}
