import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { readText, relativePath } from "../core/files.ts";

/** A file of JavaScript, TypeScript or Solidity, less its comments. */
export interface Source {
  path: string;
  source: string;
}

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"']+?)(?:\.[jt]s)?["']/g;

export function withoutComments(source: string): string {
  const stringOrComment = /(["'`])(?:\\.|(?!\1)[^\\])*\1|\/\/[^\n]*|\/\*.*?\*\//gs;
  return source.replace(stringOrComment, (match, quote) => (quote ? match : ""));
}

async function readSource(root: string, path: string): Promise<Source> {
  return { path, source: withoutComments((await readText(join(root, path))) ?? "") };
}

/** The code at any depth below a folder. Paths are relative to `root`. */
export async function sourcesIn(root: string, folder: string): Promise<Source[]> {
  const entries = await readdir(join(root, folder), { recursive: true, withFileTypes: true }).catch(() => []);
  const paths = entries
    .filter((entry) => entry.isFile() && /\.([cm]?[jt]s|sol)$/.test(entry.name))
    .map(({ parentPath, name }) => relativePath(root, join(parentPath, name)));
  return Promise.all(paths.sort().map((path) => readSource(root, path)));
}

/** These files, and the project's own that they import, at any remove. */
export async function withImports(root: string, sources: Source[]): Promise<Source[]> {
  const found = new Map(sources.map((file) => [file.path, file]));
  for (const { path, source } of found.values()) {
    for (const [, name = ""] of source.matchAll(RELATIVE_IMPORT)) {
      for (const file of [".ts", ".js"].map((extension) => posix.join(posix.dirname(path), name + extension))) {
        if (!found.has(file)) found.set(file, await readSource(root, file));
      }
    }
  }
  return [...found.values()];
}
