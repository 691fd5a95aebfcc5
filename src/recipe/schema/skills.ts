import { z } from "zod";
import { list, text } from "./fields.ts";

/** The top-level recipe keys that concern skills. */
export const skillKeys = z.object({ skills: list(text).optional() });
export type SkillsConfig = z.output<typeof skillKeys>;
