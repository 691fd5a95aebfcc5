/** Something other than the app went wrong. */
export interface Fault {
  cause: string;
  /** What the user should do next, as a command where there is one. */
  remedy: string;
  /** The output that shows it, already cut to size. */
  details?: string;
  log?: string;
}

/** A problem in a file that the user wrote. Lines and columns count from 1. */
export interface Diagnostic {
  severity: "error" | "warning";
  file: string;
  line: number;
  column: number;
  message: string;
}

/** Bad usage, a bad recipe or an unsafe moment to start. Nothing was changed. Exit code 2. */
export class Refusal extends Error {
  override name = "Refusal";
  constructor(
    message: string,
    readonly diagnostics: readonly Diagnostic[] = [],
  ) {
    super(message);
  }
}

/** A fault raised from deep inside a stage. The engine treats it as a returned fault. Exit code 3. */
export class FaultError extends Error {
  override name = "FaultError";
  constructor(readonly fault: Fault) {
    super(fault.cause);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Any error that escapes a stage is the harness's or the machine's, never the app's. */
export function faultOf(error: unknown): Fault {
  if (error instanceof FaultError) return error.fault;
  const cause = messageOf(error);
  if (/ENOSPC|EDQUOT|No space left on device/.test(cause)) {
    return { cause: "The disk is full.", remedy: "Free some space, then run again to continue.", details: cause };
  }
  const details = error instanceof Error ? error.stack : undefined;
  return { cause, remedy: "Run again to continue. If it happens again, report it with this output.", details };
}

export function formatDiagnostic({ file, line, column, severity, message }: Diagnostic): string {
  return `${file}:${line}:${column}  ${severity === "warning" ? "warning: " : ""}${message}`;
}
