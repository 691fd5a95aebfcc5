import type { RunningApp } from "../browser/app.ts";
import type { Emit } from "./events.ts";
import type { Finding, OpenFinding, Outcome, Stage } from "./outcome.ts";

export interface FileChange {
  /** Relative to the workspace, with forward slashes; `../` leads to the rest of the repository. */
  path: string;
  /** A rename is a deletion and an addition. */
  status: "added" | "modified" | "deleted";
  kind: "file" | "symlink" | "submodule";
}

/** What the agent has done to the project since the step began. The new contents are in the check workspace. */
export interface WorkDiff {
  changes: FileChange[];
  /** Files and folders that the agent wrote and git ignores. The check workspace lacks them. */
  ignored: string[];
  /** The user's version of each path, in one git call. A path that did not exist is left out. */
  readBase(paths: string[]): Promise<Map<string, Buffer>>;
}

/** The work being judged. */
export interface Candidate {
  /** 0 outside an attempt: in the baseline and in `validate`. */
  attempt: number;
  /** When the attempt began, in epoch milliseconds. */
  startedAt: number;
  /** What the previous attempt left open. */
  open: readonly OpenFinding[];
  /** The checks that an earlier go at this attempt stopped at, with a fault. */
  faulted?: readonly string[];
  /** Absent where there is no version of the user's to compare with. */
  diff?: WorkDiff;
  /** The user's version, which `diff` starts from. Absent outside a run. */
  before?: {
    tree: string;
    /** The smoke routes that answered 404 in the baseline. */
    missingRoutes(): Promise<string[]>;
    /** Stops the candidate's server and lends that version's, if it starts. The candidate's files are then put back. */
    withApp(use: (app: RunningApp) => Promise<void>): Promise<void>;
  };
  /** In place of the session's, for a check that is started before its turn. */
  channel?: { emit: Emit; signal: AbortSignal };
  /** Puts back the tracked files that the app has written to. */
  restoreFiles(): Promise<void>;
  /** Readies the evaluator's own copy of the work. The result undoes the edits to that copy, and lists them. */
  watchEvaluator(): Promise<() => Promise<string[]>>;
}

/** For a check that runs with no version to compare with, and no files to put back. */
export function bareCandidate(attempt = 0): Candidate {
  const nothingUndone = async (): Promise<string[]> => [];
  return {
    attempt,
    startedAt: Date.now(),
    open: [],
    restoreFiles: async () => {},
    watchEvaluator: async () => nothingUndone,
  };
}

/** The engine's unit of judgement. A stage is a list of these. */
export interface Check {
  /** Stable and unique, such as `static` or `command:build`. */
  id: string;
  stage: Exclude<Stage, "generate">;
  /**
   * What an earlier failure in the same attempt does to this check.
   * `instant`: it always runs. `quick`: it runs unless an `instant` or a `blocking` check failed. `slow`: it is skipped.
   */
  cost: "instant" | "quick" | "slow";
  /** Nothing but `instant` checks can run after this one fails. */
  blocking?: boolean;
  /**
   * What happens when it changes the tree. `keep`: the change joins the work and the checks start again.
   * `keep-once`: the same, but this check is not repeated. `uncommitted`: later checks see the change, and no commit
   * does. By default the change is undone.
   */
  rewrites?: "keep" | "keep-once" | "uncommitted";
  /** The harness's own addition, which can only fail an attempt sooner. Skipping it skips nothing configured. */
  shortcut?: boolean;
  /** The check that takes over its findings, because a pass here would not show them fixed. */
  standsFor?: string;
  /** It checks out other trees in the workspace, so what it leaves there is no change to the work. */
  onOtherTrees?: boolean;
  /** It leaves nothing that a later check needs, so the next may start beside it: any, or only another of this kind. */
  shares?: "with any" | "with readers";
  /** It uses the candidate's `channel`, and so can be started before its turn and cancelled. */
  canStartEarly?: boolean;
  /** It costs money, or judges the agent's whole turn, so it does not run while the agent is at work. */
  waitsForAgent?: boolean;
  /** The part of such a check that need not wait. Its findings are advice for the agent, and no verdict. */
  runAhead?(candidate: Candidate): Promise<Finding[]>;
  /** Whether the checks before it have left it anything to do. If not, it goes unreported. */
  applies?(): boolean;
  run(candidate: Candidate): Promise<Outcome>;
}
