import { join } from "node:path";
import { readState, writeState } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";

const fileOf = (session: Session): string => join(session.runStateDir, "missing-routes.json");

/** Keeps the paths that answered 404 before the run. A proof that opens one cannot have held then. */
export async function saveMissingRoutes(session: Session, paths: string[]): Promise<void> {
  await writeState(fileOf(session), paths);
}

export async function readMissingRoutes(session: Session): Promise<string[]> {
  return (await readState<string[]>(fileOf(session))) ?? [];
}
