import { Refusal } from "../../core/errors.ts";
import type { Gate } from "../../core/gate.ts";

/** The option that was meant, by its name or its number. A gate with no options takes any answer, or none. */
export function resolveChoice({ options }: Gate, typed: string | undefined): string | undefined {
  const answer = typed?.trim();
  if (!options?.length) return answer || undefined;
  const option =
    options.find((name) => name === answer) ??
    options.find((name) => name.toLowerCase() === answer?.toLowerCase()) ??
    options[Number(answer) - 1];
  if (option) return option;
  const problem = answer ? `"${answer}" is not an option.` : "This gate needs a choice.";
  throw new Refusal(`${problem} Run: hedera-harness approve --choose <one of: ${options.join(", ")}>`);
}
