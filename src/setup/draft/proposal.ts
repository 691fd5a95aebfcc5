import { z } from "zod";
import { renderPrompt } from "../../agents/prompts.ts";
import type { Agent } from "../../agents/types.ts";
import { FaultError } from "../../core/errors.ts";
import { jsonInText } from "../../core/json-in-text.ts";
import type { Session } from "../../core/session.ts";
import type { Step } from "../../core/step.ts";
import { bullets, distinctSlug } from "../../core/text.ts";
import { isBlock, parseDocument } from "../../recipe/document.ts";
import { contractFile } from "../../recipe/schema/contract.ts";
import { smokeFile } from "../../recipe/schema/smoke.ts";
import { staticFile } from "../../recipe/schema/static.ts";

const proposalSchema = z.strictObject({
  assertions: contractFile.shape.assertions
    .refine((all) => all.length > 0, "needs at least one assertion")
    .refine((all) => all.every(({ id, statement }) => id && statement?.trim()), "each needs an id and a statement")
    .refine((all) => new Set(all.map(({ id }) => id?.toLowerCase())).size === all.length, "each needs its own id"),
  routes: z.preprocess(
    (routes) => (Array.isArray(routes) && routes.length === 0 ? undefined : routes),
    smokeFile.shape.routes.optional(),
  ),
  static: staticFile.pick({ fileAssertions: true, textAssertions: true, jsonAssertions: true }).optional(),
});

/** An agent's checks for one brief, as it wrote them, so that no default is spelled out in the files. */
export interface Proposal {
  assertions: unknown;
  routes?: unknown;
  static?: Record<string, unknown>;
}

function readProposal(answer: string): Proposal | string[] {
  const found = [...jsonInText(answer)].find((value) => isBlock(value) && "assertions" in value);
  if (!found) return ['there is no valid JSON object with the key "assertions"'];
  const { data, diagnostics } = parseDocument(JSON.stringify(found, null, 2), "answer.json", proposalSchema);
  return diagnostics.length > 0 ? diagnostics.map(({ message }) => message) : (data as Proposal);
}

/** Asks for a brief's checks. An answer that the recipe's schemas reject goes back once, with their reasons. */
export async function propose(session: Session, agent: Agent, step: Step): Promise<Proposal> {
  const { recipe, signal } = session;
  const earlier = recipe.increments.slice(0, recipe.increments.indexOf(step));
  const prompt = await renderPrompt(recipe, "draft", {
    prd: step.brief,
    idPrefix: recipe.schemaVersion === 3 ? "E" : "C",
    hasChain: recipe.chain !== undefined,
    earlierBriefs: earlier.map(({ id }) => id).join(", "),
  });
  const ask = async (text: string, suffix = ""): Promise<string> => {
    const label = `draft-${distinctSlug(step.id, "brief")}${suffix}`;
    const result = await agent.run({ role: "drafter", prompt: text, label, signal });
    signal.throwIfAborted();
    if (result.kind === "done") return result.text;
    if (result.kind === "fault") throw new FaultError(result.fault);
    const { message, details, log } = result;
    throw new FaultError({ cause: message, details, log, remedy: "Run `hedera-harness draft` again." });
  };

  const answer = await ask(prompt);
  const first = readProposal(answer);
  if (!Array.isArray(first)) return first;
  const correction = `## Your earlier answer\n\n${answer}\n\n## Why it was rejected\n\n${bullets(first)}`;
  const second = readProposal(await ask(`${prompt}\n\n${correction}\n\nAnswer again with the whole object.`, "-again"));
  if (!Array.isArray(second)) return second;
  throw new FaultError({
    cause: `The agent's checks for ${step.id} were invalid twice, so nothing was written.`,
    details: bullets(second),
    remedy: "Run `hedera-harness draft` again, or write the checks by hand.",
  });
}
