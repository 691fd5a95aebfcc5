import type { Link } from "../../core/events.ts";
import { type Attempt, attemptCount, latestAssertions, latestRoutes, type RunSummary } from "../summary.ts";
import { formatDuration } from "../wording.ts";
import { type Content, html } from "./markup.ts";
import { type Images, meta, output, passMark, type Section, screenshot, tag } from "./parts.ts";

const HOW = { judged: "judged by the evaluator", replayed: "replayed from its proof" };

function tally(results: readonly { passed: boolean }[]): string {
  return `${results.filter(({ passed }) => passed).length} of ${results.length} passed`;
}

/** Evidence from an earlier attempt says nothing certain about the last commit, so it is labelled. */
function age(run: RunSummary, { number }: Attempt): string | undefined {
  return number < attemptCount(run) ? `as of attempt ${number}` : undefined;
}

export function assertionsSection(run: RunSummary, images: Images): Section | undefined {
  const assertions = latestAssertions(run);
  if (assertions.length === 0) return undefined;
  const rows = assertions.map(({ assertion, statement, passed, by, summary, evidence, screenshots, ...grade }) => {
    const stale = age(run, grade.attempt);
    return html`<article class="row marked">${passMark(passed)}<div class="beside"><div>
        <h3><code>${assertion}</code> ${statement}</h3>
        <p>${summary}</p>
        ${evidence.length > 0 && html`<ul class="evidence">${evidence.map((line) => html`<li>${line}</li>`)}</ul>`}
        ${meta(HOW[by], grade.unproved && `no proof: ${grade.unproved}`, grade.weak && `weak proof: ${grade.weak}`, stale && tag(stale, "warn"))}
      </div>${screenshots.length > 0 && html`<div class="shots">${screenshots.map((path) => screenshot(images, path, statement))}</div>`}
    </div></article>`;
  });
  const body = html`<div class="card rows">${rows}</div>`;
  return { id: "assertions", title: "Assertions", note: tally(assertions), body };
}

export function routesSection(run: RunSummary, images: Images): Section | undefined {
  const routes = latestRoutes(run);
  if (!routes[0]) return undefined;
  const cards = routes.map(
    ({ name, path, passed, status, consoleErrors, durationMs, ...route }) => html`<figure class="card route">
      ${screenshot(images, route.screenshot, `The page at ${path}`) ?? html`<span class="shot absent">No screenshot</span>`}
      <figcaption class="marked">${passMark(passed)}<div><b>${path}</b>
        ${meta(name !== path && name, status === null ? "no answer" : `HTTP ${status}`, formatDuration(durationMs))}
        ${output(consoleErrors.join("\n"))}</div></figcaption>
    </figure>`,
  );
  const note = [tally(routes), age(run, routes[0].attempt)].filter(Boolean).join(", ");
  return { id: "routes", title: "Routes", note, body: html`<div class="gallery">${cards}</div>` };
}

export function chainSection({ chain }: RunSummary): Section | undefined {
  if (chain.length === 0) return undefined;
  const rows = chain.map(
    ({ message, links, attempt }) =>
      html`<div class="row"><p>${message}</p>${meta(attempt && `attempt ${attempt}`, ...links.map(link))}</div>`,
  );
  return { id: "chain", title: "On chain", body: html`<div class="card rows">${rows}</div>` };
}

function link({ label, url }: Link): Content {
  return /^https?:\/\//.test(url) ? html`<a href="${url}" rel="noreferrer">${label}</a>` : `${label}: ${url}`;
}
