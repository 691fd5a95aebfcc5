import type { Browser, BrowserContext, Page } from "playwright-core";
import type { ChainAccess } from "../core/chain-access.ts";
import { FaultError } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { browserLost, launchChromium } from "./chromium.ts";
import { type BootFailure, type RunningServer, startServer } from "./server.ts";

export interface RunningApp extends Omit<RunningServer, "stop"> {
  /** A fresh profile whose base URL is the app's. It holds the test signer's key unless `signer` is false. */
  newContext(options?: { signer?: boolean }): Promise<BrowserContext>;
}

/** The app's server and the browser, each started when first needed. SMOKE and EVALUATE share both. */
export interface AppHost {
  launchBrowser(): Promise<Browser>;
  open(): Promise<RunningApp | BootFailure>;
  /** The next `open` starts it again. */
  stopServer(): Promise<void>;
  close(): Promise<void>;
}

export function createAppHost(session: Session, chain?: ChainAccess): AppHost {
  let browser: Promise<Browser> | undefined;
  let server: ReturnType<typeof startServer> | undefined;
  const closing = new AbortController();

  /** A browser that died while an agent was at work is replaced. One that dies during a check is a fault. */
  function launchBrowser(): Promise<Browser> {
    const launch = (): Promise<Browser> => launchChromium(session.supervisor.childEnv);
    browser = browser?.then((current) => (current.isConnected() ? current : launch()), launch) ?? launch();
    return browser;
  }

  async function open(): ReturnType<AppHost["open"]> {
    if (!session.recipe.server) {
      const remedy = "Name a smoke file under validators.playwright in the recipe.";
      throw new FaultError({ cause: "The recipe does not say how to start the app.", remedy });
    }
    const signal = AbortSignal.any([session.signal, closing.signal]);
    server ??= startServer(session, session.recipe.server, chain?.serverEnv ?? {}, signal);
    const [running, chromium] = await Promise.all([server, launchBrowser()]);
    if ("result" in running) return running;
    const localStorage = Object.entries(chain?.localStorage ?? {}).map(([name, value]) => ({ name, value }));
    const seeded = { cookies: [], origins: [{ origin: running.url, localStorage }] };
    return {
      ...running,
      newContext: ({ signer = true } = {}) =>
        chromium
          .newContext({
            baseURL: running.url,
            ignoreHTTPSErrors: running.url.startsWith("https:"),
            storageState: signer && localStorage.length > 0 ? seeded : undefined,
          })
          .catch((error) => Promise.reject(chromium.isConnected() ? error : browserLost())),
    };
  }

  async function stopServer(): Promise<void> {
    const stopping = server;
    server = undefined;
    // A start that failed has told its own caller.
    const running = await stopping?.catch(() => undefined);
    if (running && "stop" in running) await running.stop();
  }

  async function close(): Promise<void> {
    closing.abort();
    await Promise.allSettled([stopServer(), browser?.then((current) => current.close())]);
  }

  return { launchBrowser, open, stopServer, close };
}

/** Lends a page in a fresh context. Whatever goes wrong with it once the browser is gone is the browser's fault. */
export async function withPage<Result>(
  app: RunningApp,
  use: (page: Page) => Promise<Result>,
  options?: { signer?: boolean },
): Promise<Result> {
  const context = await app.newContext(options);
  try {
    return await use(await context.newPage());
  } catch (error) {
    throw context.browser()?.isConnected() ? error : browserLost();
  } finally {
    await context.close().catch(() => {});
  }
}
