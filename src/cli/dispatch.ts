import { relative } from "node:path";
import { faultOf, formatDiagnostic, Refusal } from "../core/errors.ts";
import { EXIT_CODES } from "../core/events.ts";

/** A subcommand takes its declared arguments and then its options, and returns the exit code. */
type Subcommand = (...args: unknown[]) => Promise<number>;

export async function dispatch(name: string, args: unknown[]): Promise<void> {
  try {
    const module: { default: Subcommand } = await import(`./commands/${name}.ts`);
    process.exitCode = await module.default(...args);
  } catch (error) {
    const { print } = await import("../report/terminal/printer.ts");
    const lines = explain(error).flatMap((text) => text?.split("\n") ?? []);
    print(
      lines.map((text) => ({ text })),
      process.stderr,
    );
    process.exitCode = error instanceof Refusal ? EXIT_CODES.refused : EXIT_CODES.aborted;
  }
}

function explain(error: unknown): (string | undefined)[] {
  if (error instanceof Refusal) {
    const located = error.diagnostics.map((each) => formatDiagnostic({ ...each, file: relative(".", each.file) }));
    return [...located, `Error: ${error.message}`];
  }
  const { cause, details, remedy } = faultOf(error);
  return [`Error: ${cause}`, details, remedy];
}
