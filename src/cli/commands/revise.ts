import { Refusal } from "../../core/errors.ts";
import { answerGate } from "../decision.ts";

export default async function revise(text: string, options: { workspace?: string }): Promise<number> {
  if (!text.trim()) throw new Refusal('Say what should change: hedera-harness revise "<instructions>"');
  return answerGate(options.workspace, { kind: "revise", text });
}
