import { journeySource, STEP_HELPERS } from "../browser/journey-source.ts";
import { Refusal } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import { loadRecipe } from "../recipe/load.ts";
import type { Recipe } from "../recipe/types.ts";
import { claimsOf } from "./claims.ts";
import { PROOFS_FOLDER, type Proof } from "./format.ts";
import { readProofs } from "./store.ts";

const DEFAULT_URL = "http://localhost:3000";

function testSource(id: string, { assertion, steps, signer }: Proof, recipe?: Recipe): string {
  const title = JSON.stringify(`${id}: ${oneLine(assertion.statement)}`);
  const command = recipe?.chain?.network === "evm" ? "hedera-harness validate" : "hedera-harness validate --chain";
  const body = [
    ...(signer ? [`test.skip(true, "It needs the test signer: run ${command}");`] : []),
    ...journeySource(steps),
  ];
  return [`test(${title}, async ({ page }) => {`, ...body.map((line) => `  ${line}`), "});"].join("\n");
}

/** The workspace's proofs as the text of a `@playwright/test` file that needs no configuration. */
export async function exportProofs(workspace: string): Promise<string> {
  const proofs = await readProofs(workspace);
  // The recipe only gives the address and weeds out outdated proofs, and it may be kept somewhere else.
  const loaded = await loadRecipe({ workspace, missingFiles: "ignore" }).catch(() => undefined);
  const tests = loaded
    ? claimsOf(loaded.recipe, undefined, proofs).claims.flatMap(({ id, proof }) =>
        proof ? testSource(id, proof, loaded.recipe) : [],
      )
    : proofs.map((proof) => testSource(proof.path, proof));
  if (tests.length === 0) {
    throw new Refusal(
      `There are no proofs in ${PROOFS_FOLDER}. \`hedera-harness run\` records them when the evaluator is on.`,
    );
  }
  const url = JSON.stringify(new URL(loaded?.recipe.server?.url ?? DEFAULT_URL).origin);
  return `// @ts-nocheck
// Exported by \`hedera-harness report --playwright\`. Start the app, then run \`npx playwright test\`.
// BASE_URL gives the app's address, and HARNESS_BROWSER_PATH a browser other than Playwright's own.
import { expect, test } from "@playwright/test";

test.use({ baseURL: async ({ baseURL }, use) => use(process.env.BASE_URL ?? baseURL ?? ${url}) });
if (process.env.HARNESS_BROWSER_PATH) test.use({ launchOptions: { executablePath: process.env.HARNESS_BROWSER_PATH } });

${STEP_HELPERS}

${tests.join("\n\n")}
`;
}
