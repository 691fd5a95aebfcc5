import { join } from "node:path";
import { operatorSecretNames } from "../chain/secret-names.ts";
import type { Environment } from "../core/session.ts";
import type { Repo } from "../git/repo.ts";
import { secretsOfSetting } from "../process/env-values.ts";
import { createSupervisor } from "../process/supervisor.ts";
import { checkoutOf } from "../workspace/checkout.ts";
import { listEnvFiles, readAllSettings } from "../workspace/env-files.ts";

/** For text from git, outside any run: it hides the secrets of the environment and of the user's untracked env files. */
export async function redactorOf(
  repo: Repo | undefined,
  env: Environment,
  secretNames: string[] = [],
): Promise<(text: string) => string> {
  const supervisor = createSupervisor({ env, secretNames: [...operatorSecretNames(undefined), ...secretNames] });
  const files = repo ? (await listEnvFiles(checkoutOf(repo))).map((path) => join(repo.root, path)) : [];
  for (const setting of files.flatMap(readAllSettings)) {
    for (const secret of secretsOfSetting(...setting)) supervisor.addSecret(secret);
  }
  return supervisor.redact;
}
