import { resolve } from "node:path";
import { draftChecks } from "../../setup/draft/draft.ts";
import { type DraftingFlags, drafting } from "../drafting.ts";

export default function draft(spec: string | undefined, flags: DraftingFlags): Promise<number> {
  return drafting(spec && resolve(spec), flags, draftChecks);
}
