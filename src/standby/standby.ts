import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserHost } from "../browser/browser-host.ts";
import { freePort } from "../browser/port.ts";
import type { Candidate, Check } from "../core/check.ts";
import { type Finding, type Outcome, outcomeOf } from "../core/outcome.ts";
import type { Session } from "../core/session.ts";
import { diffTrees } from "../git/trees.ts";
import type { Command } from "../recipe/types.ts";
import { commandCheck } from "../stages/assert/command.ts";
import { runBaselineCommands } from "../stages/baseline.ts";
import { checkHealth } from "../stages/health.ts";
import type { Custody } from "../workspace/custody.ts";
import { createPrivateCheckout, type PrivateCheckout, removePrivateCheckout } from "../workspace/private-checkout.ts";
import { canBorrowPackages, type StandbyPlan } from "./plan.ts";
import { SmokePreview } from "./smoke-preview.ts";

/** A running dev server does not pick up every change to these. */
const CONFIGURATION = /(^|\/)(package\.json|tsconfig\.json|(next|postcss|tailwind)\.config\.\w+)$/;

/** A preview that takes longer than this has lost its point. */
const PREVIEW_LIMIT_MS = 60_000;

/** A visit to the routes. It gives the new failures, or nothing if it broke. */
type Look = Promise<Finding[] | undefined>;

export interface StandbyParts {
  session: Session;
  custody: Custody;
  browser: BrowserHost;
  plan: StandbyPlan;
}

/**
 * Uses the time in which the agent works. In a private checkout it runs the baseline's build and warms a dev server,
 * so that a wrong attempt fails in seconds, before the build. Nothing here can make an attempt pass.
 */
export class Standby {
  private readonly stop = new AbortController();
  /** The background work, one job after another. A job that fails only loses its shortcut. */
  private queue: Promise<unknown> = Promise.resolve();
  private typesPassedBefore: Promise<boolean | undefined> | undefined;
  private preview: SmokePreview | undefined;
  private looks = 0;

  private constructor(
    private readonly parts: StandbyParts,
    private readonly checkout: PrivateCheckout,
  ) {}

  /** Starts out at `base`, the user's own version of the project. */
  static async open(parts: StandbyParts, base: string): Promise<Standby | undefined> {
    const { session, custody, plan } = parts;
    if (!(await canBorrowPackages(session.workspace, plan))) return undefined;
    const checkout = await createPrivateCheckout(custody.repo, session.recipe.project.workspaces);
    await custody.worktree.snapshot();
    await checkout.sync(base, await custody.worktree.leftOut());
    return new Standby(parts, checkout);
  }

  /** Whether the build is healthy here. A failure may be the checkout's own, so it needs confirming. */
  baseline(build: Command): Promise<boolean | undefined> {
    return this.enqueue(
      async () => !(await checkHealth(await this.privately({ baseline: [build] }), this.parts.browser)),
    );
  }

  /** Call it as the agent starts on `tree`. */
  async agentStarts(tree: string): Promise<void> {
    const { typeCheck, devServer } = this.parts.plan;
    this.typesPassedBefore ??= this.enqueue(
      async () => !!typeCheck && !(await runBaselineCommands(await this.privately({ baseline: [typeCheck] }))),
    );
    if (!devServer) return;
    this.preview ??= new SmokePreview(await this.privately({ server: devServer }), this.parts.browser);
    const { preview } = this;
    void this.look(preview, tree).then((seen) => {
      const message = "A dev server is warm in the private checkout.";
      if (seen && this.looks === 0 && preview === this.preview)
        this.parts.session.emit({ type: "notice", kind: "note", message });
    });
  }

