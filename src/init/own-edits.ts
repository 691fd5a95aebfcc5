import { readFileSync } from "node:fs";
import { packageFile } from "../core/package-root.ts";
import { withIgnoreRules, withRunScript } from "./project-edits.ts";

/** Git and editors may change the line ends and the byte order mark on the way. */
const plain = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** Whether the change to a workspace-relative path is exactly the one that `init` makes. */
export function isInitEdit(path: string, before: string | undefined, after: string): boolean {
  const [old, now] = [before === undefined ? undefined : plain(before), plain(after)];
  if (path === ".gitignore") return now === withIgnoreRules(old ?? "");
  if (path === "package.json") return old !== undefined && now === withRunScript(old);
  if (old !== undefined) return false;
  return path === "skills-index.json" && now === plain(readFileSync(packageFile(path), "utf8"));
}
