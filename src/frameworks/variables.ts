import { createHash } from "node:crypto";
import type { Project } from "../recipe/types.ts";

/** What tools need to be told in the workspace at `root`. A variable that the user has set takes precedence. */
export function workspaceVariables({ packageManager }: Project, root: string): Record<string, string> {
  // By default pnpm and Bun hard-link packages to a store, through which an edit here would reach the user's own.
  const method = "clone-or-copy";
  return {
    ...(packageManager === "pnpm" && {
      npm_config_package_import_method: method,
      pnpm_config_package_import_method: method,
    }),
    // On macOS Bun clones them.
    ...(packageManager === "bun" && process.platform !== "darwin" && { BUN_OPTIONS: "--backend=copyfile" }),
    // Next.js makes up this key for each clean build, and drops its compiler cache when it changes. No build made here ships.
    NEXT_SERVER_ACTIONS_ENCRYPTION_KEY: createHash("sha256").update(root).digest("base64"),
  };
}
