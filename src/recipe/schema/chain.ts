import { z } from "zod";
import { text } from "./fields.ts";

export const mirrorAssertion = z.strictObject({ transaction: text });
export type MirrorAssertion = z.output<typeof mirrorAssertion>;

/** The `chainValidation` block of a recipe, when it is enabled. */
export const chainValidation = z.looseObject({
  operator: z.strictObject({ accountIdEnv: text, privateKeyEnv: text }),
});
export type ChainConfig = z.output<typeof chainValidation>;
