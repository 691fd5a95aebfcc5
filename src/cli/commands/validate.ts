import { type JudgingFlags, judging } from "../judging.ts";

export default function validate(
  spec: string | undefined,
  flags: JudgingFlags & { chain?: boolean; base?: string },
): Promise<number> {
  return judging(spec, flags, (harness, observed) =>
    harness.validate({ ...observed, chain: flags.chain, base: flags.base }),
  );
}
