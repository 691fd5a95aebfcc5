/** One line of `doctor`, and one condition of a run's preflight. */
export interface Health {
  id: string;
  status: "ok" | "warn" | "fail";
  message: string;
  /** The command that fixes it. */
  fix?: string;
}
