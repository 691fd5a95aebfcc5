import type { FileDiff } from "../diffs.ts";
import { headline, type RunSummary } from "../summary.ts";
import { formatTime } from "../wording.ts";
import { attentionSection, costSection, gatesSection } from "./audit.ts";
import { changesSection } from "./changes.ts";
import { assertionsSection, chainSection, routesSection } from "./evidence.ts";
import { findingsSection } from "./findings.ts";
import { html, Markup } from "./markup.ts";
import { type Images, meta } from "./parts.ts";
import { STYLE } from "./style.ts";
import { timelineSection } from "./timeline.ts";
import { verdictHeader } from "./verdict.ts";

/** The page has no script and loads nothing, and the browser is told to hold it to that. */
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

export function renderPage(run: RunSummary, assets: { diffs: Map<string, FileDiff[]>; images: Images }): string {
  const sections = [
    timelineSection(run),
    findingsSection(run, assets.images),
    assertionsSection(run, assets.images),
    routesSection(run, assets.images),
    chainSection(run),
    changesSection(run, assets.diffs),
    gatesSection(run),
    attentionSection(run),
    costSection(run),
  ].filter((section) => section !== undefined);
  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="${POLICY}">
      <title>${headline(run)}: ${run.start.name}</title>
      <style>${new Markup(STYLE)}</style>
    </head>
    <body>
      ${verdictHeader(run)}
      ${sections.length > 1 && html`<nav>${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</nav>`}
      <main>${sections.map(
        ({ id, title, note, body }) =>
          html`<section id="${id}"><h2>${title} ${note && html`<small>${note}</small>`}</h2>${body}</section>`,
      )}</main>
      <footer>${meta("hedera-harness", run.start.runId, `as of ${formatTime(run.updatedAt)}`)}</footer>
    </body>
    </html>
  `.source;
}
