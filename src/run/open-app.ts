import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createBrowserHost } from "../browser/browser-host.ts";
import { FaultError, Refusal } from "../core/errors.ts";
import { errorExcerpt } from "../core/excerpt.ts";
import { type Commit, harnessCommits } from "../git/commits.ts";
import { openRepo, type Repo, resolveRevision } from "../git/repo.ts";
import { treeOf } from "../git/trees.ts";
import type { Command } from "../recipe/types.ts";
import { commandsForCleanCheckout, withoutJudges } from "./app-commands.ts";
import { type AppServices, Experiments } from "./experiments.ts";
import type { Observed, Target } from "./options.ts";
import { openLightSession } from "./session.ts";
import { openCheckWorkspace } from "./spare-workspace.ts";

export interface OpenRequest extends Pick<Target, "workspace" | "env">, Pick<Observed, "signal"> {
  /** By default, the newest commit in HEAD's history that a run has judged. */
  commit?: string;
  onPreparing(commit: string, commands: Command[]): void;
  /** `showWithWallet` is there if the app is on a local EVM. It opens a window whose wallet is funded there. */
  onReady(url: string, showWithWallet?: () => Promise<void>): Promise<void>;
}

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

  // Only a browser of the harness's own can be sent to the local EVM.
  const browser = createBrowserHost(session, false);
  const cleanUps = [browser.close, session.supervisor.close];
  try {
    const check = await openCheckWorkspace(session, repo, commit, (cleanUp) => cleanUps.push(cleanUp));
    const commands = withoutJudges(
      session,
      await commandsForCleanCheckout(session, [], repo, checkpoint?.trailers.Run),
    );
    request.onPreparing(commit, commands);
    const experiments = new Experiments({ check, browser, commands, parent: commit, attempt: 0 });
    await experiments.prepare(await treeOf(repo, commit), async (services, [failure]) => {
      if (!failure) return serve(services, request);
      const remedy = `The app cannot be opened at this commit.${failure.log ? ` Log: ${failure.log}` : ""}`;
      throw new FaultError({ cause: failure.message, details: failure.details, remedy });
    });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

async function serve({ session, app: host, chain }: AppServices, request: OpenRequest): Promise<void> {
  const server = await host.serve();
  const remedy = "Its output is in the log. To have the agent mend it: hedera-harness run";
  if ("result" in server) {
    const { details } = errorExcerpt(server.result);
    const cause = server.problem ? `The app cannot start: ${server.problem}` : "The app's server did not start";
    throw new FaultError({ cause: `${cause}. Log: ${server.log}`, details, remedy });
  }
  const showWithWallet = async (): Promise<void> => {
    const app = await host.open();
    if (!("result" in app)) await (await (await app.newContext()).newPage()).goto(app.url, { waitUntil: "commit" });
  };
  await request.onReady(server.url, chain && showWithWallet);
  while (server.alive() && !session.signal.aborted) await sleep(POLL_MS);
  if (!session.signal.aborted)
    throw new FaultError({ cause: `The app's server exited. Log: ${server.log}`, details: server.output(), remedy });
}

async function chooseCommit(repo: Repo, named: string | undefined): Promise<{ commit: string; checkpoint?: Commit }> {
  const tip = await resolveRevision(repo, named ?? "HEAD");
  if (!tip) throw new Refusal(`${named ?? "HEAD"} is not a commit of this repository.`);
  const checkpoint = (await harnessCommits(repo, tip)).find(({ trailers }) => trailers.Verdict);
  const commit = named ? tip : checkpoint?.sha;
  if (commit) return { commit, checkpoint };
  throw new Refusal("No run has judged a commit of this branch. Name the one to open: hedera-harness open HEAD");
}
