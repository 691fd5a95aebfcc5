import { onTestFinished, vi } from "vitest";
import { openChain } from "../../src/chain/open.ts";
import { chainValidation, mirrorAssertion } from "../../src/recipe/schema/chain.ts";
import { tempDir } from "../rig/project.ts";

/** Opens the chain in this process, on a loopback network, with only the parts of a session that it uses. */
export async function openOn(hedera, { config, env, stateDir = tempDir() } = {}) {
  const events = [];
  const chain = await openChain({
    recipe: { chain: chainValidation.parse(hedera.chainValidation(config)) },
    env: { ...hedera.env, HARNESS_CHAIN_GRACE_S: "0.001", ...env },
    stateDir,
    supervisor: { addSecret() {} },
    emit: (event) => events.push(event),
    signal: new AbortController().signal,
  });
  const close = vi.fn(chain.close);
  onTestFinished(() => close.mock.calls.length === 0 && close());
  const signer = chain.access.signer.accountId;
  return {
    ...chain,
    close,
    signer,
    stateDir,
    told: () => events.map(({ message }) => message).join("\n"),
    verify: (assertion, since = 0) => chain.access.verify(mirrorAssertion.parse(assertion), since),
    /** Puts a transaction on the ledger, as the app would. */
    act: (name, effect, fields) => hedera.ledger.transact({ payer: signer, name, ...fields }, effect),
  };
}
