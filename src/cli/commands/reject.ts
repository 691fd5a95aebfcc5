import { answerGate } from "../decision.ts";

export default function reject(reason: string | undefined, options: { workspace?: string }): Promise<number> {
  return answerGate(options.workspace, { kind: "reject", reason });
}
