import type { z } from "zod";

/** A function offered to an agent over MCP. A string result is sent as it is, and anything else as JSON. */
export interface Tool<Input extends z.ZodType = z.ZodType> {
  description: string;
  inputSchema: Input;
  execute(input: z.output<Input>, context: { signal: AbortSignal }): unknown;
}

export type Tools = Record<string, Tool>;

/** A result that is sent as text and, if there is one, a PNG file. */
export class WithImage {
  constructor(
    readonly text: string,
    readonly path?: string,
  ) {}
}
