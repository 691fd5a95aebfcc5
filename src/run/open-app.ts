import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createBrowserHost } from "../browser/browser-host.ts";
import { startServer } from "../browser/server.ts";
import { FaultError, Refusal } from "../core/errors.ts";
import { errorExcerpt } from "../core/excerpt.ts";
import type { Session } from "../core/session.ts";
import { type Commit, harnessCommits } from "../git/commits.ts";
import { openRepo, type Repo, resolveRevision } from "../git/repo.ts";
import { treeOf } from "../git/trees.ts";
import type { Command } from "../recipe/types.ts";
import { commandsOf } from "../stages/assert/command-list.ts";
import { findRecord } from "../state/run-record.ts";
import { CheckWorkspace } from "../workspace/check-workspace.ts";
import { checkoutOf } from "../workspace/checkout.ts";
import { claimSlot } from "../workspace/pool.ts";
import { listUserFiles } from "../workspace/user-files.ts";
import { checkOutClean, Experiments } from "./experiments.ts";
import type { Observed, Target } from "./options.ts";
import { openLightSession } from "./session.ts";

export interface OpenRequest extends Pick<Target, "workspace" | "env">, Pick<Observed, "signal"> {
  /** By default, the newest commit in HEAD's history that a run has judged. */
  commit?: string;
  onPreparing(commit: string, commands: Command[]): void;
  onReady(url: string): Promise<void>;
}

/** Commands of these names judge the app, and make nothing that it needs. */
const ONLY_JUDGES = /^(lint|tests?|e2e|format|types?|typecheck|check-types|verify)\b/i;
const POLL_MS = 500;

/** Serves a commit from a check workspace, as the checks saw it, until the signal comes. The checkout is not touched. */
export async function openApp(request: OpenRequest): Promise<void> {
  const repo = await openRepo(request.workspace, request.env);
  const { commit, checkpoint } = await chooseCommit(repo, request.commit);
  const spec = checkpoint?.trailers.Recipe && join(repo.workspace, checkpoint.trailers.Recipe);
  const { workspace, env, signal } = request;
  const { session } = await openLightSession({ workspace, env, signal, spec, mode: "open" });
  const { recipe } = session;
  if (!recipe.server)
    throw new Refusal("The recipe does not say how to start the app. Name a smoke file under validators.playwright.");

  const slot = await claimSlot(repo, env);
  try {
    const userFiles = await listUserFiles(checkoutOf(repo), recipe, commit);
    const check = new CheckWorkspace({ session, repo, slot: slot.folder, branch: session.mode, userFiles }, repo.root);
    const commands = await preparations(session, repo, checkpoint);
    request.onPreparing(commit, commands);
    await prepare(check, commit, commands);

    const app = await startServer(check.session, recipe.server, {
      env: {},
      onSparePort: false,
      signal: session.signal,
    });
    const remedy = "Its output is in the log. To have the agent mend it: hedera-harness run";
    if ("result" in app) {
      const { details } = errorExcerpt(app.result);
      throw new FaultError({ cause: `The app's server did not start. Log: ${app.log}`, details, remedy });
    }
    try {
      await request.onReady(app.url);
      while (app.alive() && !session.signal.aborted) await sleep(POLL_MS);
      if (!session.signal.aborted)
        throw new FaultError({ cause: `The app's server exited. Log: ${app.log}`, details: app.output(), remedy });
    } finally {
      await app.stop();
    }
  } finally {
    await session.supervisor.close();
    await slot.release();
  }
}

async function chooseCommit(repo: Repo, named: string | undefined): Promise<{ commit: string; checkpoint?: Commit }> {
  const tip = await resolveRevision(repo, named ?? "HEAD");
  if (!tip) throw new Refusal(`${named ?? "HEAD"} is not a commit of this repository.`);
  const checkpoint = (await harnessCommits(repo, tip)).find(({ trailers }) => trailers.Verdict);
  const commit = named ? tip : checkpoint?.sha;
  if (commit) return { commit, checkpoint };
  throw new Refusal("No run has judged a commit of this branch. Name the one to open: hedera-harness open HEAD");
}

async function preparations(session: Session, repo: Repo, checkpoint: Commit | undefined): Promise<Command[]> {
  const { baseline } = session.recipe;
  // In a fresh clone nothing is known of which baseline commands leave files, so all of them run.
  const record = await findRecord(repo.stateDir, checkpoint?.trailers.Run);
  const listed = commandsOf({ ...session, mode: "run" }, [], []);
  const setup = baseline.filter(
    ({ command }) => !listed.some((each) => each.command === command) && (!record || record.leavesFiles?.[command]),
  );
  return commandsOf({ ...session, mode: "run" }, [], setup).filter(({ name }) => !ONLY_JUDGES.test(name));
}

async function prepare(check: CheckWorkspace, commit: string, commands: Command[]): Promise<void> {
  const tree = await treeOf(check.files.repo, commit);
  if (commands.length === 0) return checkOutClean(check, tree, commit);
  const browser = createBrowserHost(check.session);
  const experiments = new Experiments({ check, browser, commands, parent: commit, attempt: 0 });
  const wanted = commands.map(({ name }) => `command:${name}`);
  const [failure] = [...(await experiments.run("prepare", tree, wanted)).values()].flat();
  if (!failure) return;
  const remedy = `The app cannot be opened at this commit.${failure.log ? ` Log: ${failure.log}` : ""}`;
  throw new FaultError({ cause: failure.message, details: failure.details, remedy });
}
