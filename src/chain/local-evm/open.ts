import { setTimeout as sleep } from "node:timers/promises";
import { toQuantity } from "ethers/utils";
import type { ChainEvidence } from "../../core/chain-access.ts";
import { type Fault, FaultError } from "../../core/errors.ts";
import { packageFile } from "../../core/package-root.ts";
import type { Session } from "../../core/session.ts";
import { type ChainConfig, type MirrorAssertion, SIGNER } from "../../recipe/schema/chain.ts";
import type { Action } from "../activity.ts";
import { judge } from "../assertions/judge.ts";
import type { RecordSource } from "../assertions/observation.ts";
import type { Backend, FundedAccount } from "../backend.ts";
import { evmAddressOf } from "../evm.ts";
import { generateKey } from "../keys.ts";
import { networkOf } from "../network.ts";
import { HBAR_DECIMALS, hbar, toUnits } from "../units.ts";
import { RpcError, startAnvil } from "./anvil.ts";
import { openEndpoint } from "./endpoint.ts";
import { actionOf } from "./records.ts";
import { Relay } from "./relay.ts";
import { SystemContracts } from "./system-contracts.ts";

const DEFAULT_FUNDING = toUnits(10_000, HBAR_DECIMALS);
/** Well above the emulator's tokens, which share the numbering. */
const FIRST_ACCOUNT = 2001;
/** A wallet that has been quiet for this long has no second transaction on its way. */
const QUIET_MS = 500;

/** Anvil behind a relay of our own. Each `begin` starts another chain, with other keys and so other addresses. */
export async function openLocalEvm(session: Session, config: ChainConfig): Promise<Backend> {
  const { supervisor, signal } = session;
  const { graceMs } = networkOf(config, session.env);
  const funding = config.fundingHbar ? toUnits(config.fundingHbar, HBAR_DECIMALS) : DEFAULT_FUNDING;
  const accounts = new Map<string, FundedAccount>();
  const numbers = new Map<string, number>();
  let current: Relay | undefined;
  let lost: Fault | undefined;

  const relay = (): Relay => {
    if (current) return current;
    throw new RpcError(-32000, "The local EVM starts with the deploy");
  };
  const endpoint = await openEndpoint(async (method, params) => {
    try {
      return await relay().call(method, params);
    } catch (error) {
      if (error instanceof FaultError && current) lost = error.fault;
      throw error;
    }
  });

  const numberOf = (address: string): number => {
    if (!numbers.has(address)) numbers.set(address, FIRST_ACCOUNT + numbers.size);
    return numbers.get(address) as number;
  };
  const newAccount = (actor: string): FundedAccount => {
    const key = generateKey();
    const evmAddress = evmAddressOf(key);
    const account = { key, evmAddress, accountId: `0.0.${numberOf(evmAddress)}` };
    supervisor.addSecret(key.privateKey);
    accounts.set(actor, account);
    return account;
  };
  const fund = async ({ evmAddress }: FundedAccount): Promise<void> =>
    void (await relay().anvil.call("anvil_setBalance", evmAddress, toQuantity(funding)));
  const actorAt = (address: string): FundedAccount | undefined =>
    [...accounts.values()].find(({ evmAddress }) => evmAddress === address);
  const accountOf = (address: string): string => actorAt(address)?.accountId ?? address;
  const actions = (since: number, sender?: string): Action[] =>
    relay()
      .mined.filter(({ at, trace }) => at >= since && (sender ? trace.from === sender : actorAt(trace.from)))
      .map((mined) => actionOf(mined, accountOf));

  const source: RecordSource = {
    name: "the local EVM",
    accountId: async (address) => accountOf(address),
    // A recipe or a proof that asks about these is refused before anything runs.
    token: async () => undefined,
    topicMessages: async () => [],
    links: () => [],
  };
  const look = async (assertion: MirrorAssertion, since: number): Promise<ChainEvidence> => {
    const name = assertion.as ?? SIGNER;
    const actor = { ...(accounts.get(name) as FundedAccount), name };
    const scope = { source, actor, actors: accounts, actions: actions(since, actor.evmAddress) };
    const evidence = await judge(assertion, scope);
    return evidence.holds ? { ...evidence, summary: `${evidence.summary} (Local EVM, not Hedera.)` } : evidence;
  };

  async function stop(): Promise<void> {
    const ended = current;
    current = undefined;
    await ended?.anvil.stop();
  }

  newAccount(SIGNER);
  const preload = `--require=${JSON.stringify(packageFile("dist", "redirect.cjs"))}`;
  return {
    accounts,
    rpcUrl: endpoint.url,
    env: { NODE_OPTIONS: [supervisor.childEnv.NODE_OPTIONS, preload].filter(Boolean).join(" ") },
    tools: {},
    connect: endpoint.connect,
    async begin() {
      const [anvil] = await Promise.all([startAnvil(session), stop()]);
      accounts.clear();
      numbers.clear();
      const signer = newAccount(SIGNER);
      [current, lost] = [new Relay(anvil, await SystemContracts.install(session, anvil, numberOf)), undefined];
      await fund(signer);
    },
    async account(actor) {
      if (!accounts.has(actor)) await fund(newAccount(actor));
      return accounts.get(actor) as FundedAccount;
    },
    async snapshot() {
      const { anvil } = relay();
      const funded = new Set(accounts.values());
      let id = await anvil.call("evm_snapshot");
      return async () => {
        // Reverting uses the snapshot up.
        await anvil.call("evm_revert", id);
        id = await anvil.call("evm_snapshot");
        await Promise.all([...accounts.values()].filter((account) => !funded.has(account)).map(fund));
      };
    },
    async verify(assertions, since) {
      // With no journey under way, no page is about to send anything.
      const deadline = Date.now() + (since > 0 ? graceMs : 0);
      const addsUp = assertions.some(({ balanceChange }) => balanceChange);
      for (;;) {
        const evidence = await Promise.all(assertions.map((assertion) => look(assertion, since)));
        const { busyAt, refused } = relay();
        const quietMs = Date.now() - busyAt;
        const hasGivenUp = refused.some(({ at }) => at >= since) && quietMs > 4 * QUIET_MS;
        const isFinal = evidence.every(({ holds }) => holds) ? !addsUp || quietMs > QUIET_MS : hasGivenUp;
        if (isFinal || Date.now() >= deadline) return evidence;
        await sleep(50, undefined, { signal });
      }
    },
    transactions: async () => actions(0),
    refusals: (since) => current?.refused.filter(({ at }) => at >= since).map(({ text }) => text) ?? [],
    async fault({ failed }) {
      if (lost || current?.fault || !failed) return lost ?? current?.fault;
      // Asking for more than even the default would give is the app's mistake, such as a wrong unit.
      const lacked = current?.refused.find(
        ({ shortfall }) => shortfall && actorAt(shortfall.address) && funding + shortfall.tinybars <= DEFAULT_FUNDING,
      );
      const remedy = "Raise chainValidation.fundingHbar or take it out, then run again.";
      return lacked && { cause: `The ${hbar(funding)} of each actor ran out. ${lacked.text}.`, remedy };
    },
    async close() {
      endpoint.close();
      await stop();
    },
  };
}
