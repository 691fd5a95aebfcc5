import { readFile } from "node:fs/promises";
import Mustache from "mustache";
import { isMap, parseDocument } from "yaml";
import { packageFile } from "../../core/package-root.ts";
import { slugify } from "../../core/text.ts";
import {
  DEFAULT_RECIPE,
  DEFAULT_SECRET_PATTERNS,
  DEFAULTS,
  envFiles,
  otherManagersCommands,
} from "../../recipe/defaults.ts";
import type { Server } from "../../recipe/types.ts";
import { createNamer } from "../../recipe/unique-names.ts";
import type { Survey } from "./survey.ts";

export const SMOKE_FILE = ".harness/validators/playwright-smoke.yaml";

/** The skeleton mirrors `.harness/`. */
export function skeleton(path: string): Promise<string> {
  return readFile(packageFile(path.replace(".harness", "skeletons/project-harness")), "utf8");
}

const flow = (items: string[]): string => `[${items.map((item) => JSON.stringify(item)).join(", ")}]`;

async function recipeText(survey: Survey, commandsPath: string, skills: string[]): Promise<string> {
  const { project, contracts } = survey;
  const defaults = {
    envFiles: flow(envFiles(project)),
    secretName: DEFAULT_SECRET_PATTERNS[0]?.name,
    secretPattern: DEFAULT_SECRET_PATTERNS[0]?.pattern,
    packageManager: project.packageManager,
    workspaces: flow(project.workspaces),
    forbiddenCommands: flow(otherManagersCommands(project)),
    deploys: contracts.deploy !== undefined,
  };
  const recipe = parseDocument(Mustache.render(await skeleton(DEFAULT_RECIPE), defaults, {}, { escape: String }));
  if (survey.agent) recipe.set("agent", survey.agent);
  recipe.setIn(["baseline", "commands"], recipe.createNode(survey.commands));
  recipe.setIn(["validators", "commands"], commandsPath);
  const validators = recipe.get("validators");
  // With no page found, the server script may not be a web server at all, so SMOKE is the user's to turn on.
  if (isMap(validators) && !(survey.server && survey.routes.length > 0)) {
    validators.delete("playwright");
    validators.comment = ` playwright: ${SMOKE_FILE}`;
  }
  if (contracts.deploy) {
    const { command, keyVariables } = contracts.deploy;
    if (keyVariables.length > 0)
      recipe.setIn(["chainValidation", "expose"], recipe.createNode({ envVars: keyVariables }));
    const deploy = { after: contracts.compile.at(-1)?.name, commands: [{ name: "contracts", command }] };
    recipe.setIn(["chainValidation", "deploy"], recipe.createNode(deploy));
  } else recipe.delete("chainValidation");
  if (skills.length > 0) recipe.set("skills", recipe.createNode(skills));
  else recipe.delete("skills");
  return recipe.toString({ lineWidth: 0 });
}

/** A slug has nothing left of a path in another script. */
const nameOf = (path: string): string => (/\P{ASCII}/u.test(path) ? path : slugify(path, "home"));

async function smokeText({ command, url }: Server, paths: string[]): Promise<string> {
  const smoke = parseDocument(await skeleton(SMOKE_FILE));
  smoke.setIn(["server", "command"], command);
  smoke.setIn(["server", "url"], url);
  const routes = paths.map((path) => ({ name: nameOf(path), path })).map(createNamer());
  if (routes.length > 0) smoke.set("routes", smoke.createNode(routes));
  return smoke.toString({ lineWidth: 0 });
}

/** A new recipe and its check files, by project-relative path. */
export async function starterFiles(survey: Survey, skills: string[]): Promise<Record<string, string>> {
  const commandsPath = DEFAULTS.commands.replace("yarn", survey.project.packageManager);
  const commands = { $schema: "../cache/schemas/commands.json", commands: survey.commands };
  return {
    [DEFAULT_RECIPE]: await recipeText(survey, commandsPath, skills),
    [DEFAULTS.prd]: await skeleton(DEFAULTS.prd),
    [DEFAULTS.static]: await skeleton(DEFAULTS.static),
    [commandsPath]: `${JSON.stringify(commands, null, 2)}\n`,
    ...(survey.server && { [SMOKE_FILE]: await smokeText(survey.server, survey.routes) }),
  };
}
