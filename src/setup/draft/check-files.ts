import { existsSync } from "node:fs";
import { posix, resolve } from "node:path";
import { Document, parse, visit } from "yaml";
import { readText } from "../../core/files.ts";
import { isBlock } from "../../recipe/document.ts";
import { type Checks, isEmpty } from "./answer.ts";

/** Files that are yet to be written, by their path from the project root. */
export type Files = Map<string, string>;

/** A `prd` entry's keys. */
export type Kind = "contract" | "routes" | "commands" | "static";
export type Places = Record<Kind, string>;

export const block = (value: unknown): Record<string, unknown> => (isBlock(value) ? value : {});

export async function readData(path: string): Promise<unknown> {
  return parse((await readText(path)) ?? "", { uniqueKeys: false });
}

/** Block-style YAML comes out as Prettier would print it. */
export function printData(path: string, data: unknown): string {
  if (/\.json$/i.test(path)) return `${JSON.stringify(data, null, 2)}\n`;
  const document = new Document(data, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(key, node) {
      // Text with both kinds of quote would need escapes, which are hard to read and which Prettier rewrites.
      if (key !== "key" && typeof node.value === "string" && /".*['\\]|['\\].*"/.test(node.value))
        node.type = "BLOCK_LITERAL";
    },
  });
  return document.toString({ lineWidth: 0 });
}

/** Lists are joined without repeats, and blocks key by key. Elsewhere what exists wins. */
function merge(existing: unknown, added: unknown): unknown {
  if (Array.isArray(added)) {
    return [...new Map([existing ?? [], added].flat().map((item) => [JSON.stringify(item), item])).values()];
  }
  if (!isBlock(added)) return existing ?? added;
  const merged = Object.entries(added).map(([key, value]) => [key, merge(block(existing)[key], value)]);
  return { ...block(existing), ...Object.fromEntries(merged) };
}

/** `x.json`, or else the first free one of `x-2.json`, `x-3.json` and so on. */
function freePath(root: string, wanted: string, files: Files): string {
  const { dir, name, ext } = posix.parse(wanted);
  for (let copy = 1; ; copy++) {
    const path = posix.format({ dir, ext, name: copy === 1 ? name : `${name}-${copy}` });
    if (!files.has(path) && !existsSync(resolve(root, path))) return path;
  }
}

export function placesAt(prefix: string): Places {
  const at = (kind: Kind): string => `${prefix}${kind}.yaml`;
  return { contract: at("contract"), routes: at("routes"), commands: at("commands"), static: at("static") };
}

/**
 * Adds one brief's check files to `files`, and gives the keys that name them in its `prd` entry. No file is replaced:
 * a new one takes over the checks of the one that is `inUse`.
 */
export async function addCheckFiles(
  root: string,
  files: Files,
  checks: Checks,
  places: Places,
  inUse: Partial<Places> = {},
): Promise<Partial<Places>> {
  const asList = (items: unknown): unknown[] => [items ?? []].flat();
  const contents: Record<Kind, unknown> = {
    contract: { assertions: asList(checks.assertions) },
    routes: { routes: asList(checks.routes) },
    commands: { commands: asList(checks.commands) },
    static: Object.fromEntries(Object.entries(block(checks.static)).filter(([, value]) => !isEmpty(value))),
  };
  const keys: Partial<Places> = {};
  for (const kind of Object.keys(contents) as Kind[]) {
    if (isEmpty(contents[kind])) continue;
    const present = inUse[kind];
    const existing = present ? await readData(resolve(root, present)) : undefined;
    const path = freePath(root, present ?? places[kind], files);
    files.set(path, printData(path, merge(existing, contents[kind])));
    keys[kind] = path;
  }
  return keys;
}
