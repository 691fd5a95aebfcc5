import { resolve } from "node:path";
import { openInBrowser } from "../../process/open.ts";
import { print } from "../../report/terminal/printer.ts";
import { shortSha } from "../../report/wording.ts";
import { openApp } from "../../run/open-app.ts";
import { interruptSignal } from "../interrupt.ts";

export default async function open(
  commit: string | undefined,
  options: { workspace?: string; browser: boolean },
): Promise<number> {
  const signal = interruptSignal();
  await openApp({
    workspace: resolve(options.workspace ?? "."),
    env: process.env,
    signal,
    commit,
    onPreparing(sha, commands) {
      const names = commands.map(({ name }) => name).join(", ");
      print([{ text: `Preparing ${shortSha(sha)} in a check workspace${names && `: ${names}`}` }]);
    },
    async onReady(url) {
      print([{ text: `The app is running at ${url}`, tone: "good" }, { text: "Press Ctrl-C to stop it." }]);
      // With no browser to start, the address above is enough.
      if (options.browser && process.stdout.isTTY) await openInBrowser(url, process.env).catch(() => {});
    },
  }).catch((error: unknown) => {
    // Ctrl-C is the usual way out.
    if (!signal.aborted) throw error;
  });
  return 0;
}
