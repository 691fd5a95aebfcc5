import type { Command, Contract, Route, StaticChecks } from "../recipe/types.ts";

/** A change that a person asked for with `revise`. It outranks the brief. */
export interface Revision {
  id: string;
  /** The step that it reworks. */
  step: string;
  request: string;
}

/** One unit of delivery with its own attempt budget: an increment of a recipe or a task of a plan. */
export interface Step {
  /** Stable between runs and machines. For an increment it is the brief's project-relative path. */
  id: string;
  title: string;
  /** What the agent is asked to do. A step counts as delivered only for this exact text. */
  brief: string;
  contract?: Contract;
  /** Those of this step and of the steps before it, oldest first. */
  revisions?: Revision[];
  /** Checks of this step alone, beside the recipe's. They go on holding in later steps. */
  static?: StaticChecks;
  commands?: Command[];
  routes?: Route[];
  /** Its brief says that it ends with tests that fail. */
  endsRed?: boolean;
  /** Tests are meant to fail at its end, so of all the commands only the install and its own run. */
  defersChecks?: boolean;
  /** Its checks are particular enough to decide even if the agent finds nothing to change. */
  mayChangeNothing?: boolean;
  /** `recheck`: there is nothing to build, so the agent is called only if a check fails. */
  opensWith?: "recheck";
  /** The step ends as one commit with this subject, and failed attempts stay off the branch. */
  commitSubject?: string;
}
