import { readFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { ifMissing, readText, unlessMissing, writeArtifact } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { likelySecrets } from "../process/secrets.ts";
import { isHarmlessHex, isPlaceholder } from "../stages/assert/secrets/rules.ts";
import { committedValues, scanForSecrets } from "../stages/assert/secrets.ts";
import { journalOf } from "../state/journal.ts";
import { workDiff } from "../workspace/checkpoint.ts";
import type { Custody } from "../workspace/custody.ts";
import { isEnvFile } from "../workspace/ignored-files.ts";

/** Shorter values, and those with no digit, are mostly a developer's stand-ins, which honest code may repeat. */
const RANDOM = /^(?=.*\d)\S{20,}$/;

/** Tells the redactor of the secrets that the agent can come across: in ignored env files, and in work held back. */
export async function learnSecrets(session: Session, { repo, record, worktree }: Custody): Promise<void> {
  const tree = await worktree.latest();
  if (record.leftover.length > 0) await scanForSecrets(session, await workDiff(repo, "HEAD", tree));

  const files = (await worktree.leftOut()).filter(isEnvFile);
  const texts = await Promise.all(files.map((path) => readText(join(repo.root, path))));
  const values = texts
    .flatMap((text = "") => likelySecrets(parseEnv(text) as Record<string, string>))
    .filter((value) => RANDOM.test(value) && !isPlaceholder(value) && !isHarmlessHex(value.replace(/^0x/, "")));
  const committed = await committedValues(session, values);
  for (const value of values) if (!committed.has(value)) session.supervisor.addSecret(value);
}

/** The logs and the journal are written before the scan finds the key that the agent wrote or printed. */
export async function redactLogs({ runDir, runStateDir, supervisor }: Session): Promise<void> {
  const folder = join(runDir, "logs");
  const logs = ((await readdir(folder).catch(ifMissing)) ?? []).map((name) => join(folder, name));
  for (const file of [...logs, journalOf(runStateDir)]) {
    // Read and written in one go, so that no event falls in between.
    const text = unlessMissing(() => readFileSync(file, "utf8")) ?? "";
    const clean = supervisor.redact(text);
    if (clean !== text) await writeArtifact(file, clean);
  }
}
