import { resolve } from "node:path";
import { createTwoFilesPatch } from "diff";
import { writeArtifact } from "../../core/files.ts";
import { DEFAULT_RECIPE } from "../../recipe/defaults.ts";
import { displayPath } from "../../recipe/document.ts";
import { planMigration } from "../../recipe/migrate/migrate.ts";
import { spelledOut } from "../../report/plain.ts";

export default async function migrate(spec: string | undefined, options: { dryRun?: boolean }): Promise<number> {
  const path = resolve(spec ?? DEFAULT_RECIPE);
  const name = displayPath(process.cwd(), path);
  const { from, before, after, notes } = await planMigration(path, process.cwd());
  if (after === before) {
    console.log(`${name} is already at schema ${from}. Nothing to do.`);
    return 0;
  }
  if (options.dryRun) {
    const patch = createTwoFilesPatch(name, name, before, after, undefined, undefined, { context: 2 });
    console.log(spelledOut(patch.replace(/^(Index: .*\n)?=+\n/, "").replaceAll("\r\n", "\n")));
  } else {
    await writeArtifact(path, after);
  }
  for (const { action, key, reason } of notes) console.log(`  ${action.padEnd(7)}  ${key}: ${reason}`);
  console.log(options.dryRun ? `Dry run: ${name} was not changed.` : `Migrated ${name} to schema 2.`);
  return 0;
}
