import { pathMatcher } from "../../core/globs.ts";

/** Fills `{name}` placeholders. One that has no value becomes `unknown`, if that is given. */
export function fill(template: string, values: Record<string, string>, unknown?: string): string {
  return template.replace(/\{(\w+)\}/g, (whole, name: string) =>
    Object.hasOwn(values, name) ? (values[name] ?? "") : (unknown ?? whole),
  );
}

/** Matches the files that declared paths stand for: `{slug}` is any name. */
export function artifactMatcher(artifacts: readonly { path: string }[]): (path: string) => boolean {
  return pathMatcher(artifacts.map(({ path }) => fill(path, {}, "*")));
}
