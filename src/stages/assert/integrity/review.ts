import type { FileChange } from "../../../core/check.ts";
import type { EditedCheck } from "../../../recipe/allow.ts";
import type { Tree } from "../project-files.ts";

/** The files that the work changed, with both versions of the project's source. */
export interface Work {
  changes: FileChange[];
  before: Tree;
  after: Tree;
}

/** A change to something that the user's checks run. */
export interface CheckEdit extends EditedCheck {
  /** Of the finding that it may become. */
  id: string;
  details?: string;
  /** The command lines that it could make pass. With none, it is only listed for review. */
  affects: string[];
  /** Why it checks less, whatever the user's version says of the code. */
  weakens?: string;
  /** The user's version is this value in package.json. By default it is the whole file as it was. */
  restore?: { script: string; value?: string } | { key: string; value: unknown };
  /** Both versions as command lines, to see whether the new one still looks at the project. */
  versions?: { dir: string; was: string; now: string };
}

export interface Review {
  edits: CheckEdit[];
  /** What is only worth a person's look. */
  remarks: string[];
  /** The checks run steps that the work has added to a script, or as a hook. */
  hasNewSteps?: boolean;
}
