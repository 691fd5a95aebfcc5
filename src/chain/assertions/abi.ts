import { ErrorFragment, EventFragment, FunctionFragment } from "ethers/abi";
import { Refusal } from "../../core/errors.ts";
import type { MirrorAssertion } from "../../recipe/schema/chain.ts";

function parsed<Fragment>(signature: string, kind: { from(text: string): Fragment }): Fragment {
  try {
    return kind.from(signature);
  } catch {
    throw new Refusal(`"${signature}" in a mirror assertion is not a Solidity signature such as vote(uint256 choice).`);
  }
}

export const functionOf = (signature: string): FunctionFragment => parsed(signature, FunctionFragment);
export const eventOf = (signature: string): EventFragment => parsed(signature, EventFragment);

/** The selector of a reason that is written as a custom error, such as `NotOwner(address)`. */
export function errorSelector(reason: string): string | undefined {
  try {
    return ErrorFragment.from(reason).selector;
  } catch {
    return undefined;
  }
}

/** Refuses contract assertions that could never hold, before an attempt is spent on them. */
export function checkSignatures(assertions: MirrorAssertion[]): void {
  for (const { contractCall: call, contractReverts } of assertions) {
    const signature = (call ?? contractReverts)?.function;
    const outputs = signature ? functionOf(signature).outputs : [];
    if (call?.returns && call.returns.length !== outputs.length) {
      throw new Refusal(
        'In a mirror assertion, `returns` needs one value for each output of `function`, as in "total() returns (uint256)".',
      );
    }
    const parameters = call?.event ? eventOf(call.event).inputs.map(({ name }) => name) : [];
    const unknown = Object.keys(call?.eventArgs ?? {}).find((name) => !parameters.includes(name));
    if (unknown) {
      throw new Refusal(
        `In a mirror assertion, \`event\` has no parameter named ${unknown}. Declare it as in "Voted(address indexed voter)".`,
      );
    }
  }
}
