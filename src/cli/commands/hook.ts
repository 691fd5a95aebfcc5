import { text } from "node:stream/consumers";
import { messageOf } from "../../core/errors.ts";
import { objectionTo } from "../../governance/boundary/hook.ts";

/** Agents go ahead on any exit code but this one. */
const BLOCK = 2;

export default async function hook(policyFile: string): Promise<number> {
  const objection = await text(process.stdin)
    .then((call) => objectionTo(call, policyFile))
    .catch((error) => `it could not be checked: ${messageOf(error)}.`);
  if (objection === undefined) {
    process.stdout.write("{}\n");
    return 0;
  }
  process.stderr.write(`hedera-harness refused this call: ${objection}\n`);
  return BLOCK;
}
