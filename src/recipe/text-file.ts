import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { messageOf } from "../core/errors.ts";
import { ifMissing } from "../core/files.ts";

export const MAX_DOCUMENT_MB = 1;
export const MAX_PROSE_MB = 4;

const UTF_16_MARKS = ["fffe", "feff"];

export type TextFile = { text: string } | { problem: string; line: number };

/** A file that a person wrote, with no byte order mark and with LF line ends. `undefined` if there is none. */
export async function readTextFile(path: string, limitMb: number): Promise<TextFile | undefined> {
  let bytes: Buffer;
  try {
    const stats = await stat(path).catch(ifMissing);
    if (!stats) return undefined;
    if (!stats.isFile())
      return { problem: `expected a file, found ${stats.isDirectory() ? "a folder" : "a device or pipe"}`, line: 1 };
    if (stats.size > limitMb * 2 ** 20)
      return { problem: `the file is larger than the limit of ${limitMb} MB`, line: 1 };
    bytes = await readFile(path);
  } catch (error) {
    return { problem: `the file cannot be read: ${messageOf(error)}`, line: 1 };
  }
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
  if (isUtf8(bytes) && !bytes.includes(0)) return { text };
  if (UTF_16_MARKS.includes(bytes.toString("hex", 0, 2))) {
    return { problem: "the file is UTF-16, as Windows PowerShell's > writes it. Save it as UTF-8", line: 1 };
  }
  const line = text.slice(0, text.search(/[\0\uFFFD]/)).split("\n").length;
  return { problem: "the file is not UTF-8 text. Save it as UTF-8", line };
}
