import type { Chain } from "../core/chain-access.ts";
import type { Session } from "../core/session.ts";

/**
 * Lends a local EVM of its own, if the recipe can run on one, for trying another tree than the candidate.
 * That tree may not even build until its contracts are deployed.
 */
export async function withScratchChain<Result>(
  session: Session,
  use: (chain: Chain | undefined) => Promise<Result>,
): Promise<Result> {
  const { recipe } = session;
  if (!recipe.chain || ![recipe.chain.network, recipe.chain.writtenNetwork].includes("evm")) return use(undefined);
  const { openChain } = await import("./open.ts");
  const chain = await openChain({ ...session, recipe: { ...recipe, chain: { ...recipe.chain, network: "evm" } } });
  return use(chain).finally(chain.close);
}
