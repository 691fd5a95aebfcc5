import { resolve } from "node:path";
import { createTwoFilesPatch } from "diff";
import { writeArtifact } from "../../core/files.ts";
import { spelledOut } from "../../core/plain.ts";
import { DEFAULT_RECIPE } from "../../recipe/defaults.ts";
import { displayPath } from "../../recipe/document.ts";
import { planMigration } from "../../recipe/migrate/migrate.ts";
import { print } from "../../report/terminal/printer.ts";

export default async function migrate(spec: string | undefined, options: { dryRun?: boolean }): Promise<number> {
  const path = resolve(spec ?? DEFAULT_RECIPE);
  const name = displayPath(process.cwd(), path);
  const { from, before, after, notes } = await planMigration(path, process.cwd());
  if (after === before) {
    print([{ text: `${name} is already at schema ${from}. Nothing to do.` }]);
    return 0;
  }
  if (options.dryRun) {
    const patch = createTwoFilesPatch(name, name, before, after, undefined, undefined, { context: 2 });
    const lines = patch.slice(patch.indexOf("--- ")).split(/\r?\n/);
    print(lines.map((line) => ({ text: spelledOut(line) })));
  } else {
    await writeArtifact(path, after);
  }
  print(notes.map(({ action, key, reason }) => ({ text: `  ${action.padEnd(7)}  ${key}: ${reason}` })));
  print([{ text: options.dryRun ? `Dry run: ${name} was not changed.` : `Migrated ${name} to schema 2.` }]);
  return 0;
}
