import { finishedAttempts, type RunSummary } from "../summary.ts";
import { movement } from "../wording.ts";
import { type Content, html, type Markup } from "./markup.ts";

const PLOT_HEIGHT = 132;
const LABEL_HEIGHT = 22;
/** With more columns than this, the figures above the bars would collide. */
const MOST_LABELS = 16;

/** Open findings stand on the axis and fixed ones hang below it, so a run that converges slopes down. */
export function findingsChart(run: RunSummary): Content {
  const ends = finishedAttempts(run)
    .filter(({ number }) => number > 0)
    .map(({ end }) => end);
  const mostOpen = Math.max(0, ...ends.map(({ open }) => open.length));
  const mostFixed = Math.max(0, ...ends.map(({ fixed }) => fixed.length));
  if (mostOpen + mostFixed === 0) return undefined;
  const unit = Math.min(36, PLOT_HEIGHT / (mostOpen + mostFixed));
  const axis = LABEL_HEIGHT + mostOpen * unit;
  const height = Math.ceil(axis + mostFixed * unit + 2 * LABEL_HEIGHT);
  const slot = 100 / ends.length;
  const labelEvery = Math.ceil(ends.length / MOST_LABELS);

  // Horizontal measures are percentages, so that the chart fits any width and its text keeps its size.
  const columns = ends.map((end, index) => {
    const x = (fraction: number): string => `${((index + fraction) * slot).toFixed(2)}%`;
    const rect = (kind: string, top: number, size: number): Content =>
      size > 0 &&
      html`<rect class="${kind}" x="${x(0.2)}" width="${(slot * 0.6).toFixed(2)}%" y="${top.toFixed(1)}" height="${Math.max(1, size * unit - 1).toFixed(1)}" rx="3"/>`;
    const label = (text: string | number, y: number, kind = "amount"): Markup =>
      html`<text class="${kind}" x="${x(0.5)}" y="${y.toFixed(1)}">${text}</text>`;
    const top = axis - end.open.length * unit;
    const labelled = index % labelEvery === 0;
    return html`<g><title>Attempt ${end.attempt}: ${movement(end)}</title>
      ${rect("new", top, end.added.length)}${rect("kept", top + end.added.length * unit, end.open.length - end.added.length)}
      ${rect("fixed", axis + 2, end.fixed.length)}${labelled && label(end.open.length, top - 7)}
      ${labelEvery === 1 && end.fixed.length > 0 && label(`−${end.fixed.length}`, axis + end.fixed.length * unit + 17)}
      ${labelled && label(ends.length > 4 ? end.attempt : `Attempt ${end.attempt}`, height - 4, "tick")}</g>`;
  });
  const counts = ends.map(({ open }) => open.length).join(", ");
  return html`<figure class="card chart">
    <figcaption><b>Findings by attempt</b><span class="new">new</span><span class="kept">still open</span><span class="fixed">fixed</span></figcaption>
    <svg width="100%" height="${height}" style="max-width:${ends.length * 160}px" role="img" aria-label="Open findings by attempt: ${counts}">
      <line x1="0" x2="100%" y1="${axis.toFixed(1)}" y2="${axis.toFixed(1)}"/>${columns}</svg>
  </figure>`;
}
