import { resolve } from "node:path";
import type { z } from "zod";
import type { Diagnostic } from "../core/errors.ts";
import { type Document, displayPath, readDocument } from "./document.ts";
import type { SpecFile } from "./spec-file.ts";
import type { KeyPath } from "./syntax.ts";
import { MAX_PROSE_MB, readTextFile } from "./text-file.ts";

/** A path relative to the project root, and the key that names it. A default has no key, and may be missing. */
export interface FileName {
  path: string;
  key?: KeyPath;
}

/** Reads the files that one recipe names, and gathers their problems. */
export class NamedFiles {
  readonly paths = new Set<string>();
  private readonly sources: { diagnostics: Diagnostic[] }[];

  constructor(
    private readonly spec: SpecFile,
    readonly workspace: string,
    readonly missingFiles: "error" | "ignore",
    readonly isDrafting = false,
  ) {
    this.sources = [spec.document];
    if (spec.settings) {
      this.sources.push(spec.settings.document);
      this.paths.add(spec.settings.path);
    }
  }

  resolve(name: FileName): string {
    return resolve(this.spec.root, name.path);
  }

  async document<Value>(name: FileName, schema: z.ZodType<Value>): Promise<Document<Value> | undefined> {
    const document = await readDocument(this.resolve(name), schema, this.workspace);
    if (this.record(name, document)) this.sources.push(document);
    return document;
  }

  async prose(name: FileName): Promise<string | undefined> {
    const read = await readTextFile(this.resolve(name), MAX_PROSE_MB);
    if (!this.record(name, read)) return undefined;
    if ("text" in read) return read.text;
    const file = displayPath(this.workspace, this.resolve(name));
    this.sources.push({
      diagnostics: [{ severity: "error", file, line: read.line, column: 1, message: read.problem }],
    });
    return undefined;
  }

  /** File by file and from top to bottom. A file that is named twice is reported once. */
  diagnostics(): Diagnostic[] {
    const all = this.sources.flatMap(({ diagnostics }) =>
      diagnostics.toSorted((a, b) => a.line - b.line || a.column - b.column),
    );
    return [...new Map(all.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
  }

  private record<Content>(name: FileName, content: Content | undefined): content is Content {
    if (content !== undefined) this.paths.add(this.resolve(name));
    else if (name.key && this.missingFiles === "error") {
      this.spec.document.report(
        name.key,
        `the file ${name.path} does not exist. Create it, or correct the path (it is relative to the project root)`,
      );
    }
    return content !== undefined;
  }
}
