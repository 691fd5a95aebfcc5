import type { WorkDiff } from "../../core/check.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Session } from "../../core/session.ts";
import { splitZ } from "../../git/repo.ts";
import { secretFileFindings } from "./forbidden-files.ts";
import { noticeOnce } from "./notice.ts";
import { askGit, listFiles, trackedFiles } from "./project-files.ts";
import {
  createScanner,
  type Hit,
  isForReview,
  isOwnPattern,
  isPatternFile,
  KNOWN,
  type Scanner,
} from "./secrets/scan.ts";

/** A file with more than this is a data set of throwaway keys. */
const MOST_VALUES = 100;

/** By session, the only files in which the recipe's patterns can match: those that did once, and those touched since. */
const suspects = new WeakMap<Session, Set<string>>();

/** Env files, key files and secret values that a diff would add to git. */
export async function scanForSecrets(
  session: Session,
  diff: WorkDiff,
  patterns = session.recipe.static.secretPatterns,
): Promise<Finding[]> {
  const scanner = createScanner(session, patterns);
  const hits = diff.changes.filter(({ status }) => status !== "deleted").flatMap(({ path }) => scanner.scanFile(path));
  const before = hits.length > 0 ? await valuesBefore(scanner, diff) : new Set<string>();
  const added = hits
    .filter(({ rule, always }) => !always && !isForReview(rule))
    .flatMap(({ values }) => [...values.keys()].filter((value) => !before.has(value)).slice(0, MOST_VALUES));
  for (const value of await inUnchangedFiles(session, diff, added)) before.add(value);
  const findings = hits.flatMap((hit) => findingFor(session, hit, (value) => hit.always || !before.has(value)));
  return [...secretFileFindings(session.workspace, diff), ...findings];
}

/** Every changed file counts, so that a value which only moved is not new. */
async function valuesBefore(scanner: Scanner, diff: WorkDiff): Promise<Set<string>> {
  const bases = await diff.readBase(diff.changes.filter(({ status }) => status !== "added").map(({ path }) => path));
  return new Set([...bases].flatMap(([path, bytes]) => scanner.valuesIn(path, bytes)));
}

/** What the user has committed may be repeated, as a fixture's key is by a new test. Their live secrets may not. */
async function inUnchangedFiles(session: Session, { changes }: WorkDiff, values: string[]): Promise<string[]> {
  const sought = values.filter((value) => session.supervisor.findKnown(value).every(({ secret }) => secret.committed));
  const changed = changes.map(({ path }) => `${path}\0`);
  const holds = await search(session, sought, ["-z"], (match) => !changed.some((path) => match.startsWith(path)));
  return sought.filter(holds);
}

/** The patterns that the user wrote hold for the whole project, and not only for what the agent changed. */
export async function scanUnchangedFiles(session: Session, diff: WorkDiff): Promise<Finding[]> {
  const patterns = session.recipe.static.secretPatterns.filter(isOwnPattern);
  if (patterns.length === 0) return [];
  const scanner = createScanner(session, patterns);
  const changed = new Set(diff.changes.map(({ path }) => path));
  const paths = [...(suspects.get(session) ?? (await listFiles(session)))];
  const hits = paths
    .filter((path) => isPatternFile(path) && !changed.has(path))
    .flatMap((path) => scanner.scanFile(path, true));
  suspects.set(session, new Set([...changed, ...hits.map(({ path }) => path)]));
  return hits.flatMap((hit) => findingFor(session, hit, () => true));
}

/** For `validate` with no base: the last commit stands in for "before the run". */
export async function scanProject(
  session: Session,
  patterns = session.recipe.static.secretPatterns,
): Promise<Finding[]> {
  const scanner = createScanner(session, patterns);
  const [files, uncommitted] = await Promise.all([listFiles(session), uncommittedTest(session)]);
  const hits = files.flatMap((path) =>
    scanner.scanFile(path).filter(({ rule }) => !isForReview(rule) || uncommitted(path)),
  );
  const isCommitted = await committedValues(
    session,
    hits.flatMap(({ rule, values }) => (isForReview(rule) ? [] : [...values.keys()])),
  );
  return hits.flatMap((hit) => {
    const byRecipe = isPatternFile(hit.path) && patterns.some(({ name }) => name === hit.rule);
    const findings = findingFor(session, hit, (value) => byRecipe || !isCommitted(value));
    if (findings.length === 0 && hit.rule !== KNOWN && !isForReview(hit.rule))
      noticeOnce(session, "review", `${hit.path} holds ${hit.what}, which is already committed.`);
    return findings;
  });
}

/** Whether a file differs from the last commit. Outside git, every one does. */
async function uncommittedTest(session: Session): Promise<(path: string) => boolean> {
  const [tracked, changed] = await Promise.all([
    trackedFiles(session),
    askGit(session, ["diff", "--name-only", "--relative", "-z", "HEAD"]),
  ]);
  const unchanged = new Set(changed.ok ? tracked : []);
  for (const path of splitZ(changed.stdout.toString())) unchanged.delete(path);
  return (path) => !unchanged.has(path);
}

/** Whether the last commit holds one of these values. */
export function committedValues(session: Session, values: string[]): Promise<(value: string) => boolean> {
  return search(session, values, ["-h", "HEAD"]);
}

/** Whether `git grep` finds every line of a value, in a match that `counts`. */
async function search(
  session: Session,
  values: string[],
  where: string[],
  counts = (_match: string): boolean => true,
): Promise<(value: string) => boolean> {
  const linesOf = (value: string): string[] => value.split(/\r?\n/).filter(Boolean);
  const lines = [...new Set(values.flatMap(linesOf))];
  if (lines.length === 0) return () => false;
  const args = ["grep", "--text", "--only-matching", "--no-color", "-F", "-f", "-", ...where];
  const matches = new Set((await askGit(session, args, lines.join("\n"))).stdout.toString().split("\n"));
  // Of the values that match in one place git prints only the longest, so the others are looked for inside it.
  const found = [...matches]
    .filter(counts)
    .map((match) => match.replace(/^.*\0/, ""))
    .join("\n");
  return (value) => linesOf(value).every((line) => found.includes(line));
}

function findingFor(
  session: Session,
  { path, rule, what, values }: Hit,
  counts: (value: string) => boolean,
): Finding[] {
  const counted = [...values].filter(([value]) => counts(value));
  const line = counted[0]?.[1]();
  if (line === undefined) return [];
  if (isForReview(rule)) {
    noticeOnce(session, "review", `${path}:${line} holds ${what}.`);
    return [];
  }
  for (const [value] of counted.slice(0, MOST_VALUES)) {
    for (const secret of rule === "mnemonic" || rule === KNOWN ? [value] : randomParts(value))
      session.supervisor.addSecret(secret);
  }
  const message = `${path}:${line} holds ${what}. Remove it, and read the value from the environment.`;
  return [{ id: `secret-pattern:${rule}:${path}`, category: "secret", message, file: path, line, withhold: [path] }];
}

/** A recipe's pattern also matches the name in front of the value, and a name must not become a secret. */
function randomParts(value: string): string[] {
  const parts = value.match(/[\w+/.-]+/g) ?? [];
  const isName = (part: string): boolean => /^[A-Z0-9]+(_[A-Z0-9]+)+$/.test(part) || !/\d/.test(part);
  return parts.filter((part) => part.length >= 16 && !isName(part)).map((part) => part.replace(/^0x/, ""));
}
