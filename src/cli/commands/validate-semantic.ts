import { type JudgingFlags, judging } from "../judging.ts";

export default function validateSemantic(spec: string | undefined, flags: JudgingFlags): Promise<number> {
  return judging(spec, flags, (harness, observed) => harness.validate({ ...observed, semantic: true }));
}
