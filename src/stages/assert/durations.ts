import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { writeArtifact } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { sha256 } from "../../core/text.ts";
import type { Command } from "../../recipe/types.ts";

const SLOW_MS = 30_000;

/** A build, or a command that took long the last time that it ran to its end in this workspace. */
export function isSlow(session: Session, command: Command): boolean {
  return (
    /(^|[\s:_/-])build(?![\w/])/.test(`${command.name} ${command.command}`) || existsSync(slowMark(session, command))
  );
}

export async function recordDuration(session: Session, command: Command, durationMs: number): Promise<void> {
  if (durationMs > SLOW_MS) await writeArtifact(slowMark(session, command), "");
  else await rm(slowMark(session, command), { force: true });
}

function slowMark({ stateDir }: Session, { command }: Command): string {
  return join(stateDir, "slow-commands", sha256(command).slice(0, 16));
}
