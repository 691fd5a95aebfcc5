import { resolve } from "node:path";
import { AGENT_NAMES, type AgentName } from "../../agents/registry.ts";
import { findAnvil, NO_ANVIL } from "../../chain/local-evm/anvil.ts";
import { type Line, print } from "../../report/terminal/printer.ts";
import { chosenAgents } from "../../run/settings.ts";
import { createExample } from "../../setup/demo.ts";
import { judging } from "../judging.ts";

const REPLAY_NOTE: Line[] = [
  { text: "The agent and the evaluator are REPLAYED: no model is called, and no account is needed.", tone: "warn" },
  { text: "The first attempt has a bug on purpose. Every check, and the browser, really runs." },
  { text: `For a real agent, add --agent and one of: ${AGENT_NAMES.join(", ")}.`, tone: "dim" },
];

const NO_CHAIN_NOTE: Line[] = [
  { text: `The check of the payment is SKIPPED. ${NO_ANVIL.cause}`, tone: "warn" },
  { text: NO_ANVIL.remedy, tone: "dim" },
];

export default async function demo(dir: string | undefined, flags: { agent?: AgentName }): Promise<number> {
  const agent = chosenAgents(flags.agent, process.env)?.[0];
  const hasChain = findAnvil(process.env) !== undefined;
  const workspace = await createExample(dir && resolve(dir), { agent, hasChain }, process.env);
  print([
    { text: `Demo: adding a tide look-up and an HBAR payment to the example app in ${workspace}`, tone: "strong" },
    ...(agent ? [{ text: `The agent is ${agent}, on your own account.`, tone: "warn" } as const] : REPLAY_NOTE),
    ...(hasChain ? [] : NO_CHAIN_NOTE),
    { text: "" },
  ]);
  const exitCode = await judging(undefined, { workspace }, (harness, observed) => harness.run(observed));
  print([{ text: "" }, { text: `The app is in ${workspace}. Run \`npm start\` there to see it.` }]);
  return exitCode;
}
