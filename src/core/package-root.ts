import { join } from "node:path";

/** A file shipped in the package. Bundles sit one folder below the root, and this source file two. */
export function packageFile(...segments: string[]): string {
  return join(import.meta.dirname, import.meta.filename.endsWith(".ts") ? "../.." : "..", ...segments);
}
