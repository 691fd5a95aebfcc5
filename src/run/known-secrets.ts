import { readFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, unlessMissing, writeArtifact } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import type { Repo } from "../git/repo.ts";
import { secretsOfSetting } from "../process/env-values.ts";
import type { Secret } from "../process/types.ts";
import { listFiles } from "../stages/assert/project-files.ts";
import { committedValues } from "../stages/assert/secrets.ts";
import { journalOf } from "../state/journal.ts";
import { checkoutOf } from "../workspace/checkout.ts";
import { isEnvFile, readAllSettings, surveyEnvFiles } from "../workspace/env-files.ts";
import { listIncluded, stampFiles, type UserFiles } from "../workspace/user-files.ts";

/** Every env file that the project's commands may read: tracked, untracked, or among the files that the user named. */
export async function findEnvFiles(session: Session, repo: Repo | undefined): Promise<string[]> {
  if (!repo) return (await listFiles(session)).filter(isEnvFile).map((path) => join(session.workspace, path));
  const checkout = checkoutOf(repo);
  const [{ all }, named] = await Promise.all([surveyEnvFiles(checkout), listIncluded(checkout, session.recipe)]);
  return [...all, ...envFilesAmong(repo, named)].map((path) => join(repo.root, path));
}

function envFilesAmong(repo: Repo, { included, outside }: Pick<UserFiles, "included" | "outside">): string[] {
  return [...stampFiles(repo.root, [...included, ...outside]).keys()].filter(isEnvFile);
}

/** Tells the redactor, and with it the commit scan, the secrets in these files. `seen` are those that it has been told. */
export async function learnEnvFiles(session: Session, files: string[], seen = new Set<string>()): Promise<void> {
  const secrets = files
    .flatMap(readAllSettings)
    .flatMap((setting) => secretsOfSetting(...setting))
    .filter(({ value, onlyAfter }) => !seen.has(`${onlyAfter}=${value}`));
  // That a word is somewhere in the project does not make it known as the password.
  const sought = ({ value, onlyAfter }: Secret): string[] =>
    onlyAfter === undefined ? [value] : [`${onlyAfter}=${value}`, `:${value}@`];
  const isCommitted = await committedValues(session, secrets.flatMap(sought));
  for (const secret of secrets) {
    seen.add(`${secret.onlyAfter}=${secret.value}`);
    const committed = sought(secret).some(isCommitted);
    // In a run, the last commit is the user's or has been scanned. In `validate`, it is the one being judged.
    const isPublic = committed && session.mode === "run";
    // The shell may hold the same value, as the operator's key, and then it stays hidden.
    const isHidden = committed && session.supervisor.findKnown(secret.value).some((match) => !match.secret.committed);
    if (!isPublic && !isHidden) session.supervisor.addSecret({ ...secret, committed });
  }
}

/** Keeps the secrets that a run comes across out of what it writes. */
export class KnownSecrets {
  private readonly seen = new Set<string>();

  /** `session` is the checkout's. */
  constructor(
    private readonly session: Session,
    private readonly repo: Repo,
    private readonly userFiles: UserFiles,
  ) {}

  /** Finds the user's env files anew, since they may add or edit one during the run, and tells the redactor. */
  async learn(): Promise<void> {
    const { session, repo, userFiles } = this;
    const { all, untracked } = await surveyEnvFiles(checkoutOf(repo));
    userFiles.env = [...new Set([...userFiles.env, ...untracked])];
    const paths = new Set([...all, ...envFilesAmong(repo, userFiles), ...userFiles.env]);
    const files = [...paths].map((path) => join(repo.root, path));
    await learnEnvFiles(session, files, this.seen);
  }

  /** The logs and the journal are written before the scan finds the key that the agent wrote or printed. */
  async redactLogs(): Promise<void> {
    const { runDir, runStateDir, supervisor } = this.session;
    const folder = join(runDir, "logs");
    const names = (await readdir(folder, { recursive: true }).catch(ifMissing)) ?? [];
    const logs = names.filter((name) => name.endsWith(".log")).map((name) => join(folder, name));
    for (const file of [...logs, journalOf(runStateDir)]) {
      // Read and written in one go, so that no event falls in between.
      const text = unlessMissing(() => readFileSync(file, "utf8")) ?? "";
      const clean = supervisor.redact(text);
      if (clean !== text) await writeArtifact(file, clean);
    }
  }
}
