import { stringify } from "yaml";
import { renderPrompt } from "../../agents/prompts.ts";
import { bullets } from "../../core/text.ts";
import { type Need, needOf } from "./behaviour.ts";
import type { Assignment, Grading } from "./types.ts";
import { SAMPLE_VERDICT } from "./verdict.ts";

const MOST_CHANGED_FILES = 100;

/** What an overridden prompt gets for the private key. */
export const KEY_PLACEHOLDER = "ALREADY_IN_LOCAL_STORAGE_DO_NOT_SET";

const WALLET_RULE = [
  "- An assertion with neither `walletRequired` nor `executableWithTestSigner` must hold without any transaction.",
  "- `walletRequired`: judge only that the controls are there and that the app behaves well with no wallet connected.",
];
const WITHOUT_SIGNER =
  "- `executableWithTestSigner`: there is no signer in this run, so judge it like `walletRequired`. Being unable to send the transaction is not a failure.";
const WITH_SIGNER =
  "- `executableWithTestSigner`: carry out the transaction through the app, then confirm it with a `mirror` step. A success message proves nothing: the harness refuses the pass unless a transaction by the signer or another actor reached the ledger.";

const NEEDS: Record<Need, string> = {
  action: "A pass needs an action, and then its outcome.",
  reload: "A pass needs an action, a reload, and then what has lasted.",
};

const yaml = (value: object): string => stringify(value, { lineWidth: 0 }).trimEnd();
export async function evaluatorPrompt(
  { session, candidate, chain, app, notes }: Grading,
  { assertions, unfinished, hasCompany, revertChain }: Assignment,
): Promise<string> {
  const written = assertions.map(({ id, statement, source }) => ({ ...source, id, statement }));
  const blocks = assertions.map((assertion) => {
    const { id, ...rest } = { ...assertion.source, id: assertion.id, statement: assertion.statement };
    const need = app && needOf(assertion);
    return [`### ${id}`, yaml(rest), ...(need ? [NEEDS[need]] : [])].join("\n\n");
  });
  const changes = candidate.diff?.changes.slice(0, MOST_CHANGED_FILES) ?? [];
  const prompt = await renderPrompt(session.recipe, "validator", {
    serverUrl: app?.url,
    contract: JSON.stringify({ ...notes, assertions: written }, null, 2),
    assertions: blocks.join("\n\n"),
    contractNotes: Object.keys(notes).length > 0 ? yaml(notes) : undefined,
    changedFiles: bullets(changes.map(({ path, status }) => `${JSON.stringify(path)} (${status})`)),
    hasCompany,
    outputSchema: SAMPLE_VERDICT,
    walletRule: [...WALLET_RULE, chain ? WITH_SIGNER : WITHOUT_SIGNER].join("\n"),
    hasSigner: chain !== undefined,
    signerAccountId: chain?.signer.accountId,
    signerEvmAddress: chain?.signer.evmAddress,
    signerNetwork: chain?.network,
    isLocalEvm: chain?.network === "evm",
    freshResetsChain: revertChain !== undefined,
    signerPrivateKey: chain && KEY_PLACEHOLDER,
    browserKey: chain && Object.keys(chain.signer.localStorage)[0],
  });
  if (!unfinished) return prompt;
  // Outside the template, so that an overridden prompt gets it too.
  const reminder = "Check each of these through the `playwright` server's tools, and call `report_assertion` for it.";
  return `${prompt}\n\n## This is the second and last request\n\n${bullets(unfinished)}\n\n${reminder}`;
}
