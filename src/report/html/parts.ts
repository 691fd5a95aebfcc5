import { relativePath } from "../../core/files.ts";
import type { RunSummary } from "../summary.ts";
import { type Content, html, Markup } from "./markup.ts";

export type Tone = "good" | "bad" | "warn" | "work" | "quiet";

/** Data URLs by recorded path. */
export type Images = ReadonlyMap<string, string>;

export interface Section {
  id: string;
  title: string;
  /** Beside the title, such as `3 of 4 passed`. */
  note?: string;
  body: Content;
}

const SYMBOLS: Record<Tone, string> = { good: "✓", bad: "✗", warn: "!", work: "•", quiet: "–" };

export const toneOf = (passed: boolean): Tone => (passed ? "good" : "bad");

/** A result as a symbol, so that colour is never the only sign. */
export function mark(tone: Tone, meaning: string): Markup {
  return html`<span class="mark ${tone}" role="img" aria-label="${meaning}">${SYMBOLS[tone]}</span>`;
}

export function passMark(passed: boolean): Markup {
  return mark(toneOf(passed), passed ? "passed" : "failed");
}

export function tag(text: string, tone: Tone = "quiet"): Markup {
  return html`<span class="tag ${tone}">${text}</span>`;
}

export function output(text: string | undefined): Content {
  return text?.trim() && html`<pre>${text.trimEnd()}</pre>`;
}

/** Separated by dots, without the parts that are absent. */
export function meta(...parts: Content[]): Markup {
  return html`<p class="meta">${parts.filter(Boolean).map((part) => html`<span>${part}</span> `)}</p>`;
}

/** An artifact's path as the user would type it in the project. */
export function artifact(run: RunSummary, path: string | undefined): Content {
  return path && html`<code>${relativePath(run.start.workspace, path)}</code>`;
}

/** A thumbnail that a click enlarges, with no script. */
export function screenshot(images: Images, path: string | undefined, alt: string): Content {
  if (!path) return undefined;
  const url = images.get(path);
  if (!url) return html`<span class="shot absent">Screenshot not included</span>`;
  return html`<label class="shot"><input type="checkbox" aria-label="Enlarge: ${alt}">
    <span><img src="${new Markup(url)}" alt="${alt}"></span></label>`;
}
