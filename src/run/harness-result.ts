import type { Fault } from "../core/errors.ts";
import type { RunResult } from "../core/events.ts";
import type { Gate } from "../core/gate.ts";
import type { OpenFinding } from "../core/outcome.ts";
import type { NetworkName } from "../recipe/networks.ts";

// Apart from the code that makes it, so that the library's types need no browser's.

export interface HarnessResult {
  result: RunResult;
  passed: boolean;
  /** What the command line exits with. */
  exitCode: number;
  open: OpenFinding[];
  reason?: string;
  fault?: Fault;
  gate?: Gate;
  branch?: string;
  /** The commit that the verdict belongs to. */
  commit?: string;
  /** The chain that the checks used. `evm` is a local EVM, and not Hedera. */
  network?: NetworkName;
  /** Holds the report, the logs and the screenshots. */
  runDir: string;
}
