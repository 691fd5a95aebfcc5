import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type AppHost, createAppHost } from "../../browser/app.ts";
import type { BrowserHost } from "../../browser/browser-host.ts";
import type { Check } from "../../core/check.ts";
import type { Emit, EventBody } from "../../core/events.ts";
import { type Finding, outcomeOf } from "../../core/outcome.ts";
import type { Session } from "../../core/session.ts";
import { diffTrees } from "../../git/trees.ts";
import type { Server } from "../../recipe/types.ts";
import type { CheckWorkspace } from "../../workspace/check-workspace.ts";
import { smokeCheck } from "../smoke.ts";

/** A running dev server does not pick up every change to these. */
const CONFIGURATION = /(^|\/)(package\.json|tsconfig\.json|(next|postcss|tailwind)\.config\.\w+)$/;

/** A preview that takes longer than this has lost its point. */
const PREVIEW_LIMIT_MS = 60_000;

/** What a page shows is the same on any server. Timings, console output and exceptions are not. */
const TRUSTED = /:(status|redirect|(forbidden|text|selector):[^:]*)$/;

/** An edit that no page uses causes no rebuild, so one is not awaited for ever. */
const REBUILD_LIMIT_MS = 20_000;
const POLL_MS = 300;

const keyOf = ({ id, message }: Finding): string => `${id} ${message}`;

/**
 * SMOKE on a dev server that warms up in the check workspace while the agent works. It can only ever fail an attempt
 * sooner. Such a server may go on showing an earlier version of a page, so nothing that it has shown before is believed.
 */
export class SmokePreview {
  private readonly routes = new Map<string, EventBody>();
  private readonly stopping = new AbortController();
  private readonly session: Session;
  private readonly host: AppHost;
  private readonly warming: Promise<unknown>;
  /** Present once it is warm: the tree that it serves, and the failures that it showed on that. */
  private warm: { tree: string; seen: Set<string> } | undefined;

  /** It starts on whatever the workspace holds once `ready` gives a server. */
  constructor(
    private readonly check: CheckWorkspace,
    browser: BrowserHost,
    ready: Promise<Server | undefined>,
  ) {
    const { recipe, signal, runDir } = check.session;
    const emit: Emit = (event) => void (event.type === "route.checked" && this.routes.set(event.name, event));
    const stop = AbortSignal.any([signal, this.stopping.signal]);
    this.session = { ...check.session, recipe: { ...recipe }, runDir: join(runDir, "standby"), emit, signal: stop };
    this.host = createAppHost(this.session, browser, { onSparePort: true });
    const warmUp = async (server: Server | undefined): Promise<void> => {
      if (!server || stop.aborted) return;
      this.session.recipe.server = server;
      const tree = await check.files.git(["write-tree"]);
      const findings = await this.visit(new Set(recipe.smoke?.routes.map(({ path }) => path)));
      stop.throwIfAborted();
      this.warm = { tree, seen: new Set(findings.map(keyOf)) };
      check.session.emit({ type: "notice", kind: "note", message: "A dev server is warm in the check workspace." });
    };
    this.warming = ready.then(warmUp).catch(() => {});
  }

  /** Shows it `tree`, and stops it. If it could be looked at, the result is a check that tells what was seen. */
  async finish(tree: string): Promise<Check | undefined> {
    const limit = sleep(PREVIEW_LIMIT_MS, undefined, { ref: false });
    const findings = await Promise.race([this.look(tree).catch(() => undefined), limit]);
    const routes = findings?.length ? [...this.routes.values()] : [];
    await this.stop();
    if (!findings) return undefined;
    const run: Check["run"] = async () => {
      for (const event of routes) this.check.session.emit(event);
      return outcomeOf(findings);
    };
    // It runs among the commands, before the build.
    return { id: "early-smoke", stage: "assert", cost: "slow", shortcut: true, standsFor: "smoke", run };
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.host.stopServer();
    await this.warming;
  }

  /** The failures that are new, that show twice, and that are of a kind which the real SMOKE would see too. */
  private async look(tree: string): Promise<Finding[] | undefined> {
    const { warm, check } = this;
    if (!warm) return undefined;
    const changed = (await diffTrees(check.files.repo, warm.tree, tree)).map(({ path }) => path);
    // Generated code or app data is of the earlier tree.
    const isStale = changed.some((path) => CONFIGURATION.test(path)) || (await check.ignoredPaths()).length > 0;
    if (changed.length === 0 || isStale) return undefined;
    const editedAt = Date.now();
    await check.files.checkOut(tree);

    // A page costs seconds in development, so only the routes that the changed paths name are visited, if any are.
    const names = new Set(changed.flatMap((path) => path.split(/[/.]/)).filter(Boolean));
    const paths = (this.session.recipe.smoke?.routes ?? []).map(({ path }) => path);
    const named = paths.filter((path) => path.split("/").some((segment) => names.has(segment)));
    const wanted = new Set(named.length > 0 ? named : paths);
    await this.awaitRebuild(wanted, editedAt);
    const suspects = (await this.visit(wanted)).filter((each) => TRUSTED.test(each.id) && !warm.seen.has(keyOf(each)));
    if (suspects.length === 0) return [];

    this.routes.clear();
    const second = await this.visit(new Set(suspects.map(({ route }) => route)));
    // A page that throws gets an overlay in development, whose text is not the app's.
    const throwing = new Set(second.filter(({ id }) => id.endsWith(":exception")).map(({ route }) => route));
    const suspected = new Set(suspects.map(keyOf));
    return second.filter((finding) => suspected.has(keyOf(finding)) && !throwing.has(finding.route));
  }

  /** Next.js goes on serving the old page while it compiles the new one, and compiles only what is asked for. */
  private async awaitRebuild(paths: Set<string>, editedAt: number): Promise<void> {
    const { signal } = this.session;
    const app = await this.host.open();
    if ("result" in app) return;
    await sleep(POLL_MS, undefined, { signal });
    await Promise.allSettled(
      [...paths].map(async (path) => (await fetch(new URL(path, app.url), { signal, redirect: "manual" })).text()),
    );
    const rebuilt = (): boolean => app.busyAt() > editedAt && app.busyAt() < Date.now() - POLL_MS;
    while (!rebuilt() && Date.now() < editedAt + REBUILD_LIMIT_MS) await sleep(POLL_MS, undefined, { signal });
  }

  private async visit(only: Set<string | undefined>): Promise<Finding[]> {
    const { recipe } = this.session;
    if (!recipe.smoke) return [];
    const routes = recipe.smoke.routes.filter(({ path }) => only.has(path)).map((route) => ({ ...route, steps: [] }));
    // A cold compile takes minutes, which limits written for a production server do not allow.
    const smoke = { ...recipe.smoke, routes, failOnConsoleError: false, timeoutMs: 300_000 };
    const idle = {
      attempt: 0,
      startedAt: 0,
      open: [],
      restoreFiles: async () => {},
      watchEvaluator: async () => async () => [],
    };
    const outcome = await smokeCheck({ ...this.session, recipe: { ...recipe, smoke } }, this.host).run(idle);
    return outcome.kind === "findings" && !outcome.partial ? outcome.findings : [];
  }
}
