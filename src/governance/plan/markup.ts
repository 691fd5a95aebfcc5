import { plain } from "../../core/plain.ts";

/** Plans are Markdown with XML-like tags, and seldom well-formed: `&&` and `a < b` stand bare in them. */
export interface Element {
  name: string;
  attributes: Record<string, string>;
  /** As written, inner tags included. */
  inner: string;
}

const TAG = /<(\/?)([a-z][\w-]*)((?:\s[^<>]*)?)>/gi;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", "#39": "'" };
const ENTITY = /&(amp|lt|gt|quot|apos|#39);/g;

export function attributesOf(text: string): Record<string, string> {
  const pairs = [...text.matchAll(/\s([\w-]+) ?= ?(?:"([^"]*)"|'([^']*)'|“([^”]*)”|(\S+))/g)];
  return Object.fromEntries(pairs.map(([, key = "", ...values]) => [key.toLowerCase(), values.join("")]));
}

/** The outermost closed elements. A tag that is never closed, such as `<string>` in a type, is plain text. */
export function elementsIn(text: string): Element[] {
  const tags = [...text.matchAll(TAG)];
  const closers = new Map<number, number>();
  const nextCloser = new Map<string, number>();
  for (let at = tags.length - 1; at >= 0; at--) {
    const [, slash, name = ""] = tags[at] ?? [];
    if (slash) nextCloser.set(name.toLowerCase(), at);
    else closers.set(at, nextCloser.get(name.toLowerCase()) ?? -1);
  }
  const elements: Element[] = [];
  for (let at = 0; at < tags.length; at++) {
    const closer = closers.get(at) ?? -1;
    const [open, close] = [tags[at], tags[closer]];
    if (!open || !close || open[0].endsWith("/>")) continue;
    const inner = text.slice(open.index + open[0].length, close.index);
    elements.push({ name: (open[2] ?? "").toLowerCase(), attributes: attributesOf(open[3] ?? ""), inner });
    at = closer;
  }
  return elements;
}

function dedent(text: string): string {
  const [first = "", ...lines] = text.split("\n");
  const indents = lines.filter((line) => line.trim()).map((line) => line.length - line.trimStart().length);
  const indent = indents.reduce((least, each) => Math.min(least, each), Number.POSITIVE_INFINITY);
  return [first, ...lines.map((line) => line.slice(indent))].join("\n").trim();
}

/** The text that the writer meant. Beside a bare `&`, an entity was typed on purpose and stays. */
export function plainText(inner: string): string {
  const text = dedent(inner);
  if (text.startsWith("<![CDATA[") && text.endsWith("]]>")) return dedent(text.slice(9, -3));
  return text.replace(ENTITY, "").includes("&") ? text : text.replace(ENTITY, (_, name) => ENTITIES[name] ?? "");
}

/** The same for commands. No shell line has an entity, a no-break space or a curly quote outside its quotes. */
export function shellText(inner: string): string {
  const unquoted = inner.replace(/"[^"]*"|'[^']*'/g, "");
  const escapes = !inner.includes("<![CDATA[") && unquoted.search(ENTITY) >= 0;
  const text = plain(escapes ? dedent(inner).replace(ENTITY, (_, name) => ENTITIES[name] ?? "") : plainText(inner));
  const spaced = unquoted.includes("\u00a0") ? text.replaceAll("\u00a0", " ") : text;
  return /[“”]/.test(unquoted) ? spaced.replace(/[“”]/g, '"') : spaced;
}

/** The text of the first of these elements that has any. */
export function textOf(elements: Element[], ...names: string[]): string | undefined {
  const texts = names.flatMap((name) => elements.filter((element) => element.name === name));
  return texts.map((element) => plainText(element.inner)).find(Boolean);
}
