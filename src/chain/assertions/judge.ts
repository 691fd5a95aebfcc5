import type { ChainEvidence } from "../../core/chain-access.ts";
import { listSome } from "../../core/text.ts";
import type { MirrorAssertion, MirrorConditions } from "../../recipe/schema/chain.ts";
import { balanceChange } from "./balances.ts";
import { contractCall, contractReverts } from "./contracts.ts";
import { actorLabel, type Observation, type Scope } from "./observation.ts";
import { tokenCreated, tokenMinted, tokenTransferred } from "./tokens.ts";
import { topicMessage } from "./topics.ts";
import { transaction } from "./transactions.ts";

type Kind = keyof MirrorConditions;
type Observer<K extends Kind> = (expected: MirrorConditions[K], scope: Scope) => Observation[] | Promise<Observation[]>;

const KINDS: { [K in Kind]: { noun: string; observe: Observer<K> } } = {
  transaction: { noun: "a successful transaction", observe: transaction },
  topicMessage: { noun: "a topic message", observe: topicMessage },
  tokenCreated: { noun: "a new token", observe: tokenCreated },
  tokenMinted: { noun: "a token mint", observe: tokenMinted },
  tokenTransferred: { noun: "a token transfer", observe: tokenTransferred },
  balanceChange: { noun: "a balance change", observe: balanceChange },
  contractCall: { noun: "a successful contract call", observe: contractCall },
  contractReverts: { noun: "a contract call that reverts", observe: contractReverts },
};
const MOST_LINKS = 5;

export function kindOf(assertion: MirrorAssertion): Kind {
  return Object.keys(assertion).find((key) => key in KINDS) as Kind;
}

/** Judges one assertion on what the records show now. */
export async function judge(assertion: MirrorAssertion, scope: Scope): Promise<ChainEvidence> {
  const kind = kindOf(assertion);
  const conditions = (assertion as MirrorConditions)[kind];
  const observations = await observe(kind, conditions, scope);
  const { source, actor } = scope;
  const who = actorLabel(actor.name, actor);
  const some = (ids: string[]): string[] => [...new Set(ids)].slice(0, MOST_LINKS);

  const match = observations.find(({ matches }) => matches);
  if (match) {
    const summary = `${who.replace(/^the/, "The")} ${match.text}.`;
    return { holds: true, summary, links: source.links(some(match.transactionIds)) };
  }

  const instead =
    observations.length > 0
      ? observations
      : scope.actions.map(({ record }) => ({
          text: `sent ${record.name} (${record.result})`,
          transactionIds: [record.transaction_id],
        }));
  const found = instead.length > 0 ? listSome(instead.map(({ text }) => text)) : "made no transaction";
  return {
    holds: false,
    summary: `Expected ${KINDS[kind].noun}${describe(conditions)}, but ${source.name} shows that ${who} ${found}.`,
    links: source.links(some(instead.flatMap(({ transactionIds }) => transactionIds)), actor.accountId),
  };
}

function observe<K extends Kind>(kind: K, conditions: MirrorConditions[K], scope: Scope): ReturnType<Observer<K>> {
  return KINDS[kind].observe(conditions, scope);
}

function describe(conditions: object): string {
  const stated = Object.entries(conditions).filter(([, value]) => value !== "ANY");
  return stated.length > 0 ? ` (${stated.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(", ")})` : "";
}
