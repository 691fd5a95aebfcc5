import { resolve } from "node:path";
import { relativePath } from "../core/files.ts";
import { plain } from "../core/plain.ts";
import { reportPaths } from "./paths.ts";
import { commitOf, headline, type RunSummary, verdictOf } from "./summary.ts";

/** GitHub shows ten annotations of each level for a step; a few more stay readable in the log. */
const MOST_ANNOTATIONS = 50;

/** Workflow commands for what is still wrong at the end. `checkout` is what GitHub resolves file names against. */
export function annotations(run: RunSummary, checkout: string): string[] {
  const errors = run.open.slice(0, MOST_ANNOTATIONS).map(({ id, message, details, file, line }) => {
    const path = file && relativePath(checkout, resolve(run.start.workspace, file));
    const place = path && !path.startsWith("../") ? { file: path, line } : {};
    return command("error", { ...place, title: id }, [message, details]);
  });
  const reviews = new Set(
    run.notices.filter(({ kind }) => kind === "undone" || kind === "review").map((n) => n.message),
  );
  const warnings = [...reviews].slice(0, MOST_ANNOTATIONS).map((message) => command("warning", {}, [message]));
  const { fault, reason, gate } = run.end ?? {};
  const verdict = verdictOf(run);
  const explained = verdict === "passed" || (verdict === "failed" && errors.length > 0);
  const why = [fault?.cause ?? reason ?? gate?.title ?? headline(run), fault?.details, fault?.remedy];
  const ending = explained ? [] : [command(verdict === "paused" ? "notice" : "error", { title: headline(run) }, why)];
  return [...ending, ...errors, ...warnings];
}

/** What later steps of the job can read as `steps.<id>.outputs`. */
export function stepOutputs(run: RunSummary): string {
  const { git, runDir } = run.start;
  const { html, markdown } = reportPaths(runDir);
  const outputs = {
    result: verdictOf(run),
    branch: git?.branch,
    commit: commitOf(run),
    report: html,
    summary: markdown,
  };
  return Object.entries(outputs)
    .map(([name, value = ""]) => `${name}=${plain(value).replaceAll("\n", " ")}\n`)
    .join("");
}

function command(
  name: string,
  properties: Record<string, string | number | undefined>,
  lines: (string | undefined)[],
): string {
  const encode = (text: string, reserved: RegExp): string => plain(text).replace(reserved, encodeURIComponent);
  const given = Object.entries(properties).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${encode(String(value), /[%\n:,]/g)}`,
  );
  const message = encode(lines.filter(Boolean).join("\n").slice(0, 4000), /[%\n]/g);
  return `::${[name, given.join(",")].join(" ").trim()}::${message}`.replaceAll("##[", "## [");
}
