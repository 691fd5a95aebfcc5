import type { Page } from "playwright-core";
import type { ChainAccess } from "../core/chain-access.ts";
import { SIGNER } from "../recipe/schema/chain.ts";
import { type RunningApp, withPage } from "./app.ts";

/** A page for each person in a journey, in a browser context with their own key, storage and cookies. */
export interface ActorPages {
  /** Whose turn it is, and their page. */
  current: { actor: string; page: Page };
  /** A page is blank the first time, and afterwards as it was left. */
  switchTo(actor: string): Promise<void>;
}

export interface ActorPagesOptions {
  chain?: ChainAccess;
  /** If false, the signer's page has no key. */
  signer?: boolean;
  /** Called on each page before it loads anything. */
  prepare?(page: Page): unknown;
}

/**
 * Lends pages for one journey, which starts as the signer's. The local EVM is put back afterwards, so that every journey
 * finds it as it was deployed. Such journeys must therefore not overlap.
 */
export function withActorPages<Result>(
  app: RunningApp,
  { chain, signer, prepare }: ActorPagesOptions,
  use: (pages: ActorPages) => Promise<Result>,
): Promise<Result> {
  const lend = async (first: Page): Promise<Result> => {
    const opened = new Map([[SIGNER, first]]);
    const open = async (actor: string): Promise<Page> => {
      const page = await (await app.newContext({ actor: await chain?.actor(actor) })).newPage();
      opened.set(actor, page);
      await prepare?.(page);
      return page;
    };
    const pages: ActorPages = {
      current: { actor: SIGNER, page: first },
      async switchTo(actor) {
        pages.current = { actor, page: opened.get(actor) ?? (await open(actor)) };
      },
    };
    await prepare?.(first);
    return use(pages).finally(() => {
      opened.delete(SIGNER);
      return Promise.allSettled([...opened.values()].map((page) => page.context().close()));
    });
  };
  return revertingChain(chain, () => withPage(app, lend, { signer }));
}

/** On the local EVM, undoes the transactions of `work` once it is done. `revert` undoes them sooner. */
export async function revertingChain<Result>(
  chain: ChainAccess | undefined,
  work: (revert?: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const revert = await chain?.snapshot?.();
  // A throw ends the attempt, and the next has a new chain.
  const result = await work(revert);
  await revert?.();
  return result;
}
