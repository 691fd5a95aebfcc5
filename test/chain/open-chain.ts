import { onTestFinished, vi } from "vitest";
import { openHedera } from "../../src/chain/hedera.ts";
import { chainValidation, mirrorAssertion } from "../../src/recipe/schema/chain.ts";
import { tempDir } from "../rig/project.ts";

/** Opens the Hedera backend in this process, on a loopback network, with only the parts of a session that it uses. */
export async function openOn(hedera, { config, env, stateDir = tempDir() } = {}) {
  const [events, secrets] = [[], []];
  const session = {
    env: { ...hedera.env, HARNESS_CHAIN_GRACE_S: "0.001", ...env },
    stateDir,
    supervisor: { addSecret: (secret) => secrets.push(secret) },
    emit: (event) => events.push(event),
    signal: new AbortController().signal,
  };
  const backend = await openHedera(session, chainValidation.parse(hedera.chainValidation(config)));
  const close = vi.fn(backend.close);
  onTestFinished(() => close.mock.calls.length === 0 && close());
  const { accountId: signer, evmAddress } = backend.accounts.get("signer");
  return {
    ...backend,
    close,
    signer,
    evmAddress,
    stateDir,
    secrets,
    told: () => events.map(({ message }) => message).join("\n"),
    verify: async (assertion, since = 0) => (await backend.verify([mirrorAssertion.parse(assertion)], since))[0],
    /** Puts a transaction on the ledger, as the app would. */
    act: (name, effect, fields) => hedera.ledger.transact({ payer: signer, name, ...fields }, effect),
  };
}

/** For an `intercept`: answers with `status`, and moves this process's clock on so that no time limit is waited out. */
export function takingLong(status) {
  onTestFinished(() => vi.useRealTimers());
  return () => {
    vi.setSystemTime(Date.now() + 40_000);
    return status;
  };
}
