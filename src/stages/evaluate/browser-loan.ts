import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Dialog, Page } from "playwright-core";
import type { RunningApp } from "../../browser/app.ts";
import { quote } from "../../browser/evidence.ts";
import { isExpectation } from "../../browser/expectation.ts";
import type { Toolbox } from "../../browser/mcp-host.ts";
import { withKnownRoles } from "../../browser/mcp-list.ts";
import { type PlaywrightTools, textOf } from "../../browser/mcp-playwright.ts";
import { mayAlterPage } from "../../browser/mcp-scripts.ts";
import { watchBrowser } from "../../browser/mcp-watch.ts";
import { createPatience } from "../../browser/patience.ts";
import { requestsOf } from "../../browser/requests.ts";
import { arrive, leave, type PageStep, stepTaker, type TakeStep } from "../../browser/step-taker.ts";
import { isNavigation } from "../../browser/target.ts";
import type { Actor } from "../../core/chain-access.ts";
import type { Session } from "../../core/session.ts";
import { isGoto, type TrailEntry } from "../../proofs/trail.ts";
import { transcribe } from "../../proofs/transcribe.ts";
import { SIGNER } from "../../recipe/schema/chain.ts";
import { isReloadKey, type JourneyStep } from "../../recipe/schema/journey.ts";
import { openActorBrowsers } from "./actor-browsers.ts";
import { PageReporter, textOn } from "./page-reporter.ts";
import { KEY_PLACEHOLDER } from "./prompt.ts";

/** How long a step waits on a page where nothing is under way. */
const IDLE_MS = 10_000;
/** Longer than any limit of Playwright MCP's own. */
const FROZEN_MS = 75_000;
const READS = /^browser_(snapshot|find|take_screenshot|evaluate|console_messages|network_requests?|resize)$/;
const MODAL = /^### Modal state|handle the modal state/m;
const ONLY_A_LABEL =
  "Not checked: the snapshot has that as a label, placeholder or picture's name. Expect text that is written on the page, or a field's `value`, or add its `role`.";
const WAITS = /^browser_(wait_for|handle_dialog)$/;

/** Playwright MCP's tools on contexts of the harness's own, with a record of all that is done through them. */
export interface BrowserLoan extends Toolbox {
  trail: TrailEntry[];
  visited: ReadonlySet<string>;
  /** The app's pages that the evaluator has been shown since a script of its own last changed anything. */
  seen: ReadonlySet<string>;
  /** The current tab if it shows the app's own work, or else why not. */
  honestPage(): Promise<Page | string>;
  /** Takes a journey's step, and says why it failed if it did. Throws if an expectation could be no evidence. */
  take: TakeStep;
  /** What is new on the page, once it has reacted. */
  look(signal: AbortSignal): Promise<string>;
  /** Whose browser the tools act on. */
  actor(): string;
  /** Opens the current page in that actor's browser, and says why it did not open if it did not. */
  switchTo(actor: Actor): Promise<string | undefined>;
  /** Closes every actor's context. The next call gets a new one, as the signer. */
  reset(options?: { signer: boolean }): Promise<void>;
  /** Throws a fault if the browser has died. */
  close(): Promise<void>;
}

