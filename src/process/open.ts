import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Environment } from "../core/session.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer.exe" };

/** Hands a file to the user's browser, which outlives the harness. Rejects if there is no program to hand it to. */
export async function openInBrowser(file: string, env: Environment): Promise<void> {
  const program = env.BROWSER || (OPENERS[process.platform] ?? "xdg-open");
  const child = spawn(program, [file], { env: { ...env }, detached: true, stdio: "ignore" });
  await once(child, "spawn");
  child.unref();
}
