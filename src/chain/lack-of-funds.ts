import type { Fault } from "../core/errors.ts";
import { type MirrorAssertion, SIGNER } from "../recipe/schema/chain.ts";
import type { Activity } from "./activity.ts";
import { actorLabel } from "./assertions/observation.ts";
import { netOf } from "./assertions/tokens.ts";
import { balanceOf, type Connection } from "./connection.ts";
import { type Funding, MOST_DEFAULT } from "./funding.ts";
import type { TransactionRecord } from "./mirror-records.ts";
import type { Payment } from "./refused-payments.ts";
import { hbar, sum } from "./units.ts";

// Running out of funds and asking for too much are refused in the same words. So a sign of a refusal only says how much
// was needed, and the actor's balance decides who is at fault.

const TOKEN_CENTS = 100n;
/** For a refusal of unknown size: the most gas that a transaction can have, and a token made through a contract. */
const DEAREST_TRANSACTION_CENTS = 250n;
/** Matches a relay's and a wallet's message, and the network's statuses. */
const REFUSED_FOR_FUNDS = /insufficient[ _](funds|(payer|account)[ _]balance|tx[ _]fee)|doesn't have enough funds/i;
const UNPAID_STATUSES = ["INSUFFICIENT_PAYER_BALANCE", "INSUFFICIENT_TX_FEE"];
/** An actor is drained when less than this part of its funds is left. */
const DRAINED_DIVISOR = 20n;

/** What an attempt has shown besides its records. */
export interface Signs {
  deployOutput?: string;
  refusedPayments: Payment[];
  failedAssertions: MirrorAssertion[];
}

interface Need {
  tinybars: bigint;
  /** Ends in the verb that the amount follows. */
  evidence: string;
}

/** A fault if the actor was given too little for what the app asked of it. The mirror must have caught up. */
export async function lackOfFunds(
  connection: Connection,
  funding: Funding,
  [name, activity]: [string, Activity],
  signs: Signs,
): Promise<Fault | undefined> {
  const { accountId, evmAddress } = activity.actor;
  const records = (await activity.since(0)).flatMap((action) => action.records);
  const balance = await balanceOf(connection, accountId);
  const spent = -sum(records.map((record) => netOf(accountId, record.transfers)));
  const fees = sum(records.map((record) => record.charged_tx_fee));
  // What the app has sent away is its own doing, so it counts as still there.
  const available = spent > fees ? balance + spent - fees : balance;

  const { wanted } = funding.allowanceOf(name);
  const payments = signs.refusedPayments
    // More than any default would give is the app's mistake, such as a wrong unit.
    .filter(({ from, value }) => from === evmAddress && (value <= MOST_DEFAULT || value <= wanted))
    .map(({ value, gas }) => ({ tinybars: value + gas, evidence: "a relay refused a transaction that needs" }));
  const need = [...payments, ...estimatedNeeds(funding, name, records, signs)].find(
    ({ tinybars }) => tinybars > available,
  );
  const isDrained = balance * DRAINED_DIVISOR < available + fees && fees >= available;
  if (!need && !isDrained) return undefined;

  const why = need ? `${need.evidence} ${hbar(need.tinybars)}` : `fees took ${hbar(fees)}`;
  const share = name === SIGNER ? "" : ", of which other actors get a quarter";
  return {
    cause: `On ${connection.mirror.network.name}, ${actorLabel(name, activity.actor)} ran out of funds: ${why}, and ${hbar(balance)} is left.`,
    remedy: `Set chainValidation.fundingHbar to more than ${hbar(funding.allowanceOf(SIGNER).wanted)}${share}, or fund the operator ${connection.consensus.operator.accountId} if \`hedera-harness doctor\` says that it is short. Then run again.`,
  };
}

function estimatedNeeds(funding: Funding, name: string, records: TransactionRecord[], signs: Signs): Need[] {
  const needs: Need[] = [];
  const refused = (what: string): void =>
    void needs.push({ tinybars: funding.priceOf(DEAREST_TRANSACTION_CENTS), evidence: `${what}, one can need` });
  const unpaid = records.find(({ result }) => UNPAID_STATUSES.includes(result));
  if (unpaid) refused(`a transaction failed with ${unpaid.result}`);
  if (name === SIGNER && REFUSED_FOR_FUNDS.test(signs.deployOutput ?? ""))
    refused("the deploy had a transaction refused");

  // A node turns such a payer away with no record, and the harness does not see what the app's server is told.
  const wantsToken = signs.failedAssertions.some(
    ({ as = SIGNER, tokenCreated, transaction }) =>
      as === name && (tokenCreated || transaction?.type === "TOKENCREATION"),
  );
  if (wantsToken && !records.some((record) => record.name === "TOKENCREATION" && record.result === "SUCCESS"))
    needs.push({ tinybars: funding.priceOf(TOKEN_CENTS), evidence: "a new token costs" });
  return needs;
}
