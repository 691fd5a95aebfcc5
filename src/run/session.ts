import { realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { restoreAgentFiles } from "../agents/create.ts";
import { operatorSecretNames } from "../chain/secret-names.ts";
import type { Mode } from "../core/events.ts";
import type { Session } from "../core/session.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { reapOrphans } from "../process/orphans.ts";
import { createSupervisor } from "../process/supervisor.ts";
import { skillSecretNames } from "../recipe/schema/skills.ts";
import { ignoreFolder, processRegistryOf, runDirOf, stateDirIn } from "../state/paths.ts";
import { EventStream } from "./event-stream.ts";
import type { Observed, Target } from "./options.ts";
import { recoverIfCrashed } from "./recovery.ts";
import { loadTarget } from "./settings.ts";

type SessionParts = Omit<Session, "supervisor" | "emit" | "signal">;

export function createSession(parts: SessionParts, stream: EventStream, secretNames: string[] = []): Session {
  const supervisor = createSupervisor({
    env: parts.env,
    secretNames: [
      ...operatorSecretNames(parts.recipe.chain),
      ...skillSecretNames(parts.recipe.skills),
      ...parts.recipe.secretNames,
      ...secretNames,
    ],
    registryDir: processRegistryOf(parts.stateDir),
  });
  stream.redact = (text) => supervisor.redact(text);
  return { ...parts, supervisor, emit: stream.emit, signal: stream.signal };
}

export interface LightSession {
  session: Session;
  stream: EventStream;
  repo?: Repo;
}

/** A session that makes no branch and keeps no journal. Its artifacts replace those of the last one of its kind. */
export async function openLightSession(request: Target & Observed & { mode: Mode }): Promise<LightSession> {
  const { mode, env } = request;
  const repo = await findRepo(request.workspace, env);
  const workspace = await realpath(request.workspace);
  const stateDir = stateDirIn(workspace, repo);
  await reapOrphans(processRegistryOf(stateDir));
  await restoreAgentFiles(stateDir);
  const stream = new EventStream(request);
  if (repo) await recoverIfCrashed(repo, stream.emit);
  const recipe = await loadTarget({ ...request, workspace }, stream.emit, mode === "draft" ? "ignore" : undefined);
  const [runDir, runStateDir] = [runDirOf(workspace, mode), join(stateDir, mode)];
  await Promise.all([runDir, runStateDir].map((folder) => rm(folder, { recursive: true, force: true, maxRetries: 3 })));
  await ignoreFolder(workspace, "runs");
  const parts = { mode, recipe, workspace, runDir, stateDir, runStateDir, env, record: () => {} };
  return { session: createSession(parts, stream), stream, repo };
}

export async function withSession<Result>(
  request: Target & Observed & { mode: Mode },
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { session, stream } = await openLightSession(request);
  stream.open();
  try {
    return await work(session);
  } finally {
    await session.supervisor.close();
  }
}
