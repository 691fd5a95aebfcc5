import { posix } from "node:path";

const stemOf = (name: string): string => name.replace(/([-_. ]?(PLAN|SUMMARY))?(\.md)?$/i, "");

/** `15-02`, `15-2` and `15-02-PLAN.md` name the same plan. */
export const keyOf = (name: string): string =>
  stemOf(name)
    .toLowerCase()
    .replace(/(?<!\d)0+(?=\d)/g, "");

export const namesPlan = (name: string, id: string): boolean => keyOf(name) === keyOf(id);

/** `15` for `15-claude-skills-factory`. */
export const phaseNumber = (phase: string): string => /^\d+(\.\d+)?/.exec(phase)?.[0] ?? phase;

/** A plan's id, from its file's name, its header or its folder. A summary's file gives the id of its plan. */
export function idOf(path: string, header: { phase?: string; plan?: string } = {}): string {
  const stem = stemOf(posix.basename(path));
  const folder = posix.basename(posix.dirname(path)).replace(/^\.(planning)?$/, "");
  const own = /^[\d.]+-\w/.test(stem) && !/^\d\d?-\D/.test(stem) ? stem : (header.plan ?? stem);
  const phase = header.phase ?? (/^\d/.test(folder) ? folder : undefined);
  if (phase && /^\d{1,3}[a-z]?(-\D.*)?$/.test(own)) return `${phaseNumber(phase)}-${own}`;
  return own || header.phase || folder || "plan";
}

/** `15-05-SUMMARY.md` beside `15-05-PLAN.md`. */
export function summaryBeside(plan: string): string {
  const stem = stemOf(posix.basename(plan));
  return posix.join(posix.dirname(plan), stem ? `${stem}-SUMMARY.md` : "SUMMARY.md");
}
