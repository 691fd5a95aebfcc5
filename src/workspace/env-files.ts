import { constants, readFileSync } from "node:fs";
import { basename } from "node:path";
import { parse } from "dotenv";
import { isAccessibleFile } from "../core/files.ts";
import type { WorkTree } from "../git/work-tree.ts";
import { isPublicSetting } from "../process/env-values.ts";
import { neverCommitted } from "../state/paths.ts";

/** As `.gitignore` patterns. On macOS and Windows, `.ENV` is read as `.env` is. */
const ENV_NAMES = ["*.[eE][nN][vV]", ".[eE][nN][vV].*", ".dev.vars", ".dev.vars.*"];
const ENV_NAME = new RegExp(`^(${ENV_NAMES.join("|").replaceAll(".", "\\.").replaceAll("*", ".*")})$`, "s");

/** A file that shows or describes settings, and is meant to be committed. */
export const isTemplate = (name: string): boolean =>
  /(^|[._-])(example|sample|template|tmpl|dist|defaults|schema)([._-]|$)|\.([cm]?[jt]s|md)$/i.test(name);

export function isEnvFile(path: string): boolean {
  const name = basename(path);
  return ENV_NAME.test(name) && !isTemplate(name) && !/\.json$|\/$/.test(path);
}

/** The env files, tracked or not, except in a folder that is itself ignored. */
export async function surveyEnvFiles(checkout: WorkTree): Promise<{ all: string[]; untracked: string[] }> {
  // A later pattern outranks the project's rules for these names. `.env` may also be a Python environment's folder.
  const patterns = [...neverCommitted(checkout.repo), ...ENV_NAMES.map((name) => `!${name}`), ".env/"];
  // `-t` puts a letter and a space before each path, and "?" stands for untracked.
  const rows = await checkout.untracked(["--exclude-standard", "--cached", "-t"], patterns);
  const envFiles = (chosen: string[]): string[] => chosen.map((row) => row.slice(2)).filter(isEnvFile);
  return { all: envFiles(rows), untracked: envFiles(rows.filter((row) => row.startsWith("?"))) };
}

export async function listEnvFiles(checkout: WorkTree, also?: "tracked too"): Promise<string[]> {
  return (await surveyEnvFiles(checkout))[also ? "all" : "untracked"];
}

function readEnvText(file: string): string {
  // A password manager may serve one through a pipe, and a container may own one that the user cannot read.
  const bytes = isAccessibleFile(file, constants.R_OK) ? readFileSync(file) : undefined;
  // Windows PowerShell's `>` writes UTF-16.
  return new TextDecoder(bytes?.[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
}

/** The settings as the app reads them, and those that it does not: overridden, commented out, or cut at a `#`. */
export function readAllSettings(file: string): [name: string, value: string][] {
  const text = readEnvText(file);
  const lines = text.split(/[\r\n]+/).map((line) => line.replace(/^[\s#]+/, ""));
  const byLine = lines.flatMap((line): [string, string][] => {
    const [, name, start = ""] = /^(?:export\s+)?([\w.-]+)\s*=\s*(\S*)/.exec(line) ?? [];
    if (name === undefined) return [];
    const value = parse(line)[name] ?? "";
    // The first line of a quoted value that goes on below is no value.
    if (/^["'`]/.test(value)) return [];
    return [[name, /^[^"'`]*#./.test(start) ? start : value]];
  });
  return [...Object.entries(parse(text)), ...byLine];
}

/**
 * An env file as the agent gets it: every name, the values that are public or `handed` to it, and no comment,
 * since comments often hold old keys.
 */
export function withoutSecrets(file: string, handed: readonly string[]): string {
  const lines = Object.entries(parse(readEnvText(file))).map(([name, value]) => {
    const kept = handed.includes(name) || isPublicSetting(name, value) ? value : "";
    const quote = /[\s#"'`]/.test(kept) ? (['"', "'", "`"].find((mark) => !kept.includes(mark)) ?? '"') : "";
    return `${name}=${quote}${kept}${quote}\n`;
  });
  return lines.join("");
}
