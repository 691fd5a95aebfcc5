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

/** Time for the server's file watcher to notice an edit. */
const NOTICE_MS = 1500;

/** A preview that takes longer than this has lost its point. */
const LIMIT_MS = 60_000;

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

  /** Has every route compiled, and notes what is already wrong. */
  async warmUp(): Promise<boolean> {
    await sleep(NOTICE_MS, undefined, { signal: this.session.signal });
    const idle = { attempt: 0, startedAt: 0, open: [], edits: async () => [], undoEdits: async () => [] };
    for (const finding of await this.visit(idle)) this.seen.add(keyOf(finding));
    return true;
  }

  /** Nothing if it is slow or breaks. The routes that were visited are told only when there is a failure. */
  async newFailures(candidate: Candidate, emit: Emit): Promise<Finding[]> {
    const late = sleep(LIMIT_MS, [], { ref: false });
    const findings = await Promise.race([this.confirmed(candidate).catch(() => []), late]);
    if (findings.length > 0) this.routes.forEach((event) => void emit(event));
    return findings;
  }

  async close(): Promise<void> {
    this.stop.abort();
    await this.host.stopServer();
  }

  /** Failures that are new, of a kind that the real SMOKE would see too, and still there on a second visit. */
  private async confirmed(candidate: Candidate): Promise<Finding[]> {
    await sleep(NOTICE_MS, undefined, { signal: this.session.signal });
    const first = await this.visit(candidate);
    const suspects = first.filter((finding) => TRUSTED.test(finding.id) && !this.seen.has(keyOf(finding)));
    for (const finding of first) this.seen.add(keyOf(finding));
    if (suspects.length === 0) return [];

    const second = await this.visit(candidate, new Set(suspects.map(({ route }) => route)));
    // A page that throws gets an overlay in development, whose text is not the app's.
    const throwing = new Set(second.filter(({ id }) => id.endsWith(":exception")).map(({ route }) => route));
    const confirmed = new Set(suspects.map(keyOf));
    return second.filter((finding) => confirmed.has(keyOf(finding)) && !throwing.has(finding.route));
  }

  private async visit(candidate: Candidate, only?: Set<string | undefined>): Promise<Finding[]> {
    const { recipe } = this.session;
    if (!recipe.smoke) return [];
    const routes = recipe.smoke.routes
      .filter(({ path }) => !only || only.has(path))
      .map((route) => ({ ...route, steps: [] }));
    // A cold compile takes minutes, which limits written for a production server do not allow.
    const smoke = { ...recipe.smoke, routes, failOnConsoleError: false, timeoutMs: 300_000 };
    const outcome = await smokeCheck({ ...this.session, recipe: { ...recipe, smoke } }, this.host).run(candidate);
    return outcome.kind === "findings" && !outcome.partial ? outcome.findings : [];
  }
}
