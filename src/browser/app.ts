import type { BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import type { Actor, ChainAccess } from "../core/chain-access.ts";
import { FaultError } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import type { BrowserHost } from "./browser-host.ts";
import { browserLost } from "./chromium.ts";
import { isLoopback, portOf } from "./port.ts";
import { type BootFailure, type RunningServer, startServer } from "./server.ts";

/** Whose key a profile holds: `actor`'s, or else the test signer's unless `signer` is false. */
export interface Wallet {
  actor?: Actor;
  signer?: boolean;
}

export interface RunningApp extends Omit<RunningServer, "stop"> {
  /** The one that its server and pages use. */
  chain?: ChainAccess;
  /** A fresh profile whose base URL is the app's. */
  newContext(wallet?: Wallet): Promise<BrowserContext>;
}

/** The app's server, started when first needed. SMOKE and EVALUATE share it. */
export interface AppHost {
  open(): Promise<RunningApp | BootFailure>;
  /** The server alone, with no browser. */
  serve(): Promise<RunningServer | BootFailure>;
  /** The next `open` starts it again. */
  stopServer(): Promise<void>;
}

/** `onSparePort` leaves the app's usual port to the agent, which may be running a server of its own. */
export function createAppHost(
  session: Session,
  browser: BrowserHost,
  { chain, onSparePort = false }: { chain?: ChainAccess; onSparePort?: boolean } = {},
): AppHost {
  let stopping = new AbortController();
  let server: ReturnType<typeof startServer> | undefined;

  const isService = (url: URL): boolean =>
    isLoopback(url) && !!session.helpers?.services.some(({ port }) => port === portOf(url));

  async function serve(): ReturnType<AppHost["serve"]> {
    if (!session.recipe.server) {
      const remedy = "Name a smoke file under validators.playwright in the recipe.";
      throw new FaultError({ cause: "The recipe does not say how to start the app.", remedy });
    }
    const signal = AbortSignal.any([session.signal, stopping.signal]);
    const { server: app } = session.recipe;
    const start = async (): ReturnType<typeof startServer> =>
      (await session.helpers?.start(session, chain?.commandEnv)) ??
      startServer(session, app, { env: chain?.serverEnv() ?? {}, onSparePort, signal });
    server ??= start();
    return server;
  }

  async function open(): ReturnType<AppHost["open"]> {
    const [running, chromium] = await Promise.all([serve(), browser.launch()]);
    if ("result" in running) return running;
    const seeded = (actor: Actor): BrowserContextOptions["storageState"] => {
      const localStorage = Object.entries(actor.localStorage).map(([name, value]) => ({ name, value }));
      return { cookies: [], origins: [{ origin: running.url, localStorage }] };
    };
    return {
      ...running,
      chain,
      owns: async (address) => isService(new URL(address)) || running.owns(address),
      newContext: ({ signer = true, actor = signer ? chain?.signer : undefined } = {}) =>
        chromium
          .newContext({
            baseURL: running.url,
            ignoreHTTPSErrors: running.url.startsWith("https:"),
            storageState: actor && seeded(actor),
          })
          .then(async (context) => {
            await chain?.connect(context);
            return context;
          })
          .catch((error) => Promise.reject(chromium.isConnected() ? error : browserLost())),
    };
  }

  async function stopServer(): Promise<void> {
    const started = server;
    server = undefined;
    // Without this, a server that is still booting would be waited for.
    stopping.abort();
    stopping = new AbortController();
    // A start that failed has told its own caller.
    const running = await started?.catch(() => undefined);
    if (running && "stop" in running) await running.stop();
  }

  return { open, serve, stopServer };
}

/** Lends a page in a fresh context. Whatever goes wrong with it once the browser is gone is the browser's fault. */
export async function withPage<Result>(
  app: RunningApp,
  use: (page: Page) => Promise<Result>,
  wallet?: Wallet,
): Promise<Result> {
  const context = await app.newContext(wallet);
  try {
    return await use(await context.newPage());
  } catch (error) {
    throw context.browser()?.isConnected() ? error : browserLost();
  } finally {
    await context.close().catch(() => {});
  }
}
