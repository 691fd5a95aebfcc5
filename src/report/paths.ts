import { join } from "node:path";

/** The files that describe a run, inside its folder. */
export function reportPaths(runDir: string): Record<"html" | "markdown" | "json" | "session" | "status", string> {
  return {
    html: join(runDir, "reports", "report.html"),
    markdown: join(runDir, "reports", "summary.md"),
    json: join(runDir, "reports", "report.json"),
    session: join(runDir, "session.json"),
    status: join(runDir, "status.json"),
  };
}
