import type { Actor, ChainAccess } from "../core/chain-access.ts";
import { FaultError, messageOf } from "../core/errors.ts";
import { actorName } from "../recipe/schema/chain.ts";
import type { JourneyStep } from "../recipe/schema/journey.ts";

// What a journey's steps say about actors: who takes them, and whose addresses they hold.

export const NO_CHAIN = "there is no test signer; turn on chainValidation";

/** Each way to write an actor. The short one is how wallets and the scaffold show an address. */
const FIELDS = {
  evmAddress: ({ evmAddress }: Actor): string => evmAddress,
  shortAddress: ({ evmAddress }: Actor): string => `${evmAddress.slice(0, 6)}...${evmAddress.slice(-4)}`,
  accountId: ({ accountId }: Actor): string => accountId,
};
const PLACEHOLDER = new RegExp(String.raw`\{\{([a-zA-Z][\w-]{0,31})\.(${Object.keys(FIELDS).join("|")})\}\}`, "g");
/** In a `mirror` step these take an actor's bare name, and no placeholder. */
const ACCOUNT_KEYS = ["to", "account"];

/** The actors that the steps name, in order. */
export function actorsIn(steps: readonly JourneyStep[]): string[] {
  const names: string[] = [];
  for (const step of steps) {
    mapTexts(step, (text, key) => {
      if (key === "as" || ACCOUNT_KEYS.includes(key)) names.push(text);
      else names.push(...[...text.matchAll(PLACEHOLDER)].map(([, name = ""]) => name));
      return text;
    });
  }
  // An account may also be given by its id or address.
  return [...new Set(names.flatMap((name) => actorName.safeParse(name).data ?? []))];
}

export function needsChain(steps: readonly JourneyStep[]): boolean {
  return steps.some((step) => "mirror" in step) || actorsIn(steps).length > 0;
}

/** Funds those that have no account yet. It comes before the first step, so that no `mirror` step counts the funding. */
export async function fundActors(chain: ChainAccess | undefined, steps: readonly JourneyStep[]): Promise<void> {
  for (const name of actorsIn(steps)) {
    await chain?.actor(name).catch((error: unknown) => {
      if (error instanceof FaultError) throw error;
      const remedy = "Use the same few names in all journeys and proofs, then run again.";
      throw new FaultError({ cause: `A journey needs an account for ${name}: ${messageOf(error)}`, remedy });
    });
  }
}

/** Puts in the addresses and ids that a step's placeholders stand for. */
export function fillPlaceholders<Step extends JourneyStep>(step: Step, actors: readonly Actor[]): Step {
  return mapTexts(step, (text) =>
    text.replace(PLACEHOLDER, (placeholder, name: string, field: keyof typeof FIELDS) => {
      const actor = actors.find((each) => each.name === name.toLowerCase());
      return actor ? FIELDS[field](actor) : placeholder;
    }),
  );
}

/** The reverse, for a step that must outlast these accounts. */
export function withPlaceholders(step: JourneyStep, actors: readonly Actor[]): JourneyStep {
  return mapTexts(step, (text, key) => {
    let result = text;
    for (const actor of actors) {
      for (const [field, spell] of Object.entries(FIELDS)) {
        // 0.0.12 is not in 0.0.123 or 10.0.0.12.
        const whole = new RegExp(String.raw`(?<!\d\.?)${spell(actor).replaceAll(".", "\\.")}(?!\.?\d)`, "gi");
        result = result.replace(whole, ACCOUNT_KEYS.includes(key) ? actor.name : `{{${actor.name}.${field}}}`);
      }
    }
    return result;
  });
}

/** A copy with each string changed, at any depth. `key` is the one that the string is under. */
function mapTexts<Value>(value: Value, change: (text: string, key: string) => string, key = ""): Value {
  if (typeof value === "string") return change(value, key) as Value;
  if (Array.isArray(value)) return value.map((each) => mapTexts(each, change, key)) as Value;
  if (typeof value !== "object" || value === null) return value;
  // An event may have a parameter called `to`, which is no key of ours.
  const entries = Object.entries(value).map(([inner, each]) => [
    inner,
    mapTexts(each, change, key === "eventArgs" ? key : inner),
  ]);
  return Object.fromEntries(entries);
}
