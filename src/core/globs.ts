import picomatch from "picomatch";

/**
 * Matches workspace-relative paths against paths or globs. A folder covers what is in it, and Next.js folders
 * such as `(group)` and `[id]` mean themselves.
 */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns
    .map((pattern) => pattern.replace(/^\.\//, "").replace(/\/$/, ""))
    .filter(Boolean)
    .map((pattern) => pattern.replace(/[()[\]!+@|]/g, "\\$&"));
  const matches = picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true, windows: false });
  return (path) => matches(path);
}
