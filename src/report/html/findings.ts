import type { Finding } from "../../core/outcome.ts";
import { findingHistory } from "../review.ts";
import type { RunSummary } from "../summary.ts";
import { placeOf } from "../wording.ts";
import { findingsChart } from "./chart.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { artifact, type Images, mark, meta, output, type Section, screenshot } from "./parts.ts";

const MOST_LISTED = 500;
const MOST_UNFOLDED = 5;

export function findingsSection(run: RunSummary, images: Images): Section | undefined {
  const history = findingHistory(run);
  const fixed = history.filter(({ fixedIn }) => fixedIn !== undefined).reverse();
  const since = new Map(history.map(({ finding, foundIn }) => [finding.id, foundIn]));
  if (run.open.length + fixed.length === 0) return undefined;

  const row = (finding: Finding, sign: Markup, when: Content, unfolded: boolean): Markup => {
    const place = placeOf(finding);
    return html`<details class="finding" ${unfolded && "open"}>
      <summary>${sign}<span class="what">${finding.message}</span><span class="outcome">${when}</span></summary>
      <div class="inside beside"><div>${meta(html`<code>${finding.id}</code>`, place && html`<code>${place}</code>`)}${output(finding.details)}
        ${(finding.log ?? finding.trace) && meta(artifact(run, finding.log), artifact(run, finding.trace))}</div>
        ${screenshot(images, finding.screenshot, finding.message)}</div>
    </details>`;
  };
  const rows = [
    ...run.open.slice(0, MOST_LISTED).map((finding, index) => {
      const attempt = since.get(finding.id);
      return row(
        finding,
        mark("bad", "open"),
        attempt ? `open since attempt ${attempt}` : "open",
        index < MOST_UNFOLDED,
      );
    }),
    ...fixed
      .slice(0, MOST_LISTED)
      .map(({ finding, foundIn, fixedIn }) =>
        row(finding, mark("good", "fixed"), `found in attempt ${foundIn}, fixed in ${fixedIn}`, false),
      ),
  ];
  const rest = run.open.length + fixed.length - rows.length;
  return {
    id: "findings",
    title: "Findings",
    note: `${run.open.length} open, ${fixed.length} fixed`,
    body: html`${findingsChart(run)}<div class="card rows">${rows}${rest > 0 && html`<p class="row meta">and ${rest} more</p>`}</div>`,
  };
}
