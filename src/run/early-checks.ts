import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { portsOwnedBy } from "../browser/listeners.ts";
import { sha256 } from "../core/text.ts";
import type { Attempt } from "../engine/ports.ts";
import { workDiff } from "../git/trees.ts";
import type { RunningProcess } from "../process/types.ts";
import type { TurnChecks } from "../stages/generate/generator.ts";
import { uncommittableWork } from "../stages/missing-files.ts";
import { neverCommitted } from "../state/paths.ts";
import type { Work } from "../state/run-record.ts";
import { placedPaths, stampFiles } from "../workspace/user-files.ts";
import type { WorkView } from "./agent-work.ts";
import type { CheckParts } from "./attempt-checks.ts";
import { checkTools } from "./check-tools.ts";
import { EarlyRun } from "./early-run.ts";

const DEFAULT_STILL_S = 5;
const POLLS_PER_STILL = 5;
/** Looking at a large project takes no more than this part of the time. */
const LOOKING_DIVISOR = 20;

/** Checks the work during one turn of the agent: when it asks, and when its files have been still for a while. */
export class EarlyChecks {
  private current: EarlyRun | undefined;
  private agent: RunningProcess | undefined;
  private readonly turnOver = new AbortController();
  /** The agent's files are read, and a run is replaced, by one caller at a time. */
  private readonly inTurn = pLimit(1);
  /** The agent's files, as far as their names and times tell. */
  private stamp: string | undefined;
  private waiting = 0;

  constructor(
    private readonly parts: CheckParts,
    private readonly attempt: Attempt,
    private readonly start: Work,
  ) {}

  /** Runs the turn, watching its files. Checks that are under way at its end go on, until `take`. */
  async during<Result>(turn: (checks: TurnChecks) => Promise<Result>): Promise<Result> {
    this.parts.baseline.warmUp();
    const watching = this.watch().catch(() => {});
    const asked = async <Answer>(work: () => Promise<Answer>): Promise<Answer> => {
      this.waiting++;
      return work().finally(() => this.waiting--);
    };
    try {
      return await turn({
        tools: (limitMs) =>
          checkTools({ ...this.parts, attempt: this.attempt, limitMs, asked, begin: () => this.begin(false) }),
        isBusy: () => this.waiting > 0,
        onProcess: (agent) => {
          this.agent = agent;
        },
      });
    } finally {
      this.turnOver.abort();
      await watching;
      await this.inTurn(() => {});
    }
  }

  /** The checks that began on exactly this candidate, if any did. All others are stopped. */
  async take(candidate: WorkView | undefined): Promise<EarlyRun | undefined> {
    const { current } = this;
    this.current = undefined;
    if (candidate && current && !current.isTainted && current.key === (await this.keyOf(candidate))) return current;
    return void (await current?.discard());
  }

  /** The checks of the work as it is now. In the background, nothing begins that could not become the verdict. */
  private begin(isInBackground: false): Promise<EarlyRun>;
  private begin(isInBackground: true): Promise<unknown>;
  private begin(isInBackground: boolean): Promise<EarlyRun | undefined> {
    return this.inTurn(async () => {
      this.turnOver.signal.throwIfAborted();
      const work = await this.parts.agentWork.peek(this.start);
      const [stamp, isServing] = await Promise.all([this.readStamp(), this.isServing()]);
      this.stamp = stamp;
      const key = await this.keyOf(work);
      const { current } = this;
      if (current?.key === key && (isServing || !current.isTainted)) {
        current.isInBackground &&= isInBackground;
        return current;
      }
      await this.take(undefined);
      if (isInBackground && (isServing || work.tree === this.start.tree)) return undefined;
      this.current = new EarlyRun(this.parts, this.attempt, work, key, isInBackground);
      this.current.isTainted = isServing;
      return this.current;
    });
  }

  private async watch(): Promise<void> {
    const { env } = this.parts.check.session;
    const stillMs = 1000 * (Number(env.HARNESS_STILL_S) || DEFAULT_STILL_S);
    const { signal } = this.turnOver;
    let changedAt: number | undefined = Date.now();
    let wasServing = false;
    for (let tookMs = 0; ;) {
      await sleep(Math.max(stillMs / POLLS_PER_STILL, tookMs * LOOKING_DIVISOR), undefined, { signal });
      const began = Date.now();
      // A file can vanish while it is read. That is a change too.
      const hasChanged = await this.inTurn(() => this.noticeChange()).catch(() => true);
      const isServing = await this.isServing();
      tookMs = Date.now() - began;
      if (isServing && this.current?.isRunning) this.current.isTainted = true;
      if (hasChanged) changedAt = Date.now();
      if (wasServing && !isServing) changedAt ??= 0;
      wasServing = isServing;
      if (changedAt === undefined || Date.now() - changedAt < stillMs || env.HARNESS_NO_STANDBY === "1") continue;
      changedAt = undefined;
      await this.begin(true).catch(() => {});
    }
  }

  /** Stops the checks if the files are no longer those that they are of. */
  private async noticeChange(): Promise<boolean> {
    const stamp = await this.readStamp();
    if (stamp === this.stamp) return false;
    this.stamp = stamp;
    // A formatter or a build may write a file as it was, so only the contents decide.
    if (this.current) {
      const work = await this.parts.agentWork.peek(this.start);
      this.stamp = await this.readStamp();
      if (this.current.key === (await this.keyOf(work))) return false;
      await this.take(undefined);
    }
    return true;
  }

  /** It reads no file's contents, since a file that is still growing would be stored again and again. */
  private async readStamp(): Promise<string> {
    const { files } = this.parts.agentWork.agent;
    const [changed, added] = await Promise.all([
      files.changes("dirty"),
      files.untracked(["--exclude-standard"], neverCommitted(files.repo)),
    ]);
    const paths = [...changed.map(({ path }) => path), ...added.filter((path) => !path.endsWith("/"))];
    return sha256(JSON.stringify([paths, ...stampFiles(files.root, paths)]));
  }

  /** A server that the agent has started could be what makes a check pass, and no fresh clone would have it. */
  private async isServing(): Promise<boolean> {
    const children = (await this.agent?.descendants()) ?? [];
    return children.length > 0 && (await portsOwnedBy(this.parts.agentWork.agent.session, children)).length > 0;
  }

  /** The recipe and the variables are the same for the whole invocation. The user's env files are not. */
  private async keyOf({ base, tree, ignored, sideEffects }: WorkView): Promise<string> {
    const { agent } = this.parts.agentWork;
    const { repo } = agent.files;
    const usersFiles = [...stampFiles(repo.root, placedPaths(agent.userFiles))];
    const outsideTree = await uncommittableWork(agent, await workDiff(repo, base, tree), sideEffects.behindLinks);
    return JSON.stringify([base, tree, ignored, sideEffects, outsideTree, usersFiles]);
  }
}
