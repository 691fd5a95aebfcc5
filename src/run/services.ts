import type { Agent } from "../agents/types.ts";
import { type AppHost, createAppHost } from "../browser/app.ts";
import { type BrowserHost, createBrowserHost } from "../browser/browser-host.ts";
import type { Chain } from "../core/chain-access.ts";
import type { Session } from "../core/session.ts";
import type { SavedProof } from "../proofs/store.ts";
import { createEvaluation, type Evaluation } from "../stages/evaluate/checks.ts";

/** What the checks after ASSERT need: the browser and the app's server, the test signer, and the evaluator. */
export interface Services {
  app: AppHost;
  chain?: Chain;
  evaluation: Evaluation;
  close(): Promise<void>;
}

export async function openServices(
  session: Session,
  needs: { evaluator?: Agent; chain: boolean; proofs: SavedProof[] },
  browser: BrowserHost = createBrowserHost(session),
): Promise<Services> {
  const { server, smoke } = session.recipe;
  // Launching is the only proof that there is a browser, and it comes before anything that costs money.
  if (server && (smoke || needs.evaluator)) await browser.launch();
  const chain = needs.chain ? await (await import("../chain/open.ts")).openChain(session) : undefined;
  const app = createAppHost(session, browser, { chain: chain?.access });
  return {
    app,
    chain,
    evaluation: createEvaluation(session, { app, agent: needs.evaluator, chain: chain?.access, proofs: needs.proofs }),
    async close() {
      try {
        await Promise.all([app.stopServer(), browser.close()]);
      } finally {
        await chain?.close();
      }
    },
  };
}
