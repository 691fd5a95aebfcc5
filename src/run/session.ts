import { realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { withHelperServers } from "../browser/helper-servers.ts";
import { operatorSecretNames } from "../chain/secret-names.ts";
import type { Mode } from "../core/events.ts";
import type { Environment, Session } from "../core/session.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { reapOrphans } from "../process/orphans.ts";
import { createSupervisor } from "../process/supervisor.ts";
import { skillSecretNames } from "../recipe/schema/skills.ts";
import type { Recipe } from "../recipe/types.ts";
import { ignoreFolder, processRegistryOf, runDirOf, stateDirIn } from "../state/paths.ts";
import { recover } from "../state/recovery.ts";
import { EventStream } from "./event-stream.ts";
import { findEnvFiles, learnEnvFiles } from "./known-secrets.ts";
import type { Observed, Target } from "./options.ts";
import { copyProject, type ProjectCopy } from "./project-copy.ts";
import { loadTarget } from "./settings.ts";

type SessionParts = Omit<Session, "installsDir" | "supervisor" | "emit" | "signal">;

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
  return {
    ...parts,
    installsDir: join(parts.stateDir, "installs"),
    supervisor,
    emit: stream.emit,
    signal: stream.signal,
  };
}

/** What a run of this recipe would redact, for a command that starts none. */
export async function redactorOf(repo: Repo, recipe: Recipe, env: Environment): Promise<(text: string) => string> {
  const { workspace, stateDir } = repo;
  const folders = { workspace, stateDir, runDir: stateDir, runStateDir: stateDir };
  const session = createSession({ ...folders, mode: "run", recipe, env, record: () => {} }, new EventStream({}));
  await learnEnvFiles(session, await findEnvFiles(session, repo)).finally(session.supervisor.close);
  return session.supervisor.redact;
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
  const stream = new EventStream(request);
  await (repo ? recover(repo, stream.emit) : reapOrphans(processRegistryOf(stateDir)));
  const recipe = await loadTarget({ ...request, workspace }, stream.emit, mode === "draft" ? "ignore" : undefined);
  const [runDir, runStateDir] = [runDirOf(workspace, mode), join(stateDir, mode)];
  await Promise.all([runDir, runStateDir].map((folder) => rm(folder, { recursive: true, force: true, maxRetries: 3 })));
  await ignoreFolder(workspace, "runs");
  const parts = { mode, recipe, workspace, runDir, stateDir, runStateDir, env, record: () => {} };
  const session = await withHelperServers(createSession(parts, stream));
  await learnEnvFiles(session, await findEnvFiles(session, repo));
  return { session, stream, repo };
}

/** For `draft`. `forAgent` is the session of the agent's own copy of the project. */
export async function withSession<Result>(
  request: Target & Observed & { mode: Mode },
  work: (session: Session, forAgent: () => Promise<Session>) => Promise<Result>,
): Promise<Result> {
  const { session, stream, repo } = await openLightSession(request);
  let copy: ProjectCopy | undefined;
  stream.open();
  try {
    return await work(session, async () => {
      copy = await copyProject(session, repo, !!session.recipe.generator);
      return copy.session;
    });
  } finally {
    await session.supervisor.close();
    await copy?.close();
  }
}
