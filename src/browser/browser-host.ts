import type { Browser } from "playwright-core";
import type { Session } from "../core/session.ts";
import { launchChromium } from "./chromium.ts";

/** The one browser of an invocation, started when first needed. */
export interface BrowserHost {
  /** A browser that died while an agent was at work is replaced. One that dies during a check is a fault. */
  launch(): Promise<Browser>;
  close(): Promise<void>;
}

export function createBrowserHost({ supervisor }: Pick<Session, "supervisor">, headless = true): BrowserHost {
  let browser: Promise<Browser> | undefined;
  const start = (): Promise<Browser> => launchChromium(supervisor.childEnv, headless);
  return {
    launch() {
      browser = browser?.then((current) => (current.isConnected() ? current : start()), start) ?? start();
      return browser;
    },
    close: async () => void (await Promise.allSettled([browser?.then((current) => current.close())])),
  };
}
