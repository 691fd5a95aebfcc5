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

/** A fault if the actor was given too little for what the app asked of it. The mirror must have caught up. */
export async function lackOfFunds(
  connection: Connection,
  funding: Funding,
  [name, activity]: [string, Activity],
  { deployOutput = "", refusedPayments, failedAssertions }: Signs,
): Promise<Fault | undefined> {
  const { accountId, evmAddress } = activity.actor;
  const records = (await activity.since(0)).flatMap((action) => action.records);
  const balance = await balanceOf(connection, accountId);
  const spent = -sum(records.map((record) => netOf(accountId, record.transfers)));
  const fees = sum(records.map((record) => record.charged_tx_fee));
  // What the app has sent away is its own doing, so it counts as still there.
  const available = spent > fees ? balance + spent - fees : balance;

  const explain = (): string | undefined => {
    const { wanted } = funding.allowanceOf(name);
    const payment = refusedPayments
      // More than any default would give is the app's mistake, such as a wrong unit.
      .filter(({ from, value }) => from === evmAddress && (value <= MOST_DEFAULT || value <= wanted))
      .find(({ value, gas }) => value + gas > available);
    if (payment) return `a relay refused a transaction that needs ${hbar(payment.value + payment.gas)}`;

    if (available < funding.priceOf(DEAREST_TRANSACTION_CENTS)) {
      const unpaid = records.find(({ result }) => UNPAID_STATUSES.includes(result));
      if (unpaid) return `a transaction failed with ${unpaid.result}`;
      if (name === SIGNER && REFUSED_FOR_FUNDS.test(deployOutput)) return "the deploy could not pay for a transaction";
    }

    // A node turns such a payer away with no record, and the harness does not see what the app's server is told.
    const tokenPrice = funding.priceOf(TOKEN_CENTS);
    if (available < tokenPrice && lacksToken(name, failedAssertions, records))
      return `a new token costs ${hbar(tokenPrice)}`;

    const isDrained = balance * DRAINED_DIVISOR < available + fees && fees >= available;
    return isDrained ? `fees took ${hbar(fees)}` : undefined;
  };
  const why = explain();
  if (!why) return undefined;

  const share = name === SIGNER ? "" : ", of which other actors get a quarter";
  return {
    cause: `On ${connection.mirror.network.name}, ${actorLabel(name, activity.actor)} ran out of funds: ${why}, and ${hbar(balance)} is left.`,
    remedy: `Set chainValidation.fundingHbar to more than ${hbar(funding.allowanceOf(SIGNER).wanted)}${share}, or fund the operator ${connection.consensus.operator.accountId} if \`hedera-harness doctor\` says that it is short. Then run again.`,
  };
}

/** Whether an assertion looked for a new token of this actor's, who has made none. */
function lacksToken(name: string, failed: MirrorAssertion[], records: TransactionRecord[]): boolean {
  const wantsToken = failed.some(
    ({ as = SIGNER, tokenCreated, transaction }) =>
      as === name && (tokenCreated || transaction?.type === "TOKENCREATION"),
  );
  return wantsToken && !records.some((record) => record.name === "TOKENCREATION" && record.result === "SUCCESS");
}
