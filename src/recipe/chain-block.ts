import { Refusal } from "../core/errors.ts";
import type { Environment } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import { listSome } from "../core/text.ts";
import { ON_HEDERA, whyOnlyOnHedera } from "./chain-assertions.ts";
import { NETWORKS, type NetworkName } from "./networks.ts";
import type { Spec } from "./schema/spec.ts";
import type { SpecFile } from "./spec-file.ts";
import type { Command, Recipe, Smoke } from "./types.ts";
import { createNamer } from "./unique-names.ts";

interface Surroundings {
  increments: Step[];
  commands: Command[];
  smoke?: Smoke;
  network?: NetworkName;
}

export function chainOf(
  { document }: SpecFile,
  spec: Spec,
  { increments, commands, smoke, network: chosen }: Surroundings,
): Pick<Recipe, "chain" | "secretNames"> {
  const block = spec.chainValidation;
  const keyVariable = block?.operator?.privateKeyEnv;
  const secretNames = keyVariable ? [keyVariable] : [];
  if (!block || !("network" in block)) return { secretNames };
  const network = chosen ?? block.network;

  const ids = increments.map(({ id }) => id);
  const checkable = ids.length > 0 && !document.broken.has("prd");
  for (const [index, assertion] of block.assertions.entries()) {
    const key = ["chainValidation", "assertions", index];
    const { from } = assertion;
    if (checkable && from !== undefined && !ids.includes(from))
      document.report([...key, "from"], `from: no brief has this path. Expected one of ${listSome(ids)}`);
    const problem = network === "evm" && whyOnlyOnHedera(assertion);
    if (problem) document.report(key, `${assertion.name ? `${assertion.name}: ` : ""}${problem} ${ON_HEDERA}`);
  }

  const routes = new Set([smoke, ...increments].flatMap((each) => each?.routes ?? []));
  for (const { name, steps } of network === "evm" ? routes : []) {
    for (const [index, step] of steps.entries()) {
      const problem = "mirror" in step && whyOnlyOnHedera(step.mirror);
      if (problem)
        document.report(["chainValidation", "network"], `step ${index + 1} of route ${name}: ${problem} ${ON_HEDERA}`);
    }
  }

  const names = commands.map(({ name }) => name);
  // The app's types and its build need the addresses. Where a deploy costs money, it waits for every other check.
  const { after = [network, block.network].includes("evm") ? "install" : undefined } = block.deploy;
  if (block.deploy.after !== undefined && !names.includes(block.deploy.after)) {
    const message = `after: no command has this name. Expected one of ${listSome(names, 10)}`;
    document.report(["chainValidation", "deploy", "after"], message);
  }
  const deploy = { after, commands: block.deploy.commands.map(createNamer()) };
  const writtenNetwork = network === block.network ? undefined : block.network;
  return { secretNames, chain: { ...block, network, writtenNetwork, deploy } };
}

export function chosenNetwork(env: Environment): NetworkName | undefined {
  const name = env.HARNESS_NETWORK?.trim().toLowerCase();
  const network = NETWORKS.find((known) => known === name);
  if (name && !network) throw new Refusal(`HARNESS_NETWORK is "${name}". Use one of ${NETWORKS.join(", ")}.`);
  return network;
}
