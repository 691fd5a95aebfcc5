import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { needsChain } from "../browser/actors.ts";
import { type Diagnostic, Refusal } from "../core/errors.ts";
import { ifMissing } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { readDocument } from "../recipe/document.ts";
import { fingerprint, PROOFS_FOLDER, type Proof, printProof, proofFile, proofPath } from "./format.ts";

/**
 * A proof is in the tree when the next increment's format check runs, and the agent may not touch it.
 * Biome's comment must come first in the file, and Prettier's last before the content.
 */
const unformatted = (yaml: string): string =>
  yaml.replace(/^(#.*\n)*/, "# biome-ignore-all format: recorded\n$&# prettier-ignore\n");

export interface SavedProof extends Proof {
  /** Relative to the workspace. */
  path: string;
}

/** The workspace's proofs, in the order of their names with `c2` before `c10`. A broken one is refused. */
export async function readProofs(workspace: string): Promise<SavedProof[]> {
  const names = (await readdir(join(workspace, PROOFS_FOLDER)).catch(ifMissing)) ?? [];
  const proofs: SavedProof[] = [];
  const errors: Diagnostic[] = [];
  for (const name of names
    .filter((name) => /^[^.].*\.ya?ml$/.test(name))
    .sort(new Intl.Collator("en", { numeric: true }).compare)) {
    const path = `${PROOFS_FOLDER}/${name}`;
    const document = await readDocument(join(workspace, path), proofFile, workspace);
    // A key that was dropped could be the one that makes a step strict, so warnings count too.
    errors.push(...(document?.diagnostics ?? []).map((each) => ({ ...each, severity: "error" as const })));
    if (document?.value)
      proofs.push({ ...document.value, signer: document.value.signer || needsChain(document.value.steps), path });
  }
  if (errors.length === 0) return proofs;
  throw new Refusal("A proof cannot be read. Correct it, or delete it so that the next run records it again.", errors);
}

/** The proofs as they will be once this invocation's records are committed. */
export class ProofStore {
  private readonly proofs: Map<string, SavedProof>;

  constructor(
    private readonly session: Session,
    saved: readonly SavedProof[],
  ) {
    this.proofs = new Map(saved.map((proof) => [fingerprint(proof.assertion), proof]));
  }

  all(): SavedProof[] {
    return [...this.proofs.values()];
  }

  save(proof: Proof): void {
    const key = fingerprint(proof.assertion);
    const path = this.proofs.get(key)?.path ?? proofPath(proof.assertion);
    this.proofs.set(key, { ...proof, path });
    this.session.record(path, unformatted(printProof(proof)));
  }

  retire(proof: SavedProof): void {
    this.proofs.delete(fingerprint(proof.assertion));
    this.session.record(proof.path, null);
  }
}
