import type { ProcessResult, Supervisor } from "../process/types.ts";
import type { Recipe } from "../recipe/types.ts";
import type { Emit, Mode } from "./events.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** A service that did not get ready. `problem` is a sentence that starts in lower case. */
export interface HelperFailure {
  command: string;
  problem: string;
  result: ProcessResult;
  log: string;
}

/** The recipe's `services`. */
export interface HelperServers {
  services: readonly { name: string; command: string; port: number }[];
  /** Starts, in the session's folder, those that are not running there. */
  start(session: Session, env?: Record<string, string>): Promise<HelperFailure | undefined>;
  stop(): Promise<void>;
}

/** What every stage of one invocation shares. */
export interface Session {
  mode: Mode;
  recipe: Recipe;
  /** The project's folder, in the user's checkout or in one of a run's workspaces. Every command runs in it. */
  workspace: string;
  /** This run's artifacts. The user can delete the folder at any time, so write with `writeArtifact`. */
  runDir: string;
  /** Private state of this workspace, shared by its runs and out of reach of `git clean`. */
  stateDir: string;
  /** Private state of this run, likewise. */
  runStateDir: string;
  /** Where it is noted what has been installed in `workspace`. */
  installsDir: string;
  /** The caller's environment, secrets included. Children get theirs from the supervisor. */
  env: Environment;
  supervisor: Supervisor;
  helpers?: HelperServers;
  emit: Emit;
  signal: AbortSignal;
  /**
   * Queues a file of the harness's own (workspace-relative; `null` deletes it) for a commit after the next checkpoint.
   * Outside `run` it does nothing.
   */
  record(path: string, content: string | null): void;
}
