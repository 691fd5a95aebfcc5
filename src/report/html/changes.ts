import type { StructuredPatchHunk } from "diff";
import { spelledOut } from "../../core/plain.ts";
import { count } from "../../core/text.ts";
import type { FileDiff } from "../diffs.ts";
import { finishedAttempts, type RunSummary } from "../summary.ts";
import { attemptTitle, shortSha } from "../wording.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { meta, type Section } from "./parts.ts";

const MOST_FILES_LISTED = 300;
const LONGEST_LINE = 400;
/** A diff this short is shown without a click. */
const SHORT_DIFF = 40;

export function changesSection(run: RunSummary, diffs: ReadonlyMap<string, FileDiff[]>): Section | undefined {
  const rows = finishedAttempts(run).flatMap((attempt, index, all) => {
    const { commit, parent } = attempt.end;
    if (!commit || !parent) return [];
    const files = commit === parent ? [] : diffs.get(commit);
    const about = files ? `${count(files.length, "file")} changed` : "git no longer has this commit";
    const listed = files?.slice(0, MOST_FILES_LISTED) ?? [];
    const rest = (files?.length ?? 0) - listed.length;
    const whole = html`<code>git diff ${shortSha(parent)} ${shortSha(commit)}</code>`;
    return html`<details ${index === all.length - 1 && "open"}>
      <summary><b>${attemptTitle(attempt)}</b><code>${shortSha(commit)}</code><span class="what dim">${about}</span>${sizes(files ?? [])}</summary>
      <div class="files">${listed.map((file) => fileBlock(file, listed.length <= 3))}${meta(rest > 0 && `and ${count(rest, "more file")}`, whole)}</div>
    </details>`;
  });
  if (rows.length === 0) return undefined;
  return { id: "changes", title: "Changes", body: html`<div class="card rows">${rows}</div>` };
}

function sizes(files: readonly FileDiff[]): Markup {
  const sum = (side: "added" | "removed"): number => files.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0);
  return html`<span class="sizes"><span class="good">+${sum("added")}</span> <span class="bad">−${sum("removed")}</span></span>`;
}

function fileBlock(file: FileDiff, few: boolean): Markup {
  const { path, renamedFrom, lines, hunks } = file;
  const name = html`<code class="what">${spelledOut(renamedFrom ? `${renamedFrom} → ${path}` : path)}</code>`;
  if (!lines) return html`<div class="file"><p>${name}<small>binary or very large</small></p></div>`;
  const changed = lines.added + lines.removed;
  if (!hunks)
    return html`<div class="file"><p>${name}${changed > 0 && html`<small>not shown</small>`}${sizes([file])}</p></div>`;
  return html`<details class="file" ${few && changed <= SHORT_DIFF && "open"}>
    <summary>${name}${sizes([file])}</summary><div class="diff">${hunks.map(hunkLines)}</div></details>`;
}

function hunkLines({ oldStart, newStart, lines }: StructuredPatchHunk): Content {
  const next = { old: oldStart, new: newStart };
  const rows = lines.map((line) => {
    const [sign] = line;
    const code = spelledOut(line.replace(/\r$/, "").slice(0, LONGEST_LINE)) + (line.length > LONGEST_LINE ? "…" : "");
    if (sign === "-") return html`<del data-n="${next.old++}">${code}</del>`;
    if (sign === "+") return html`<ins data-n="${next.new++}">${code}</ins>`;
    if (sign !== " ") return undefined;
    next.old++;
    return html`<span data-n="${next.new++}">${code}</span>`;
  });
  return html`<div>${rows}</div>`;
}
