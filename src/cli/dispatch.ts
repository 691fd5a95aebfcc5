import { faultOf, formatDiagnostic, Refusal } from "../core/errors.ts";
import { EXIT_CODES } from "../core/events.ts";

/** A subcommand takes its declared arguments and then its options, and returns the exit code. */
type Subcommand = (...args: unknown[]) => Promise<number>;

export async function dispatch(name: string, args: unknown[]): Promise<void> {
  try {
    const module: { default: Subcommand } = await import(`./commands/${name}.ts`);
    process.exitCode = await module.default(...args);
  } catch (error) {
    if (error instanceof Refusal) {
      process.stderr.write([...error.diagnostics.map(formatDiagnostic), `Error: ${error.message}\n`].join("\n"));
      process.exitCode = EXIT_CODES.refused;
    } else {
      const { cause, details, remedy } = faultOf(error);
      process.stderr.write([`Error: ${cause}`, details, `${remedy}\n`].filter(Boolean).join("\n"));
      process.exitCode = EXIT_CODES.aborted;
    }
  }
}
