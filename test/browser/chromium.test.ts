import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { browserHealth, launchChromium } from "../../src/browser/chromium.ts";
import { tempDir } from "../rig/project.ts";

function brokenBrowser() {
  const dir = tempDir();
  const program = join(dir, "chromium");
  writeFileSync(program, `#!/bin/sh\nprintf '%s\\n' "$@" > "${dir}/args"\nexit 1\n`, { mode: 0o755 });
  return { program, args: () => readFileSync(join(dir, "args"), "utf8").split("\n") };
}

test("a browser must launch to count, and our flags undo none of Playwright's", async () => {
  const browser = brokenBrowser();
  const health = await browserHealth({ ...process.env, HARNESS_BROWSER_PATH: browser.program });
  expect(health).toMatchObject({ status: "fail", fix: expect.stringContaining("HARNESS_BROWSER_PATH") });

  const lists = browser.args().filter((arg) => arg.startsWith("--disable-features="));
  const [theirs, ours] = lists.map((arg) => arg.split("=")[1].split(","));
  expect(ours).toEqual(expect.arrayContaining(theirs));
});

test("launching leaves the process's signals alone", async () => {
  const listeners = () => ["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => process.listenerCount(signal));
  const before = listeners();
  const browser = await launchChromium(process.env);
  const during = listeners();
  await browser.close();
  expect(during).toEqual(before);
});
