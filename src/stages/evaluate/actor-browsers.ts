import type { BrowserContext } from "playwright-core";
import type { RunningApp, Wallet } from "../../browser/app.ts";
import { browserLost } from "../../browser/chromium.ts";
import { connectPlaywright, type PlaywrightTools } from "../../browser/mcp-playwright.ts";
import type { BrowserWatch } from "../../browser/mcp-watch.ts";
import { NOTE_TEXTS } from "../../browser/passing-text.ts";
import { requestsOf } from "../../browser/requests.ts";
import type { Actor } from "../../core/chain-access.ts";
import { SIGNER } from "../../recipe/schema/chain.ts";

interface ActorBrowser {
  actor: string;
  context: BrowserContext;
  playwright: PlaywrightTools;
}

/** A browser context for each actor of a conversation, with a Playwright MCP of its own, since one serves one context. */
export interface ActorBrowsers {
  current: ActorBrowser;
  switchTo(actor: Actor): Promise<void>;
  /** Closes every actor's context, and gives the signer a new one. */
  reset(wallet?: Wallet): Promise<void>;
  /** Throws a fault if the browser has died. */
  close(): Promise<void>;
}

export async function openActorBrowsers(app: RunningApp, watch: BrowserWatch): Promise<ActorBrowsers> {
  const opened = new Map<string, ActorBrowser>();

  async function open(wallet?: Wallet): Promise<ActorBrowser> {
    const context = await app.newContext(wallet);
    watch.follow(context);
    context.on("page", requestsOf);
    await context.addInitScript(NOTE_TEXTS);
    const actor = wallet?.actor?.name ?? SIGNER;
    const browser = { actor, context, playwright: await connectPlaywright(async () => context) };
    opened.set(actor, browser);
    return browser;
  }

  async function closeAll(): Promise<void> {
    for (const { playwright, context } of opened.values()) {
      await playwright.close();
      await context.close().catch(() => {});
    }
    opened.clear();
  }

  const browsers: ActorBrowsers = {
    current: await open(),
    async switchTo(actor) {
      browsers.current = opened.get(actor.name) ?? (await open({ actor }));
    },
    async reset(wallet) {
      await closeAll();
      browsers.current = await open(wallet);
    },
    async close() {
      const connected = browsers.current.context.browser()?.isConnected() ?? false;
      await closeAll();
      if (!connected) throw browserLost();
    },
  };
  return browsers;
}
