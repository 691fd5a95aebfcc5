import { EXIT_CODES } from "../core/events.ts";
import { print } from "../report/terminal/printer.ts";

/** A package manager passes on the Ctrl-C that we have already had from the terminal. */
const ECHO_MS = 1000;

/** Aborts at the first Ctrl-C, SIGTERM or hang-up, so that the work can put things in order. A second one exits. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  const onSignal = (): void => {
    if (firstAt !== undefined && Date.now() - firstAt > ECHO_MS) {
      print([{ text: "Stopped at once. The next command cleans up." }], process.stderr);
      process.exit(EXIT_CODES.interrupted);
    }
    firstAt ??= Date.now();
    controller.abort();
  };
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, onSignal);
  return controller.signal;
}
