import { diffArrays } from "diff";

const MOST_LENGTH = 12_000;
/** A shorter run of lines says less as a remark than as itself. */
const LEAST_LINES_TO_SKIP = 4;
const REF = / \[ref=\w+\]/;

interface Line {
  /** With its indentation and ref. */
  text: string;
  /** Without either. */
  words: string;
  isMain: boolean;
}

/** A page as an evaluator was last shown it. */
export interface ShownPage {
  path: string;
  lines: Line[];
}

/** Reads Playwright's snapshot, without the wrappers and marks that say nothing about the page. */
export function readSnapshot(address: URL, yaml: string): ShownPage {
  const lines: Line[] = [];
  let parents: { indent: number; isMain: boolean }[] = [];
  for (const raw of yaml.split("\n")) {
    const indent = raw.search(/\S/);
    parents = parents.filter((parent) => parent.indent < indent);
    if (indent < 0 || /^\s*- (generic|img)( \[active\])?( \[ref=\w+\])?:?$/.test(raw)) continue;
    const [href, link] = [/^\s*- \/url: "?(.*?)"?$/.exec(raw)?.[1], lines.at(-1)];
    if (href !== undefined && link) {
      // A snapshot writes addresses relative to its page, so one link would differ from page to page.
      const whole = URL.canParse(href, address.href) ? new URL(href, address).href : href;
      const target = ` → ${whole.startsWith(`${address.origin}/`) ? whole.slice(address.origin.length) : whole}`;
      link.text += target;
      link.words += target;
      continue;
    }
    const text = raw.replace(/^\s*- | \[(active|cursor=pointer)\]|:$/g, "");
    const words = text.replace(REF, "").replace(/^(generic|paragraph):/, "text:");
    const isMain = /^main\b/.test(words) || parents.some((parent) => parent.isMain);
    lines.push({ text: " ".repeat(parents.length) + text, words, isMain });
    parents.push({ indent, isMain });
  }
  return { path: address.pathname, lines };
}

/**
 * What a reader who has seen `last` needs in order to know `page`. With `refs`, an element whose ref has changed is
 * shown again, unless it lies outside the page's main content.
 */
export function describeChanges(last: ShownPage | undefined, page: ShownPage, refs: boolean): string {
  const print = ({ text, words }: Line): string => (refs ? text : " ".repeat(text.search(/\S/)) + words);
  const isSamePath = last?.path === page.path;
  const hasMain = page.lines.some(({ isMain }) => isMain);
  const isContent = ({ isMain }: Line): boolean => (hasMain ? isMain : isSamePath);
  const parts = diffArrays(last?.lines ?? [], page.lines, { comparator: (a, b) => a.words === b.words });

  const whole = parts.flatMap(({ added, removed, value }) => {
    if (removed) return [];
    if (added || value.filter((line) => !isContent(line)).length < LEAST_LINES_TO_SKIP) return value.map(print);
    const startsGap = (index: number): boolean => index === 0 || isContent(value[index - 1] as Line);
    return value.flatMap((line, index) => (isContent(line) ? print(line) : startsGap(index) ? "… as before" : []));
  });
  const known = new Set(last?.lines.map(({ text }) => REF.exec(text)?.[0]));
  const hasNewRefs = parts.some(
    ({ added, removed, value }) =>
      !added && !removed && value.some((line) => isContent(line) && !known.has(REF.exec(line.text)?.[0])),
  );
  if (!isSamePath || (refs && hasNewRefs)) return cut(whole.join("\n") || "The page is empty.");
  if (parts.every(({ added, removed }) => !added && !removed)) return "Nothing on the page differs from last time.";

  const changes = parts.flatMap(({ added, removed, value }, index) => {
    if (added) return value.map((line) => `+ ${print(line)}`);
    if (removed) return value.map((line) => `- ${print(line).replace(REF, "")}`);
    // The line before a change says where it is.
    const context = index < parts.length - 1 ? value.slice(-1).map((line) => `  ${print(line)}`) : [];
    return value.length > context.length ? ["…", ...context] : context;
  });
  const [asChanges, asWhole] = [`Changes since last time:\n${changes.join("\n")}`, whole.join("\n")];
  return cut(asChanges.length < asWhole.length ? asChanges : asWhole);
}

function cut(text: string): string {
  if (text.length <= MOST_LENGTH) return text;
  return `${text.slice(0, MOST_LENGTH)}\nThe page goes on. Use browser_find or browser_snapshot.`;
}
