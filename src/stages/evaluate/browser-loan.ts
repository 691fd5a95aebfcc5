import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { BrowserContext, Page } from "playwright-core";
import type { RunningApp } from "../../browser/app.ts";
import { browserLost } from "../../browser/chromium.ts";
import type { Toolbox } from "../../browser/mcp-host.ts";
import { connectPlaywright, textOf } from "../../browser/mcp-playwright.ts";
import { mayAlterPage } from "../../browser/mcp-scripts.ts";
import { watchBrowser } from "../../browser/mcp-watch.ts";
import { visibleText } from "../../browser/page-text.ts";
import { createPatience } from "../../browser/patience.ts";
import type { Session } from "../../core/session.ts";
import type { TrailEntry } from "../../proofs/trail.ts";
import { transcribe } from "../../proofs/transcribe.ts";
import { KEY_PLACEHOLDER } from "./prompt.ts";

const MOST_INLINE_SNAPSHOT_LENGTH = 12_000;
/** Longer than any limit of Playwright MCP's own. */
const FROZEN_MS = 75_000;
const READS = /^browser_(snapshot|find|take_screenshot|evaluate|console_messages|network_requests?|resize)$/;

/** Playwright MCP's tools on a context of the harness's own, with a record of all that is done through them. */
export interface BrowserLoan extends Toolbox {
  trail: TrailEntry[];
  visited: ReadonlySet<string>;
  /** The app's pages that the evaluator has been shown since a script of its own last changed anything. */
  seen: ReadonlySet<string>;
  /** The current tab if it shows the app's own work, or else why not. */
  honestPage(): Promise<Page | string>;
  /** Closes the context. The next call gets a new one. */
  reset(options?: { signer: boolean }): Promise<void>;
  /** Throws a fault if the browser has died. */
  close(): Promise<void>;
}

export async function lendBrowser({ supervisor, signal: stop }: Session, app: RunningApp): Promise<BrowserLoan> {
  const watch = watchBrowser(app.url);
  const trail: TrailEntry[] = [];
  const seen = new Set<string>();
  let blockedByDialog = false;

  const openContext = async (options?: { signer: boolean }): Promise<BrowserContext> => {
    const opened = await app.newContext(options);
    watch.follow(opened);
    return opened;
  };
  let context = await openContext();
  const playwright = await connectPlaywright(async () => context);

  async function honestPage(): Promise<Page | string> {
    if (blockedByDialog) return "a dialog or file chooser is open. Answer it first";
    const page = await playwright.currentPage();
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
    if (name === "browser_navigate") {
      const { origin, pathname, search, hash } = new URL(String(input.url));
      return origin === app.url ? [{ kind: "action", step: { goto: pathname + search + hash } }] : [];
    }
    if (blockedByDialog) return name === "browser_file_upload" ? [{ kind: "gap", what: "uploading a file" }] : [];
    const page = await playwright.currentPage();
    if (!page) return [];
    if (name === "browser_take_screenshot") {
      const shown = await snapshotText(signal);
      if (supervisor.redact(shown) !== shown)
        throw new Error("This page shows a secret. Use browser_snapshot instead.");
    }
    if (name !== "browser_evaluate") {
      const unnamed: TrailEntry[] = [{ kind: "gap", what: "an element that went away" }];
      const offApp = !page.url().startsWith(`${app.url}/`) && name !== "browser_tabs";
      return offApp ? [] : transcribe(playwright, page, { name, input, signal }).catch(() => unnamed);
    }
    const source = String(input.function);
    if (source.includes(KEY_PLACEHOLDER)) throw new Error("The signer's key is already in localStorage. Carry on.");
    if (await mayAlterPage(page, source)) {
      watch.distrust(context);
      seen.clear();
      // A script that throws may have done its work first.
      trail.push({ kind: "gap", what: "a script that changes the page" });
    }
    return /\bmethod\b/.test(source) ? [{ kind: "gap", what: "a request sent by a script" }] : [];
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
    return textOf(await playwright.call("browser_snapshot", {}, signal));
  }

  /** An evaluator cannot read the files that Playwright MCP would point to, so the page follows each action. */
  async function snapshot(signal: AbortSignal): Promise<string> {
    const text = await snapshotText(signal);
    const tree = supervisor.redact(text.slice(Math.max(0, text.search(/^### Snapshot/m))));
    if (tree.length <= MOST_INLINE_SNAPSHOT_LENGTH) return tree;
    return `${tree.slice(0, MOST_INLINE_SNAPSHOT_LENGTH)}\n\`\`\`\nThe page goes on. Use browser_find or browser_snapshot.`;
  }

  async function call(name: string, given: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const input = given.url === undefined ? given : { ...given, url: addressOf(given.url).href };
    const entries = await prepare(name, input, signal);
    const result = await playwright.call(name, input, signal);
    if (!result.isError) blockedByDialog = /^### Modal state/m.test(textOf(result));
    else if (/^### Modal state|handle the modal state/m.test(textOf(result))) blockedByDialog = true;
    if (result.isError) return result;

    trail.push(...entries);
    if (name === "browser_handle_dialog") noteDialogAnswer(input);
    const page = await honestPage();
    const more = blockedByDialog || READS.test(name) ? [] : [await snapshot(signal)];
    if (typeof page !== "string") {
      seen.add(new URL(page.url()).pathname);
      const [entry] = entries;
      if (entry?.kind === "action" && "goto" in entry.step) {
        entry.shown = await page.evaluate(visibleText, undefined).catch(() => undefined);
      }
    } else if (!blockedByDialog) {
      more.push(`Note: what you see here is no evidence, as ${page}.`);
    }
    return { content: [...result.content, ...more.map((text) => ({ type: "text" as const, text }))] };
  }

  return {
    list: playwright.list,
    async call(name, input, signal) {
      const result = await createPatience(stop, app.busyAt).within(FROZEN_MS, call(name, input, signal));
      if (result) return result;
      throw new Error("The page has stopped responding. Use browser_close to start again, or report the failure.");
    },
    trail,
    seen,
    visited: watch.visited,
    honestPage,
    async reset(options) {
      await context.close();
      context = await openContext(options);
      blockedByDialog = false;
      trail.push({ kind: "reset" });
    },
    async close() {
      const connected = context.browser()?.isConnected() ?? false;
      await playwright.close();
      await context.close().catch(() => {});
      if (!connected) throw browserLost();
    },
  };
}
