import { setTimeout as sleep } from "node:timers/promises";
import type { ChainEvidence } from "../core/chain-access.ts";
import { type MirrorAssertion, SIGNER } from "../recipe/schema/chain.ts";
import type { Action, Activity } from "./activity.ts";
import { checkSignatures } from "./assertions/abi.ts";
import { judge } from "./assertions/judge.ts";
import type { RecordSource } from "./assertions/observation.ts";
import { type Connection, catchUp } from "./connection.ts";
import type { Mirror } from "./mirror.ts";
import { accountLink, transactionLink } from "./network.ts";

function mirrorSource(mirror: Mirror): RecordSource {
  const { network } = mirror;
  return {
    name: "the mirror node",
    accountId: async (address) => (await mirror.account(address))?.account,
    token: (id) => mirror.token(id),
    topicMessages: (topic, from, to) =>
      mirror.list(`/topics/${topic}/messages`, "messages", `timestamp=gte:${from}&timestamp=lte:${to}`),
    links: (ids, accountId) => [
      ...ids.map((id) => transactionLink(network, id)),
      ...(accountId ? [accountLink(network, accountId)] : []),
    ],
  };
}

/**
 * Judges each assertion on what its actor did after `since`. None fails until the mirror is known to be up to date.
 * `activities` is by name, and holds every actor that the assertions are about.
 */
export async function verifyAll(
  connection: Connection,
  activities: ReadonlyMap<string, Activity>,
  assertions: MirrorAssertion[],
  since: number,
): Promise<ChainEvidence[]> {
  const { mirror } = connection;
  const activityOf = (name: string): Activity => activities.get(name) as Activity;
  const signer = activityOf(SIGNER).actor;
  const actors = new Map([...activities].map(([name, { actor }]) => [name, actor]));
  const look = async (): Promise<ChainEvidence[]> => {
    const actionsByName = new Map<string, Action[]>();
    const evidence: ChainEvidence[] = [];
    for (const assertion of assertions) {
      const name = assertion.as ?? SIGNER;
      const actions = actionsByName.get(name) ?? (await activityOf(name).since(since));
      actionsByName.set(name, actions);
      const actor = { ...activityOf(name).actor, name };
      evidence.push(await judge(assertion, { source: mirrorSource(mirror), actor, actors, actions }));
    }
    return evidence;
  };

  checkSignatures(assertions);
  // A total can look right while the mirror shows only some of its parts.
  if (assertions.some((assertion) => assertion.balanceChange)) await catchUp(connection, signer.accountId);
  const deadline = Date.now() + mirror.network.graceMs;
  for (let pause = 100; Date.now() < deadline; pause = Math.min(pause * 2, 2000)) {
    const evidence = await look();
    if (evidence.every(({ holds }) => holds)) return evidence;
    await sleep(pause, undefined, { signal: mirror.signal });
  }
  await catchUp(connection, signer.accountId);
  return look();
}
