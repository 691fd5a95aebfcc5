import type { WorkDiff } from "../../core/check.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Session } from "../../core/session.ts";
import { DOUBTFUL } from "../../process/secret-rules/rules.ts";
import { secretFileFindings } from "./forbidden-files.ts";
import { noticeOnce } from "./notice.ts";
import { askGit, listFiles } from "./project-files.ts";
import { createScanner, type Hit, isOwnPattern, isPatternFile, type Scanner } from "./secrets/scan.ts";

/** Each value slows the redactor, and a file with more than this is a data set of throwaway keys. */
const MOST_REDACTED = 100;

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
  const findings = hits.flatMap((hit) => findingFor(session, hit, (value) => hit.always || !before.has(value)));
  return [...secretFileFindings(session.workspace, diff), ...findings];
}

/** Every changed file counts, so that a value which only moved is not new. */
async function valuesBefore(scanner: Scanner, diff: WorkDiff): Promise<Set<string>> {
  const bases = await diff.readBase(diff.changes.filter(({ status }) => status !== "added").map(({ path }) => path));
  return new Set([...bases].flatMap(([path, bytes]) => scanner.valuesIn(path, bytes)));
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

/** For `validate`, which has no diff: the last commit stands in for "before the run". */
export async function scanProject(
  session: Session,
  patterns = session.recipe.static.secretPatterns,
): Promise<Finding[]> {
  const scanner = createScanner(session, patterns);
  const hits = (await listFiles(session))
    .flatMap((path) => scanner.scanFile(path))
    .filter(({ rule }) => rule !== DOUBTFUL);
  const committed = await committedValues(
    session,
    hits.flatMap((hit) => [...hit.values.keys()]),
  );
  const isNew = (value: string): boolean => value.split("\n").some((line) => !committed.has(line));
  return hits.flatMap((hit) => {
    const byRecipe = isPatternFile(hit.path) && patterns.some(({ name }) => name === hit.rule);
    const findings = findingFor(session, hit, (value) => byRecipe || isNew(value));
    if (findings.length === 0)
      noticeOnce(session, "review", `${hit.path} holds ${hit.what}, which is already committed.`);
    return findings;
  });
}

/** The lines of these values that HEAD holds somewhere. */
export async function committedValues(session: Session, values: string[]): Promise<Set<string>> {
  if (values.length === 0) return new Set();
  const search = ["grep", "--text", "-h", "--only-matching", "--no-color", "-F", "-f", "-", "HEAD"];
  return new Set((await askGit(session, search, values.join("\n"))).stdout.toString().split("\n"));
}

function findingFor(
  session: Session,
  { path, rule, what, values }: Hit,
  counts: (value: string) => boolean,
): Finding[] {
  const counted = [...values].filter(([value]) => counts(value));
  const line = counted[0]?.[1]();
  if (line === undefined) return [];
  if (rule === DOUBTFUL) {
    noticeOnce(session, "review", `${path}:${line} holds ${what}.`);
    return [];
  }
  for (const [value] of counted.slice(0, MOST_REDACTED)) {
    for (const secret of rule === "mnemonic" ? [value] : randomParts(value)) session.supervisor.addSecret(secret);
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
