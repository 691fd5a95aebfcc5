import { z } from "zod";
import { text } from "./fields.ts";

/** One step of a route's `steps` or of a proof. */
export const journeyStep = z.union([z.strictObject({ click: text }), z.strictObject({ see: text })]);
export type JourneyStep = z.output<typeof journeyStep>;
