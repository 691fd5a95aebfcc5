import { join } from "node:path";
import type { Chain } from "../core/chain-access.ts";
import type { Check } from "../core/check.ts";
import type { Emit } from "../core/events.ts";
import { readText, writeArtifact } from "../core/files.ts";
import { type Outcome, outcomeOf } from "../core/outcome.ts";
import type { Session } from "../core/session.ts";
import { count, listSome } from "../core/text.ts";
import type { Command, Recipe } from "../recipe/types.ts";
import { commandCheck } from "./assert/command.ts";
import { isInstall } from "./assert/install.ts";
import { noticeOnce } from "./assert/notice.ts";
import type { CommandOptions } from "./assert/run-command.ts";

export const DEPLOY = "deploy";
const MOST_REFUSALS = 5;

/** How many of `commands` come before the deploy. */
export function deployPosition({ chain }: Recipe, commands: readonly Command[]): number {
  const after = chain?.deploy.after;
  if (after === undefined) return commands.length;
  return commands.findIndex(({ name }) => name === after) + 1 || commands.findLastIndex(isInstall) + 1;
}

/** The commands' checks, with the deploy in its place among them. */
export function commandChecks(session: Session, commands: Command[], chain?: Chain, label?: string): Check[] {
  const checkOf = (command: Command, env?: CommandOptions["env"]): Check =>
    commandCheck(session, command, { phase: "assert", label, env, serviceEnv: chain?.access.commandEnv });
  const isLocalEvm = chain?.access.network === "evm";
  if (!chain || !(isLocalEvm || session.recipe.chain?.deploy.commands.length))
    return commands.map((each) => checkOf(each));
  const position = deployPosition(session.recipe, commands);
  const later = commands.slice(position).map((command): Check => {
    const check = checkOf(command, chain.access.commandEnv);
    // A deploy that costs money is skipped after any failure, and these may need what it writes.
    return isLocalEvm ? withChainFaults(chain, check) : { ...check, cost: "slow" };
  });
  return [...commands.slice(0, position).map((each) => checkOf(each)), deployCheck(session, chain, label), ...later];
}

/** All deploy commands as one check, so that what follows is repeated once after them and not after each. */
export function deployCheck(session: Session, chain: Chain, label?: string): Check {
  const commands = session.recipe.chain?.deploy.commands ?? [];
  const isLocalEvm = chain.access.network === "evm";
  const run: Check["run"] = async (candidate) => {
    await chain.beginDeploy();
    let output = "";
    const emit: Emit = (event, options) => {
      if (event.type === "command.finished") output = event.output;
      session.emit(event, options);
    };
    for (const command of commands) {
      const options = { phase: "deploy", env: chain.deployEnv(), serviceEnv: chain.access.commandEnv, label } as const;
      const outcome = await commandCheck({ ...session, emit }, command, options).run(candidate);
      if (outcome.kind === "findings") return { ...outcome, partial: command !== commands.at(-1) };
      if (outcome.kind === "fault") return outcome;
    }
    return commands.length > 0 ? judgeReceipts(session, chain, output) : { kind: "pass" };
  };
  const kind = isLocalEvm
    ? ({ cost: "quick", blocking: true, rewrites: commands.length > 0 ? "uncommitted" : undefined } as const)
    : ({ cost: "slow", rewrites: "keep-once", waitsForAgent: true } as const);
  return withChainFaults(chain, { id: commands.length > 0 ? DEPLOY : "local-evm", stage: "assert", ...kind, run });
}

/** Deploy tools exit with 0 after a revert, and after deciding that there is nothing to do. */
async function judgeReceipts({ recipe, runStateDir, emit }: Session, chain: Chain, output: string): Promise<Outcome> {
  const sent = await chain.transactions();
  const failed = sent.filter(({ failure }) => failure);
  const { network } = chain.access;
  const finding = (message: string, evidence: string): Outcome => {
    const details = output ? `${evidence}\n\nIts last output:\n${output}` : evidence;
    const id = `chain-deploy:${recipe.chain?.deploy.commands.at(-1)?.name}`;
    return outcomeOf([{ id, category: "chain", message: `The deploy exited with 0, but ${message}`, details }]);
  };
  if (failed.length > 0) {
    const details = failed.map(({ id, failure }) => `Transaction ${id} ${failure}`).join("\n");
    return finding(`${failed.length} of its ${count(sent.length, "transaction")} ${failed[0]?.failure}`, details);
  }

  // Hedera still has what an earlier attempt deployed, and deploy tools skip a contract that has not changed.
  const marker = join(runStateDir, `deployed-on-${network}`);
  if (sent.length > 0) {
    if (network !== "evm") await writeArtifact(marker, "yes");
    const where = network === "evm" ? "the local EVM" : network;
    emit({
      type: "chain.activity",
      message: `The deploy made ${count(sent.length, "transaction")} on ${where}.`,
      links: [],
    });
  } else if (await readText(marker)) {
    emit({
      type: "notice",
      kind: "review",
      message: "The deploy sent nothing, so the app uses an earlier attempt's contracts.",
    });
  } else {
    return finding(
      "the signer made no transaction",
      "It must sign with the key in HARNESS_SIGNER_PRIVATE_KEY or expose.envVars, send to HARNESS_RPC_URL, and deploy afresh even if it has a record of an earlier deployment.",
    );
  }
  return { kind: "pass" };
}

/** A check that the chain has spoilt is a fault. One that the work has failed is told what the chain refused. */
export function withChainFaults(chain: Chain, check: Check): Check {
  return {
    ...check,
    async run(candidate) {
      const startedAt = Date.now();
      const outcome = await check.run(candidate);
      if (outcome.kind === "fault") return outcome;
      const [first, ...others] = outcome.kind === "findings" ? outcome.findings : [];
      const deployOutput = check.id === DEPLOY ? first?.details : undefined;
      const fault = await chain.fault({ failed: first !== undefined, deployOutput });
      if (fault) return { kind: "fault", fault: { log: first?.log, ...fault } };
      const refusals = [...new Set(chain.refusals(startedAt))].slice(-MOST_REFUSALS);
      if (outcome.kind === "pass" || !first || refusals.length === 0) return outcome;
      const details = [first.details, "On the local EVM:", ...refusals].filter(Boolean).join("\n");
      return { ...outcome, findings: [{ ...first, details }, ...others] };
    },
  };
}

export function noteLocalAddresses(session: Session, paths: string[]): void {
  const message = `The deploy, or a command after it, rewrote ${listSome(paths)} for the local EVM, and that is not committed. Until the contracts are deployed to Hedera, the app has no address for a new one and may not build. A run with --network testnet deploys them and commits the addresses.`;
  if (paths.length > 0) noticeOnce(session, "review", message);
}
