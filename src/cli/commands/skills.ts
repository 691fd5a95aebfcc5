import { resolve } from "node:path";
import { count, oneLine } from "../../core/text.ts";
import { loadRecipe } from "../../recipe/load.ts";
import { print, printJson } from "../../report/terminal/printer.ts";
import { shortSha } from "../../report/wording.ts";
import { resolveSkills } from "../../skills/resolve.ts";
import { skillSettings } from "../../skills/settings.ts";

export default async function skills(
  spec: string | undefined,
  flags: { workspace?: string; json?: boolean },
): Promise<number> {
  const { env } = process;
  const workspace = resolve(flags.workspace ?? ".");
  const { recipe } = await loadRecipe({ path: spec && resolve(spec), workspace, missingFiles: "ignore" });
  const { skills: resolved, warnings } = await resolveSkills(skillSettings(recipe, env), { env });
  const listed = resolved.map(({ name, description, source, sha = null, risk = null }) => ({
    name,
    description,
    source,
    sha,
    risk,
  }));
  if (flags.json) {
    printJson({ skills: listed, warnings });
    return 0;
  }
  for (const { name, description, source, sha, risk } of listed) {
    const origin = sha ? `${source} at ${shortSha(sha)}, risk ${risk ?? "not checked"}` : `${source} (local)`;
    print([{ text: name }, { text: `  ${origin}` }, { text: `  ${oneLine(description, 110)}` }]);
  }
  print([
    ...warnings.map((warning) => ({ text: `warning: ${warning}` })),
    { text: `The recipe resolves to ${count(listed.length, "skill")}.` },
  ]);
  return 0;
}
