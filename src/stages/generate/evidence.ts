import { copyFile, mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { ifMissing } from "../../core/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** The originals are in the user's checkout, to which nothing must lead the agent. */
export async function copyEvidence<Evidence extends { log?: string; screenshot?: string }>(
  { session }: Workspace,
  evidence: Evidence,
): Promise<Evidence> {
  const folder = join(session.workspace, ".harness/runtime/evidence");
  const copy = async (file: string | undefined): Promise<string | undefined> => {
    if (!file) return undefined;
    const target = join(folder, basename(file));
    await mkdir(folder, { recursive: true });
    // An old run's logs may have been pruned.
    return copyFile(file, target).then(() => target, ifMissing);
  };
  return { ...evidence, log: await copy(evidence.log), screenshot: await copy(evidence.screenshot) };
}

/** With no secret, and with the agent's own paths: an edit to a file in the check workspace would be lost. */
export function inAgentsTerms(text: string, check: Workspace, agent: Workspace): string {
  return agent.session.supervisor.redact(text.replaceAll(check.files.root, () => agent.files.root));
}
