export type { HarnessEvent } from "./core/events.ts";
