import { readFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, unlessMissing, writeArtifact } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import type { Repo } from "../git/repo.ts";
import { isHarmlessHex, isPlaceholder } from "../process/secret-rules/rules.ts";
import { likelySecrets } from "../process/secrets.ts";
import { committedValues } from "../stages/assert/secrets.ts";
import { journalOf } from "../state/journal.ts";
import { checkoutOf } from "../workspace/checkout.ts";
import { listEnvFiles, readEnvFile, type UserFiles } from "../workspace/user-files.ts";

/** Shorter values, and those with no digit, are mostly a developer's stand-ins, which honest code may repeat. */
const RANDOM = /^(?=.*\d)\S{20,}$/;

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
    const { repo, userFiles } = this;
    userFiles.env = [...new Set([...userFiles.env, ...(await listEnvFiles(checkoutOf(repo)))])];
    const values = userFiles.env
      .flatMap((path) => likelySecrets(readEnvFile(join(repo.root, path))))
      .filter((value) => !this.seen.has(value) && RANDOM.test(value))
      .filter((value) => !isPlaceholder(value) && !isHarmlessHex(value.replace(/^0x/, "")));
    const committed = await committedValues(this.session, values);
    for (const value of values) {
      this.seen.add(value);
      if (!committed.has(value)) this.session.supervisor.addSecret(value);
    }
  }

  /** The logs and the journal are written before the scan finds the key that the agent wrote or printed. */
  async redactLogs(): Promise<void> {
    const { runDir, runStateDir, supervisor } = this.session;
    const folder = join(runDir, "logs");
    const logs = ((await readdir(folder).catch(ifMissing)) ?? []).map((name) => join(folder, name));
    for (const file of [...logs, journalOf(runStateDir)]) {
      // Read and written in one go, so that no event falls in between.
      const text = unlessMissing(() => readFileSync(file, "utf8")) ?? "";
      const clean = supervisor.redact(text);
      if (clean !== text) await writeArtifact(file, clean);
    }
  }
}
