import { oneLine } from "../core/text.ts";

/** What a brief asks for, in a line: its first paragraphs of prose, without headings, comments or code. */
export function gistOf(brief: string, most: number): string {
  // A plan's task comes after the same preamble as every other, and its fields are in tags.
  const task = /^## Your task$([\s\S]*)/m.exec(brief)?.[1];
  const own = task ? (/<action>([\s\S]*?)<\/action>/.exec(task)?.[1] ?? task) : brief;
  const paragraphs = own
    .slice(0, 20_000)
    .replace(/\r\n/g, "\n")
    .replace(/^---\n[\s\S]*?\n---\n/, "")
    .replace(/<!--[\s\S]*?-->|^```[\s\S]*?^```|^#{1,6}[ \t].*$/gm, "\n")
    .split(/\n\s*\n/)
    .map((paragraph) => oneLine(paragraph, most))
    .filter(Boolean);
  let gist = paragraphs[0] ?? "";
  for (const paragraph of paragraphs.slice(1)) {
    if (gist.length + paragraph.length >= most) break;
    gist += ` ${paragraph}`;
  }
  return gist;
}
