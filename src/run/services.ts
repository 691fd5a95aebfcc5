import type { Agent } from "../agents/types.ts";
import { type AppHost, createAppHost } from "../browser/app.ts";
import { type BrowserHost, createBrowserHost } from "../browser/browser-host.ts";
import type { openChain } from "../chain/open.ts";
import type { Check } from "../core/check.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import { deployCheck } from "../stages/deploy.ts";
import { createEvaluation } from "../stages/evaluate/checks.ts";
import { smokeCheck } from "../stages/smoke.ts";

type Chain = Awaited<ReturnType<typeof openChain>>;

/** The browser, the app's server and the test signer, and the checks that need them. */
export interface Services {
  app: AppHost;
  /** The checks after ASSERT, for the last of these steps. The signer is topped up first. */
  liveChecks(steps: Step[]): Promise<Check[]>;
  close(): Promise<void>;
}

export interface ServiceNeeds {
  evaluator?: Agent;
  chain: boolean;
  smoke: boolean;
}

export async function openServices(
  session: Session,
  needs: ServiceNeeds,
  browser: BrowserHost = createBrowserHost(session),
): Promise<Services> {
  // Launching is the only proof that there is a browser, and it comes before anything that costs money.
  if (session.recipe.server && ((needs.smoke && session.recipe.smoke) || needs.evaluator)) await browser.launch();
  const chain: Chain | undefined = needs.chain
    ? await (await import("../chain/open.ts")).openChain(session)
    : undefined;
  const app = createAppHost(session, browser, chain?.access);
  const evaluation = createEvaluation(session, { app, agent: needs.evaluator, chain: chain?.access });
  return {
    app,
    async liveChecks(steps) {
      await chain?.beginAttempt();
      return [
        chain?.deployCommands.length ? deployCheck(session, chain.deployCommands, chain.deployEnv) : undefined,
        needs.smoke && session.recipe.smoke ? smokeCheck(session, app, chain?.access) : undefined,
        ...(await evaluation.checks(steps.at(-1))),
        chain?.mirrorCheck(steps),
      ].filter((check) => check !== undefined);
    },
    async close() {
      try {
        await Promise.all([app.stopServer(), browser.close()]);
      } finally {
        await chain?.close();
      }
    },
  };
}
