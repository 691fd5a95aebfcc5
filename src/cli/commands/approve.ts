import { answerGate } from "../decision.ts";

export default function approve(options: { workspace?: string; choose?: string }): Promise<number> {
  return answerGate(options.workspace, { kind: "approve", choice: options.choose });
}
