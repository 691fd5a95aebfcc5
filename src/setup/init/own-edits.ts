import { existsSync, readFileSync } from "node:fs";
import { packageFile } from "../../core/package-root.ts";
import { indentedLike, withIgnoreRules, withPrettierRules, withRunScript } from "./project-edits.ts";

/** Git and editors may change the line ends and the byte order mark on the way. */
const plain = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** The shipped file that `init` copies to a path outside `.harness/`. */
function packagedSource(path: string): string | undefined {
  if (path === "skills-index.json") return packageFile(path);
  const preset = /^\.(?:claude\/harness|planning\/\w+)\/(\w+\.yaml|PLAN\.md)$/.exec(path)?.[1];
  return preset && packageFile("skeletons/presets", preset);
}

/** Whether the change to a workspace-relative path is exactly the one that `init` makes. */
export function isInitEdit(path: string, before: string | undefined, after: string): boolean {
  const [old, now] = [before === undefined ? undefined : plain(before), plain(after)];
  if (path === ".gitignore") return now === withIgnoreRules(old ?? "");
  if (path === ".prettierignore") return now === withPrettierRules(old ?? "");
  if (path === "package.json") return old !== undefined && now === withRunScript(old);
  const source = old === undefined && packagedSource(path);
  if (!source || !existsSync(source)) return false;
  const shipped = plain(readFileSync(source, "utf8"));
  return now === (path.endsWith(".json") ? indentedLike(now, shipped) : shipped);
}
