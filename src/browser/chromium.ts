import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Browser, LaunchOptions, Page } from "playwright-core";
import { FaultError, faultOf, messageOf } from "../core/errors.ts";
import type { Health } from "../core/health.ts";
import { packageFile } from "../core/package-root.ts";
import type { Environment } from "../core/session.ts";
import { CHROMIUM_FLAGS } from "./chromium-flags.ts";

const OVERRIDE = "HARNESS_BROWSER_PATH";
/** It has no window, and opens a page in half the time. */
const HEADLESS_SHELL = "chromium-headless-shell";
const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_CHROMIUM = "/Applications/Chromium.app/Contents/MacOS/Chromium";
const NOT_INSTALLED = /Executable doesn't exist|is not found at|is not supported on/;

/** Best first: Playwright's own builds match its version, and a channel knows where each system keeps that browser. */
function candidates(env: Environment, headless: boolean): LaunchOptions[] {
  if (env[OVERRIDE]) return [{ executablePath: env[OVERRIDE] }];
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const onPath = [...(headless ? [HEADLESS_SHELL] : []), ...PROGRAMS].flatMap(
    (name) => folders.map((folder) => join(folder, name)).find(existsSync) ?? [],
  );
  const system = [...onPath, ...[MAC_CHROMIUM].filter(existsSync)].map((executablePath) => ({ executablePath }));
  return [{}, { channel: "chromium" }, ...system, { channel: "chrome" }, { channel: "msedge" }];
}

/** Launches the first browser that starts. `env` becomes its whole environment. */
export async function launchChromium(env: Environment, headless = true): Promise<Browser> {
  const { chromium } = await import("playwright-core");
  const failures: string[] = [];
  for (const candidate of candidates(env, headless)) {
    try {
      return await chromium.launch({
        ...candidate,
        env,
        headless,
        args: CHROMIUM_FLAGS,
        timeout: 60_000,
        // The harness has its own work to finish on these signals.
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      });
    } catch (error) {
      if (!NOT_INSTALLED.test(messageOf(error))) failures.push(browserMessage(error));
    }
  }
  throw new FaultError({ ...explainFailure(env, failures.length > 0), details: failures.join("\n\n") || undefined });
}

function explainFailure(env: Environment, found: boolean): { cause: string; remedy: string } {
  if (env[OVERRIDE]) {
    return {
      cause: `The browser that ${OVERRIDE} names (${env[OVERRIDE]}) would not start.`,
      remedy: `Point ${OVERRIDE} at a Chrome or Chromium program, or unset it.`,
    };
  }
  const { version } = createRequire(packageFile("package.json"))("playwright-core/package.json");
  return {
    cause: found ? "Chromium is installed but would not start." : "No Chrome or Chromium browser was found.",
    remedy: `Run \`npx playwright-core@${version} install --with-deps chromium\`, or set ${OVERRIDE} to a browser.`,
  };
}

export async function browserHealth(env: Environment): Promise<Health> {
  try {
    const browser = await launchChromium(env);
    await browser.newPage().finally(() => browser.close());
    return { id: "browser", status: "ok", message: `Chromium ${browser.version()} starts` };
  } catch (error) {
    const { cause, remedy } = faultOf(error);
    return { id: "browser", status: "fail", message: cause, fix: remedy };
  }
}

/** Call it before blaming the app for anything seen through this page. */
export function assertBrowserAlive(page: Page): void {
  if (!page.context().browser()?.isConnected()) throw browserLost();
}

export function browserLost(): FaultError {
  return new FaultError({
    cause: "The browser crashed or was closed while it was checking the app.",
    remedy: "Run again to continue. If it happens again, check that the machine has memory to spare.",
  });
}

/** A Playwright error without the method's name, the colours and most of the call log. */
export function browserMessage(error: unknown): string {
  const message = stripVTControlCharacters(messageOf(error)).replace(/^\w+\.\w+: (Error: )?/, "");
  return message.split("\nCall log:")[0]?.trim().slice(0, 2000) ?? "";
}
