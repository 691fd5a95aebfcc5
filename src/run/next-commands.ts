import { join } from "node:path";
import { relativePath } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { singleQuoted } from "../core/text.ts";
import type { Ending } from "../engine/ports.ts";
import type { RunRecord } from "../state/run-record.ts";

const quote = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : singleQuoted(word));

export function runCommand({ recipe, workspace }: Session): string {
  const isDefault = recipe.path === join(workspace, ".harness/spec.yaml");
  return `hedera-harness run${isDefault ? "" : ` ${quote(relativePath(workspace, recipe.path))}`}`;
}

/** What to type next, from the workspace. The harness does none of it by itself. */
export function nextCommands(session: Session, ending: Ending, record: RunRecord): string[] {
  const again = runCommand(session);
  const report = "hedera-harness report --open";
  switch (ending.result) {
    case "passed":
      return [
        report,
        `git diff ${record.baseSha.slice(0, 12)}..${record.branch}`,
        `git push -u origin ${record.branch}`,
      ];
    case "paused": {
      const approve = `hedera-harness approve${ending.gate?.options?.length ? " --choose <option>" : ""}`;
      return [approve, 'hedera-harness revise "<what to change>"', "hedera-harness reject", again];
    }
    case "failed":
      return [report, again];
    default:
      return [again];
  }
}