export async function lendBrowser(session: Session, app: RunningApp): Promise<BrowserLoan> {
  const { supervisor, signal: stop } = session;
  const reporter = new PageReporter(session, app.url);
  const takers = new WeakMap<Page, TakeStep>();
  /** What the dialogs said that steps have answered since the last look. */
  const dialogs: string[] = [];
  const watch = watchBrowser(app.url);
  const trail: TrailEntry[] = [];
  const seen = new Set<string>();
  let blockedByDialog = false;

  const browsers = await openActorBrowsers(app, watch);
  const playwright = (): PlaywrightTools => browsers.current.playwright;
  const openPage = async (): Promise<Page> => (await playwright().currentPage()) ?? browsers.current.context.newPage();

  function takerOf(page: Page): TakeStep {
    const taker = takers.get(page) ?? stepTaker(page, { session, app, idleMs: IDLE_MS });
    takers.set(page, taker);
    return taker;
  }

  function record(entry: TrailEntry, at: number): void {
    // A `goto` says whose it is, so that a journey can start there.
    while (isGoto(entry) && trail.at(-1)?.kind === "switch") trail.pop();
    trail.push(entry.kind === "action" ? Object.assign(entry, { actor: browsers.current.actor, at }) : entry);
  }

  async function honestPage(): Promise<Page | string> {
    if (blockedByDialog) return "a dialog or file chooser is open. Answer it first";
    const page = await playwright().currentPage();
    const flaw = page ? watch.flawOf(page) : "no page is open";
    return page && !flaw ? page : `${flaw}. Load the app with browser_navigate`;
  }

  function addressOf(given: unknown): URL {
    const text = String(given).replace(/^(?=localhost|127\.0\.0\.1)/, "http://");
    const url = URL.canParse(text, app.url) ? new URL(text, app.url) : undefined;
    if (url && /^https?:$/.test(url.protocol)) return url;
    throw new Error(`Only http and https addresses can be opened. The app is at ${app.url}.`);
  }

  /** What a call will add to the trail if it succeeds. */
  async function prepare(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<TrailEntry[]> {
    const page = blockedByDialog ? undefined : await playwright().currentPage();
    if (page && !READS.test(name) && !WAITS.test(name)) {
      await requestsOf(page).release();
      await reporter.beforeAction(page);
    }
    if (name === "browser_navigate") {
      const { origin, pathname, search, hash } = new URL(String(input.url));
      return origin === app.url ? [{ kind: "action", step: { goto: pathname + search + hash } }] : [];
    }
    if (blockedByDialog) return name === "browser_file_upload" ? [{ kind: "gap", what: "uploading a file" }] : [];
    if (!page) return [];
    if (name === "browser_take_screenshot") {
      const shown = await snapshotText(signal);
      if (supervisor.redact(shown) !== shown)
        throw new Error("This page shows a secret. Use browser_snapshot instead.");
    }
    if (name !== "browser_evaluate") {
      const unnamed: TrailEntry[] = [{ kind: "gap", what: "an element that went away" }];
      const offApp = !page.url().startsWith(`${app.url}/`) && name !== "browser_tabs";
      return offApp ? [] : transcribe(playwright(), page, { name, input, signal }).catch(() => unnamed);
    }
    const source = String(input.function);
    if (source.includes(KEY_PLACEHOLDER)) throw new Error("The signer's key is already in localStorage. Carry on.");
    if (await mayAlterPage(page, source)) {
      watch.distrust(browsers.current.context);
      seen.clear();
      // A script that throws may have done its work first.
      trail.push({ kind: "gap", what: "a script that changes the page" });
    }
    if (/\bmethod\b/.test(source)) return [{ kind: "gap", what: "a request sent by a script" }];
    return /\bfetch\b/.test(source) ? [{ kind: "request" }] : [];
  }

  function noteDialogAnswer({ accept, promptText }: Record<string, unknown>): void {
    const last = trail.at(-1);
    if (last?.kind === "action" && "click" in last.step && !last.step.dialog && !promptText) {
      last.step.dialog = accept ? "accept" : "dismiss";
    } else {
      trail.push({ kind: "gap", what: "that answer to a dialog" });
    }
  }

  async function snapshotText(signal: AbortSignal): Promise<string> {
    return textOf(await playwright().call("browser_snapshot", {}, signal));
  }

  /** An evaluator cannot read the files that Playwright MCP would point to, so the page follows each action. */
  async function describePage(signal: AbortSignal, refs: boolean): Promise<string> {
    const snapshot = await snapshotText(signal);
    if (MODAL.test(snapshot)) blockedByDialog = true;
    const page = blockedByDialog ? undefined : await playwright().currentPage();
    return page ? reporter.report(page, snapshot, refs) : snapshot.replace(/^[\s\S]*(?=^### Modal state)/m, "");
  }

  /** Notes that the evaluator was shown the page, or gives the warning that it is no evidence. */
  async function noteSeen(): Promise<string[]> {
    const page = await honestPage();
    if (typeof page !== "string") seen.add(new URL(page.url()).pathname);
    return typeof page === "string" && !blockedByDialog ? [`Note: what you see here is no evidence, as ${page}.`] : [];
  }

  async function take(step: PageStep): Promise<string | undefined> {
    const honest = await honestPage();
    const isRefused = isNavigation(step) ? blockedByDialog : typeof honest === "string";
    if (isRefused) throw new Error(`Not ${isExpectation(step) ? "checked" : "done"}, as ${honest}.`);
    const [page, began] = [await openPage(), Date.now()];
    const taker = takerOf(page);
    if (isExpectation(step)) {
      const problem = await taker(step);
      if (problem && (await isOnlyALabel(page, step))) throw new Error(ONLY_A_LABEL);
      return problem;
    }

    if (!("release" in step)) await reporter.beforeAction(page);
    const said: string[] = [];
    const hear = (dialog: Dialog): unknown => said.push(dialog.message());
    page.on("dialog", hear);
    const problem = await taker(step).finally(() => page.off("dialog", hear));
    for (const message of said) {
      const answer = "dialog" in step && step.dialog === "accept" ? "accepted" : "dismissed";
      dialogs.push(`A dialog said "${quote(session, message)}", and was ${answer}.`);
      // Playwright MCP takes it to be open until it has been asked to answer it.
      await playwright().call("browser_handle_dialog", { accept: false }, stop);
    }
    if (problem) return problem;
    if ("goto" in step) await requestsOf(page).settled();
    record({ kind: "action", step, shown: "goto" in step ? await textOn(page) : undefined }, began);
    return undefined;
  }

  async function switchTo(actor: Actor): Promise<string | undefined> {
    if (actor.name === browsers.current.actor) return undefined;
    if (blockedByDialog) throw new Error(`Not done, as ${await honestPage()}.`);
    const left = await playwright().currentPage();
    const address = left && (await leave(left));
    await browsers.switchTo(actor);
    trail.push({ kind: "switch", actor: actor.name });
    if (!address?.startsWith(`${app.url}/`)) return undefined;
    const page = await openPage();
    await reporter.beforeAction(page);
    return arrive(page, address, takerOf(page));
  }

  async function look(signal: AbortSignal, refs = false): Promise<string> {
    const page = await playwright().currentPage();
    if (!page) return "No page is open.";
    await requestsOf(page).settled();
    const described = await describePage(signal, refs);
    const { context, actor } = browsers.current;
    const tabs = context.pages().length > 1 ? [`${context.pages().length} tabs are open; see browser_tabs.`] : [];
    const at = `Page: ${page.url().replace(app.url, "")}${actor === SIGNER ? "" : `, as ${actor}`}`;
    return [...dialogs.splice(0), ...tabs, at, described, ...(await noteSeen())].join("\n");
  }

  async function call(name: string, given: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    if (name === "browser_press_key" && isReloadKey(given.key)) {
      const problem = await take({ reload: true });
      if (problem) throw new Error(`The page did not reload: ${problem}`);
      return { content: [{ type: "text", text: `Reloaded.\n${await look(signal, true)}` }] };
    }
    const input = { ...given };
    if (given.url !== undefined) input.url = addressOf(given.url).href;
    if (given.fields !== undefined) input.fields = withKnownRoles(given.fields);
    const [entries, began] = [await prepare(name, input, signal), Date.now()];
    const result = await playwright().call(name, input, signal);
    if (!result.isError) blockedByDialog = /^### Modal state/m.test(textOf(result));
    else if (MODAL.test(textOf(result))) blockedByDialog = true;
    if (result.isError) return result;

    for (const each of entries) record(each, began);
    if (name === "browser_handle_dialog") noteDialogAnswer(input);
    const more = blockedByDialog || READS.test(name) ? [] : [await describePage(signal, true)];
    more.push(...(await noteSeen()));
    const [entry] = entries;
    const page = entry?.kind === "action" && "goto" in entry.step ? await honestPage() : "";
    if (entry?.kind === "action" && typeof page !== "string") entry.shown = await textOn(page);
    return { content: [...result.content, ...more.map((text) => ({ type: "text" as const, text }))] };
  }

  async function unlessFrozen<Result>(work: Promise<Result>): Promise<Result> {
    const done = await createPatience(stop, app.busyAt).within(FROZEN_MS, Promise.all([work]));
    if (done) return done[0];
    throw new Error("The page has stopped responding. Use browser_close to start again, or report the failure.");
  }

  return {
    list: playwright().list,
    call: (name, input, signal) => unlessFrozen(call(name, input, signal)),
    take: (step) => unlessFrozen(take(step)),
    look: (signal) => unlessFrozen(look(signal)),
    trail,
    seen,
    visited: watch.visited,
    honestPage,
    actor: () => browsers.current.actor,
    switchTo: (actor) => unlessFrozen(switchTo(actor)),
    async reset(options) {
      await browsers.reset(options);
      blockedByDialog = false;
      trail.push({ kind: "reset" });
    },
    close: browsers.close,
  };
}

/** A snapshot shows these like text, so expecting one is a slip and says nothing against the app. */
async function isOnlyALabel(page: Page, step: JourneyStep): Promise<boolean> {
  if (!("see" in step) || Object.keys(step).length > 1) return false;
  const exact = { exact: true };
  const named = page
    .getByLabel(step.see, exact)
    .or(page.getByPlaceholder(step.see, exact))
    .or(page.getByAltText(step.see, exact));
  return named.filter({ visible: true }).first().isVisible();
}
