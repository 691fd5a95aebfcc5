import { z } from "zod";
import { path } from "./fields.ts";

/** The top-level recipe keys that concern governance. */
export const governanceKeys = z.object({ plan: path.optional() });
export type GovernanceConfig = z.output<typeof governanceKeys>;
