import { join } from "node:path";
import { readText, writeArtifact } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import type { Step } from "../../core/step.ts";

export interface ContextFiles {
  prdPath: string;
  contractPath?: string;
  /** Puts the copies back as they were, and names those that the agent had edited. No check ever reads them. */
  restore(saveTo: string): Promise<string[]>;
}

/** Writes the step's brief and assertions where the agent can read them again in a later conversation. */
export async function writeContextFiles({ workspace, recipe }: Session, step: Step): Promise<ContextFiles> {
  const prdPath = ".harness/runtime/context/prd.md";
  const contractName = recipe.schemaVersion === 3 ? "eval.json" : "acceptance-contract.json";
  const contractPath = step.contract && `.harness/runtime/context/${contractName}`;
  const copies = new Map([[prdPath, step.brief]]);
  if (step.contract && contractPath) {
    const assertions = step.contract.assertions.map(({ source }) => source);
    copies.set(contractPath, JSON.stringify({ ...step.contract.notes, assertions }, null, 2));
  }
  for (const [path, text] of copies) await writeArtifact(join(workspace, path), text);

  const restore = async (saveTo: string): Promise<string[]> => {
    const edited: string[] = [];
    for (const [path, text] of copies) {
      const now = await readText(join(workspace, path));
      if (now === text || now === undefined) continue;
      await writeArtifact(join(saveTo, path), now);
      await writeArtifact(join(workspace, path), text);
      edited.push(path);
    }
    return edited;
  };
  return { prdPath, contractPath, restore };
}
