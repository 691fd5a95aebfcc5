import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import type { Check } from "../core/check.ts";
import { messageOf } from "../core/errors.ts";
import { readText } from "../core/files.ts";
import { type Finding, outcomeOf } from "../core/outcome.ts";
import { oneLine } from "../core/text.ts";
import type { GovernanceConfig } from "../recipe/schema/governance.ts";
import { artifactMatcher } from "./artifacts/templates.ts";

const EXTENSIONS = { markdown: /\.(mdx?|markdown)$/i, json: /\.json$/i, yaml: /\.ya?ml$/i, text: /./ };

const comparable = (heading: string): string =>
  heading
    .replace(/^[\s#*_]*\d+(\.\d+)*[.)]\s/, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** Headings of either style, but not those in code, comments or front matter. */
function headingsIn(markdown: string): Set<string> {
  const lines = markdown.replace(/^---\r?\n.*?\n---/s, "").split(/\r?\n/);
  const headings = new Set<string>();
  let closer: RegExp | undefined;
  for (const [at, line] of lines.entries()) {
    const fence = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1];
    if (closer) closer = closer.test(line) ? undefined : closer;
    else if (fence) closer = new RegExp(`^ {0,3}${fence}+\\s*$`);
    else if (/^\s*<!--/.test(line)) closer = line.includes("-->") ? undefined : /-->/;
    else if (/^ {0,3}#{1,6}\s/.test(line) || /^ {0,3}(=+|-+)\s*$/.test(lines[at + 1] ?? ""))
      headings.add(comparable(line));
  }
  return headings;
}

function problemsIn(text: string, format: keyof typeof EXTENSIONS, sections: string[]): [string, string][] {
  if (format === "markdown" || format === "text") {
    const headings = headingsIn(text);
    const missing = sections.filter((section) => !headings.has(comparable(section)));
    return missing.map((section) => [section, `has no heading "${section}", which is a required section`]);
  }
  try {
    if (format === "json") JSON.parse(text);
    else for (const { errors } of parseAllDocuments(text)) if (errors[0]) throw errors[0];
    return [];
  } catch (error) {
    return [[format, `is not valid ${format.toUpperCase()}: ${oneLine(messageOf(error))}`]];
  }
}

/** The documents among these paths: the declared artifacts if there are any, and never the planning notes. */
export function outputsAmong(paths: string[], { output, artifacts }: GovernanceConfig): string[] {
  const declared = artifacts.filter(({ createdBy }) => createdBy === "task");
  const isOutput = declared.length > 0 ? artifactMatcher(declared) : (path: string) => !path.startsWith(".planning/");
  return paths.filter((path) => EXTENSIONS[output.format ?? "markdown"].test(path) && isOutput(path));
}

/** `overdue` says whether the run would end with no document at all if this step made none. */
export function outputCheck(config: GovernanceConfig, workspace: string, overdue: () => Promise<boolean>): Check {
  const { format = "markdown", sections } = config.output;
  return {
    id: "output",
    stage: "assert",
    cost: "instant",
    async run({ diff }) {
      if (!diff) return { kind: "pass", skipped: "no agent has worked" };
      const withStatus = (wanted: string): string[] => {
        const changes = diff.changes.filter(({ status, kind }) => status === wanted && kind === "file");
        return outputsAmong(
          changes.map(({ path }) => path),
          config,
        );
      };
      const [added, modified] = [withStatus("added"), withStatus("modified")];
      if (added.length + modified.length === 0) {
        if (!(await overdue())) return { kind: "pass", skipped: `this step wrote no ${format} file` };
        const message = `No ${format} file was produced${sections.length > 0 ? ` with ${sections.join(", ")}` : ""}.`;
        return outcomeOf([{ id: "output:none", category: "files", message }]);
      }
      // Beside a new document, an index or a changelog that never had the sections need not gain them.
      const before = await diff.readBase(modified);
      const conformed = (path: string): boolean => problemsIn(String(before.get(path)), format, sections).length === 0;
      const findings: Finding[] = [];
      for (const file of [...added, ...modified.filter((path) => added.length === 0 || conformed(path))]) {
        for (const [key, problem] of problemsIn((await readText(join(workspace, file))) ?? "", format, sections)) {
          findings.push({ id: `output:${file}:${key}`, category: "static", message: `${file} ${problem}.`, file });
        }
      }
      return outcomeOf(findings);
    },
  };
}
