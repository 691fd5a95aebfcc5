const MARK = /^<!-- hedera-harness: (.+) -->\r?$/gm;

/** The names of the harness's blocks in a file. */
export const blocksIn = (text: string): string[] => [...text.matchAll(MARK)].map(([, name = ""]) => name);

/**
 * Adds or replaces one marked block. Every byte outside it stays, and the block takes the file's line endings.
 * Prettier is told to leave it alone, since the next plan's format check sees it.
 */
export function withBlock(text: string, name: string, lines: string[]): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const [open, close] = [`<!-- hedera-harness: ${name} -->`, `<!-- /hedera-harness: ${name} -->`];
  const block = [
    open,
    "",
    "<!-- prettier-ignore-start -->",
    ...lines,
    "",
    "<!-- prettier-ignore-end -->",
    "",
    close,
  ].join(eol);
  const end = text.indexOf(close);
  const start = end < 0 ? -1 : text.lastIndexOf(open, end);
  if (start >= 0) return text.slice(0, start) + block + text.slice(end + close.length);
  const gap = text === "" ? "" : text.endsWith("\n") ? eol : eol + eol;
  return text + gap + block + eol;
}
