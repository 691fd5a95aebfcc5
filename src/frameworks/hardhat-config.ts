// A Hardhat config is a program, and its packages may not be installed yet, so it is read as text and never run.

import { withoutComments } from "./sources.ts";

/** Each value is the source text of an expression, with the file's constants put in place of their names. */
export type Settings = Record<string, string | undefined>;

export interface HardhatConfig {
  source: string;
  networks: Record<string, Settings>;
  defaultNetwork?: string;
  /** The first `forking` settings, even if a condition decides whether a network gets them. */
  fork: Settings;
}

const TOKEN = /(["'`])(?:\\.|(?!\1)[^\\])*\1|./gs;
const VARIABLE = /process\.env\.(\w+)|(?:process\.env\[|configVariable\(|vars\.get\()\s*["'](\w+)["']/g;
const MAX_CONSTANT_DEPTH = 3;

/** The text up to the first `end` that is outside brackets and strings, or to a bracket that closes one from before. */
function expressionAt(text: string, end: RegExp): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.length > 1) continue;
    if ("([{".includes(token)) depth++;
    if (")]}".includes(token)) depth--;
    if (depth < 0 || (depth === 0 && end.test(text.slice(index, index + 40)))) return text.slice(0, index);
  }
  return text;
}

function withConstants(expression: string, source: string, depth = MAX_CONSTANT_DEPTH): string {
  if (depth === 0) return expression;
  return expression.replace(/"[^"]*"|'[^']*'|(?<![.\w])[A-Za-z_]\w*\b(?![.(])/g, (name) => {
    if (!/^\w/.test(name)) return name;
    if (new RegExp(`\\{[^{}]*\\b${name}\\b[^{}]*\\}\\s*=\\s*process\\.env`).test(source)) return `process.env.${name}`;
    const value = new RegExp(`\\b(?:const|let|var)\\s+${name}\\b[^=\\n]*=\\s*(.*)`, "s").exec(source)?.[1];
    return value ? withConstants(expressionAt(value, /^(;|\n(?!\s*[?:|&.]))/), source, depth - 1) : name;
  });
}

/** The members of the object literal that a text starts with. */
function membersOf(literal: string): Record<string, string> {
  const members: Record<string, string> = {};
  let rest = literal.startsWith("{") ? expressionAt(literal.slice(1), /^$/) : "";
  while (rest.trim()) {
    const member = expressionAt(rest, /^,/);
    const [, key, value] = /^\s*["']?([\w-]+)["']?\s*(?::(.*))?$/s.exec(member) ?? [];
    if (key) members[key] = value?.trim() ?? key;
    rest = rest.slice(member.length + 1);
  }
  return members;
}

export function readHardhatConfig(text: string): HardhatConfig {
  const source = withoutComments(text);
  const settingsOf = (literal: string): Settings =>
    Object.fromEntries(Object.entries(membersOf(literal)).map(([key, value]) => [key, withConstants(value, source)]));
  const networks = Object.entries(membersOf(/\bnetworks\s*[:=]\s*(\{.*)/s.exec(source)?.[1] ?? ""));
  return {
    source,
    networks: Object.fromEntries(networks.map(([name, literal]) => [name, settingsOf(literal)])),
    defaultNetwork: /\bdefaultNetwork\s*:\s*["']([^"']+)/.exec(source)?.[1],
    fork: settingsOf(/\bforking\s*[:=]\s*(\{.*)/s.exec(source)?.[1] ?? ""),
  };
}

/** The environment variables that an expression reads, in order. */
export function variablesIn(expression = ""): string[] {
  return [...expression.matchAll(VARIABLE)].map(([read, dotted, quoted]) =>
    read.startsWith("vars") ? `HARDHAT_VAR_${quoted}` : (dotted ?? quoted ?? ""),
  );
}

/** Those without which Hardhat 2 refuses to load its config, even to compile. */
export function requiredVariables({ source, networks }: HardhatConfig): string[] {
  const settings = Object.values(networks).flatMap(({ url, accounts }) => [url ?? "", accounts ?? ""]);
  const withNoFallback = settings.filter((value) => !/\?|\|\||\.filter\(|configVariable|vars\.get/.test(value));
  const stored = source.includes("vars.has") ? [] : (source.match(/vars\.get\(\s*["']\w+["']\s*\)/g) ?? []);
  return [...new Set([...withNoFallback, ...stored].flatMap((value) => variablesIn(value)))];
}
