import { resolve } from "node:path";
import { networkOf } from "../../chain/network.ts";
import { requireCredentials } from "../../chain/operator.ts";
import { olderSignerPaths, readSigners, signerPaths } from "../../chain/signer-file.ts";
import { Refusal } from "../../core/errors.ts";
import { EXIT_CODES } from "../../core/events.ts";
import { plain } from "../../core/plain.ts";
import { count } from "../../core/text.ts";
import { findRepo } from "../../git/repo.ts";
import { loadRecipe } from "../../recipe/load.ts";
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
  for (const signer of inUse)
    print(`Left the signer ${signer.accountId ?? signer.evmAddress}: another command is using it.`);
  for (const path of unreadable) print(`Left ${path}: it is damaged, or a newer release wrote it.`);
  let exitCode: number = unreadable.length > 0 ? EXIT_CODES.failed : EXIT_CODES.passed;
  if (idle.length === 0) {
    print("Nothing to sweep.");
    return exitCode;
  }

  const { chain } = (await loadRecipe({ path: spec && resolve(spec), workspace, missingFiles: "ignore" })).recipe;
  if (!chain) {
    throw new Refusal(
      `Found ${count(idle.length, "signer")} to sweep, but the recipe has no chainValidation to name the network and the operator. Turn it on, or name a recipe that has it: hedera-harness sweep <recipe>`,
    );
  }
  for (const { path, network } of idle.filter((signer) => signer.network !== chain.network)) {
    print(`Left ${path}: it is for ${network}. Sweep it with a recipe for that network.`);
    exitCode = EXIT_CODES.failed;
  }
  const here = idle.filter((signer) => signer.network === chain.network);
  if (here.length === 0) return exitCode;

  const credentials = requireCredentials(chain.operator, env);
  const { recoverSigners } = await import("../../chain/recover.ts");
  for await (const { message, links, failed } of recoverSigners(networkOf(chain, env), credentials, here)) {
    print([message, ...links.map(({ url }) => url)].join(" "));
    if (failed) exitCode = EXIT_CODES.aborted;
  }
  return exitCode;
}