  /**
   * The checks that go just before the build, with the wait for the baseline in its place among them.
   * A warm server starts on `tree` at once, beside the commands that come first.
   */
  previews(tree: string, baseline: Check | undefined): Check[] {
    const { typeCheck, devServer } = this.parts.plan;
    const look = this.preview && this.looks === 0 ? this.look(this.preview, tree, "HEAD") : undefined;
    const types: Check | undefined = typeCheck && {
      id: "early-types",
      stage: "assert",
      cost: "quick",
      shortcut: true,
      run: (candidate) => this.checkTypes(typeCheck, candidate),
    };
    const smoke: Check | undefined = devServer && {
      id: "early-smoke",
      stage: "smoke",
      cost: "slow",
      shortcut: true,
      standsFor: "smoke",
      run: (candidate) => this.checkPages(look, candidate),
    };
    return [types, baseline, smoke].filter((check) => check !== undefined);
  }

  async close(): Promise<void> {
    this.stop.abort();
    await this.stopPreview();
    await this.queue;
    await removePrivateCheckout(this.parts.session.stateDir);
  }

  private async checkTypes(typeCheck: Command, candidate: Candidate): Promise<Outcome> {
    if (!(await this.typesPassedBefore)) return { kind: "pass", skipped: "it is not known to pass without the work" };
    const outcome = await commandCheck(this.parts.session, typeCheck, { phase: "assert" }).run(candidate);
    if (outcome.kind === "pass") return outcome;
    // The build writes the types under .next anew, so an error there may be gone by the time it looks.
    const [finding] = outcome.kind === "findings" ? outcome.findings : [];
    if (!finding?.file || /(^|\/)\.next\//.test(finding.file)) return { kind: "pass", skipped: "the build will tell" };
    return outcome;
  }

  private async checkPages(look: Look | undefined, candidate: Candidate): Promise<Outcome> {
    const { preview, checkout } = this;
    const { session, custody } = this.parts;
    const reconfigured = candidate.diff?.changes.some(({ path }) => CONFIGURATION.test(path));
    const confirm = async (): Promise<Finding[]> => {
      const suspects = await look;
      if (!preview || !suspects?.length || reconfigured) return [];
      // Now with what the commands so far have generated.
      await checkout.sync(await custody.worktree.latest(), await custody.worktree.leftOut());
      return preview.confirm(suspects, candidate, session.emit);
    };
    const findings = await Promise.race([confirm().catch(() => []), sleep(PREVIEW_LIMIT_MS, [], { ref: false })]);
    if (findings.length > 0) {
      const here = (text?: string): string | undefined => text?.replaceAll(checkout.workspace, session.workspace);
      return outcomeOf(findings.map((finding) => ({ ...finding, details: here(finding.details) })));
    }
    // The build needs the memory more.
    await this.stopPreview();
    return { kind: "pass", skipped: look ? undefined : "no dev server was ready" };
  }

  private look(preview: SmokePreview, tree: string, since = tree): Look {
    this.looks++;
    return this.enqueue(async () => {
      const changes = await diffTrees(this.parts.custody.repo, since, tree);
      await this.checkout.sync(tree);
      return preview.look(changes.map(({ path }) => path));
    }).finally(() => this.looks--);
  }

  private async stopPreview(): Promise<void> {
    await this.preview?.close();
    this.preview = undefined;
  }

  private enqueue<Result>(job: () => Promise<Result>): Promise<Result | undefined> {
    const done = this.queue.then(() => (this.stop.signal.aborted ? undefined : job())).catch(() => undefined);
    this.queue = done;
    return done;
  }

  /** The session as it is in the private checkout: silent, and on a port of its own. */
  private async privately(changes: Partial<Session["recipe"]>): Promise<Session> {
    const { checkout } = this;
    const { session } = this.parts;
    const port = String(await freePort());
    const recipe = { ...session.recipe, ...changes };
    return {
      ...session,
      recipe: { ...recipe, server: recipe.server && { ...recipe.server, url: `http://localhost:${port}` } },
      workspace: checkout.workspace,
      stateDir: join(checkout.scratch, "state"),
      runDir: join(session.runDir, "standby"),
      signal: AbortSignal.any([session.signal, this.stop.signal]),
      emit: () => {},
      supervisor: {
        ...session.supervisor,
        start: (request) => session.supervisor.start({ ...request, env: { PORT: port, ...request.env } }),
      },
    };
  }
}
