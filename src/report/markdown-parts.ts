import { plain } from "../core/plain.ts";
import { oneLine } from "../core/text.ts";

/** GitHub takes 65,536 characters in a pull request's description, and a summary has up to eleven listings. */
const MOST_CHARACTERS_PER_LISTING = 5000;

/** A code block under a list item. */
export function nested(output: string | undefined, most?: number): string {
  return output ? `\n\n${fenced(output, most).replace(/^/gm, "  ")}\n` : "";
}

/** A list, or a table under `header`, cut to its share of a pull request. */
export function listing(items: readonly string[], header?: string[]): string | undefined {
  if (items.length === 0) return undefined;
  let length = 0;
  const shown = items.filter((item) => {
    length += item.length + 1;
    return length <= MOST_CHARACTERS_PER_LISTING;
  });
  const head = header ? [row(header), row(header.map(() => "---"))] : [];
  const rest = shown.length < items.length ? [`\n${items.length - shown.length} more in the HTML report.`] : [];
  return [...head, ...shown, ...rest].join("\n").trimEnd();
}

/** Left out if it has no blocks. */
export function section(title: string, ...blocks: (string | undefined)[]): string | undefined {
  return blocks.some(Boolean) ? [`### ${title}`, ...blocks].filter(Boolean).join("\n\n") : undefined;
}

/** Closed until the reader opens it. */
export function folded(title: string, block: string | undefined): string | undefined {
  return block && `<details><summary>${title}</summary>\n\n${block}\n\n</details>`;
}

export function row(cells: string[]): string {
  return `| ${cells.join(" | ")} |`;
}

/** One line with no markup. A word joiner after `@` and `#` keeps GitHub from notifying people or closing issues. */
export function text(value: string, most = 400): string {
  return oneLine(plain(value), most)
    .replace(/[\\`*_[\]|~]|\$(?=.*\$)/g, "\\$&")
    .replace(/@(?=\w)|(?:#|\bGH-|\/issues\/|\/pull\/)(?=\d)/gi, "$&\u2060")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

export function code(value: string): string {
  const line = oneLine(plain(value));
  return /[`<|]/.test(line) ? text(line) : `\`${line}\``;
}

export function fenced(output: string, most = 1500): string {
  const whole = plain(output).trim();
  const body = whole.length > most ? `${whole.slice(0, most)}…` : whole;
  const fence = "`".repeat(Math.max(2, ...(body.match(/`+/g) ?? []).map((ticks) => ticks.length)) + 1);
  return `${fence}text\n${body}\n${fence}`;
}
