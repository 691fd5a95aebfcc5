import { setTimeout as sleep } from "node:timers/promises";
import { type AppHost, createAppHost } from "../browser/app.ts";
import type { BrowserHost } from "../browser/browser-host.ts";
import type { Candidate } from "../core/check.ts";
import type { Emit, EventBody } from "../core/events.ts";
import type { Finding } from "../core/outcome.ts";
import type { Session } from "../core/session.ts";
import { smokeCheck } from "../stages/smoke.ts";

/** What a page shows is the same on any server. Timings, console output and exceptions are not. */
const TRUSTED = /:(status|redirect|(forbidden|text|selector):[^:]*)$/;

/** An edit that no page uses causes no rebuild, so one is not awaited for ever. */
const REBUILD_LIMIT_MS = 20_000;
const POLL_MS = 300;

const keyOf = ({ id, message }: Finding): string => `${id} ${message}`;

/**
 * SMOKE on a dev server that is already warm. It can only ever fail an attempt sooner. Such a server may go on
 * showing an earlier version of a page, so nothing that it has shown before is believed.
 */
export class SmokePreview {
  private readonly seen = new Set<string>();
  private readonly routes = new Map<string, EventBody>();
  private readonly stop = new AbortController();
  private readonly session: Session;
  private readonly host: AppHost;

  /** `session` is the private checkout's. */
  constructor(session: Session, browser: BrowserHost) {
    const emit: Emit = (event) => void (event.type === "route.checked" && this.routes.set(event.name, event));
    this.session = { ...session, emit, signal: AbortSignal.any([session.signal, this.stop.signal]) };
    this.host = createAppHost(this.session, browser);
  }

  /**
   * Gives the failures that are new and of a kind that the real SMOKE would see too. It visits the routes that are
   * named in the `changed` paths, since a page costs seconds in development, and every route if none is.
   */
  async look(changed: readonly string[]): Promise<Finding[]> {
    const editedAt = Date.now();
    const names = new Set(changed.flatMap((path) => path.split(/[/.]/)).filter(Boolean));
    const paths = (this.session.recipe.smoke?.routes ?? []).map(({ path }) => path);
    const named = paths.filter((path) => path.split("/").some((segment) => names.has(segment)));
    const wanted = new Set(named.length > 0 ? named : paths);
    if (changed.length > 0) await this.awaitRebuild(wanted, editedAt);
    const idle = { attempt: 0, startedAt: 0, open: [], edits: async () => [], undoEdits: async () => [] };
    const findings = await this.visit(idle, wanted);
    const suspects = findings.filter((finding) => TRUSTED.test(finding.id) && !this.seen.has(keyOf(finding)));
    for (const finding of findings) this.seen.add(keyOf(finding));
    return suspects;
  }

  /** Those that are still there on a second visit, whose routes are then told. */
  async confirm(suspects: Finding[], candidate: Candidate, emit: Emit): Promise<Finding[]> {
    this.routes.clear();
    const second = await this.visit(candidate, new Set(suspects.map(({ route }) => route)));
    // A page that throws gets an overlay in development, whose text is not the app's.
    const throwing = new Set(second.filter(({ id }) => id.endsWith(":exception")).map(({ route }) => route));
    const suspected = new Set(suspects.map(keyOf));
    const confirmed = second.filter((finding) => suspected.has(keyOf(finding)) && !throwing.has(finding.route));
    this.session.signal.throwIfAborted();
    if (confirmed.length > 0) for (const event of this.routes.values()) emit(event);
    return confirmed;
  }

  async close(): Promise<void> {
    this.stop.abort();
    await this.host.stopServer();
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

  private async visit(candidate: Candidate, only: Set<string | undefined>): Promise<Finding[]> {
    const { recipe } = this.session;
    if (!recipe.smoke) return [];
    const routes = recipe.smoke.routes.filter(({ path }) => only.has(path)).map((route) => ({ ...route, steps: [] }));
    // A cold compile takes minutes, which limits written for a production server do not allow.
    const smoke = { ...recipe.smoke, routes, failOnConsoleError: false, timeoutMs: 300_000 };
    const outcome = await smokeCheck({ ...this.session, recipe: { ...recipe, smoke } }, this.host).run(candidate);
    return outcome.kind === "findings" && !outcome.partial ? outcome.findings : [];
  }
}
