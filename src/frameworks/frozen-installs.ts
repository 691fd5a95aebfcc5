import { join } from "node:path";
import { readText } from "../core/files.ts";
import type { Environment } from "../core/session.ts";
import type { Project } from "../recipe/types.ts";

const SETTINGS_FILES = [".yarnrc.yml", ".npmrc", "pnpm-workspace.yaml"];
const SETTING = /^\s*(enableImmutableInstalls|frozen-?lockfile)\s*[:=]/im;
const VARIABLE = /^(yarn_enable_immutable_installs|p?npm_config_frozen_lockfile)=(true|1)$/i;

/** In CI, Yarn and pnpm refuse to change their lockfile. These lift that, and a flag on the command outranks them. */
export function unfreezingVariables({ packageManager }: Project, env: Environment): Record<string, string> {
  if (packageManager === "npm" || packageManager === "bun") return {};
  const forPnpm = {
    npm_config_frozen_lockfile: "false",
    pnpm_config_frozen_lockfile: "false",
    // Before version 10 pnpm heeds only CI itself. Without that it would ask before it makes node_modules anew.
    ...(env.CI && { CI: "false" }),
    npm_config_confirm_modules_purge: "false",
    pnpm_config_confirm_modules_purge: "false",
  };
  return packageManager === "pnpm" ? forPnpm : { YARN_ENABLE_IMMUTABLE_INSTALLS: "false" };
}

/** Whether a variable, or a settings file in one of these folders, says whether the lockfile may change. */
export async function hasFreezeSetting(folders: readonly string[], env: Environment): Promise<boolean> {
  if (Object.entries(env).some(([name, value]) => VARIABLE.test(`${name}=${value}`))) return true;
  const files = folders.flatMap((folder) => SETTINGS_FILES.map((name) => join(folder, name)));
  return (await Promise.all(files.map(readText))).some((text) => SETTING.test(text ?? ""));
}
