import type { Action } from "./action.ts";

const GLOBAL_WITH_VALUE = /^(-C|-c|--git-dir|--work-tree|--namespace|--config-env|--attr-source)$/;
const READING = new Set(
  `blame cat-file check-ignore describe diff diff-files diff-index diff-tree for-each-ref grep help log ls-files
   ls-tree merge-base rev-list rev-parse shortlog show show-ref status version`.split(/\s+/),
);
const LISTING = /^(-[avr]+|-l|--list|--show-current|--get|--get-all|--get-regexp)$/;

function onlyReads([subcommand = "", ...args]: string[]): boolean {
  if (subcommand === "config") return LISTING.test(args[0] ?? "") || args.length === 1;
  return /^(branch|remote|tag)$/.test(subcommand) ? args.every((arg) => LISTING.test(arg)) : READING.has(subcommand);
}

/** What `git` does with these arguments. */
export function gitAction(args: string[]): Action {
  let at = 0;
  while (args[at]?.startsWith("-")) at += GLOBAL_WITH_VALUE.test(args[at] ?? "") ? 2 : 1;
  const [named = "version", ...rest] = args.slice(at);
  const alias = args.slice(0, at).find((arg) => arg.startsWith(`alias.${named}=`));
  const words = [...(alias?.slice(alias.indexOf("=") + 1).split(/\s+/) ?? [named]), ...rest];
  const [subcommand = ""] = words;
  if (subcommand === "send-pack" || (/^(subtree|lfs)$/.test(subcommand) && words.includes("push"))) {
    return { kind: "git", words: ["push", ...words] };
  }
  const coveredBy = onlyReads(words) ? ["file:read"] : subcommand === "add" ? ["git:commit"] : undefined;
  return { kind: "git", words, coveredBy };
}
