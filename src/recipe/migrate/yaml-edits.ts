import { isMap, isNode, isScalar, type Pair, Parser, parseDocument } from "yaml";

// These edit a recipe's text, with LF line ends. Writing the whole document out again would reflow the author's lines.

interface Entry {
  pair: Pair;
  inFlow: boolean;
  /** From the start of the key's line to the end of the value's last line. */
  start: number;
  end: number;
  indent: number;
}

const rangeOf = (node: unknown): readonly number[] => (isNode(node) && node.range) || [];

function findEntry(text: string, path: readonly string[]): Entry | undefined {
  const holder = parseDocument(text, { uniqueKeys: false }).getIn(path.slice(0, -1), true);
  const pair = isMap(holder) && holder.items.find(({ key }) => isScalar(key) && key.value === path.at(-1));
  if (!pair) return undefined;
  const [keyStart = 0, keyEnd = 0] = rangeOf(pair.key);
  const lastCharacter = text.slice(0, rangeOf(pair.value)[1] ?? keyEnd).trimEnd().length;
  const start = text.slice(0, keyStart).lastIndexOf("\n") + 1;
  const end = text.indexOf("\n", lastCharacter) + 1 || text.length;
  return { pair, inFlow: holder.flow === true, start, end, indent: keyStart - start };
}

export function hasKey(text: string, path: readonly string[]): boolean {
  return findEntry(text, path) !== undefined;
}

/** Each comment in a piece of YAML, from the parser's own tokens, since a `#` may also be part of a value. */
function commentsIn(yaml: string): string[] {
  const comments: { offset: number; source: string }[] = [];
  JSON.stringify([...new Parser().parse(yaml)], (_, token) => {
    if (token?.type === "comment") comments.push(token);
    return token;
  });
  return comments.sort((a, b) => a.offset - b.offset).map(({ source }) => source);
}

/** Replaces an entry's lines, and keeps the comments that were in them. */
function replaceLines(text: string, { start, end, indent }: Entry, lines: string[] = []): string {
  const kept = [...commentsIn(text.slice(start, end)), ...lines].map((line) => `${" ".repeat(indent)}${line}\n`);
  const [before, after] = [text.slice(0, start), text.slice(end)];
  if (kept.length > 0 || !(before === "" || before.endsWith("\n\n"))) return before + kept.join("") + after;
  return after === "" ? before.slice(0, -1) : before + after.replace(/^\n/, "");
}

/** Removes a key, or puts other lines in its place. Inside `{ … }` nothing is done. */
export function replaceKey(text: string, path: readonly string[], lines?: string[]): string {
  const entry = findEntry(text, path);
  return entry && !entry.inFlow ? replaceLines(text, entry, lines) : text;
}

/** Puts the only key of a top-level block in that block's place. */
export function liftKey(text: string, parent: string, key: string): string {
  const [outer, inner] = [findEntry(text, [parent]), findEntry(text, [parent, key])];
  if (!outer || !inner || outer.inFlow) return text;
  if (inner.inFlow)
    return replaceLines(text, outer, [`${key}: ${text.slice(...rangeOf(inner.pair.value).slice(0, 2))}`]);
  const bodyStart = text.indexOf("\n", outer.start) + 1;
  const dedent = new RegExp(`^ {1,${inner.indent - outer.indent}}`, "gm");
  const body = text.slice(bodyStart, outer.end).replace(dedent, "");
  const header = replaceLines(text.slice(0, bodyStart), { ...outer, end: bodyStart });
  return header.padEnd(outer.start, "\n") + body + text.slice(outer.end);
}

/** Sets a top-level key, adding it as the first one. Comments at the top of the file stay there. */
export function setFirstKey(text: string, key: string, value: number): string {
  const present = findEntry(text, [key]);
  if (present) {
    const [start = 0, end = 0] = rangeOf(present.pair.value);
    return `${text.slice(0, start).trimEnd()} ${value}${start === end && text[end] === "#" ? " " : ""}${text.slice(end)}`;
  }
  const root = parseDocument(text, { uniqueKeys: false }).contents;
  const [offset = 0] = rangeOf(root);
  if (isMap(root) && root.flow) return `${text.slice(0, offset + 1)} "${key}": ${value},${text.slice(offset + 1)}`;
  const indent = offset - text.slice(0, offset).lastIndexOf("\n") - 1;
  return `${text.slice(0, offset)}${key}: ${value}\n${" ".repeat(indent)}${text.slice(offset)}`;
}
