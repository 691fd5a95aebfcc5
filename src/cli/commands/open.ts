import { resolve } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { openInBrowser } from "../../process/open.ts";
import { print } from "../../report/terminal/printer.ts";
import { shortSha } from "../../report/wording.ts";
import { openApp } from "../../run/open-app.ts";
import { interruptSignal } from "../interrupt.ts";

const ONLY_OUR_WINDOW =
  "Its contracts are on a local EVM, which only the window that this command opens can reach. Any other browser talks to testnet, so send no HBAR from one.";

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
    async onReady(url, showWithWallet) {
      print([
        { text: `The app is running at ${url}`, tone: "good" },
        ...(showWithWallet ? [{ text: ONLY_OUR_WINDOW, tone: "warn" } as const] : []),
        { text: "Press Ctrl-C to stop it." },
      ]);
      if (!options.browser || !process.stdout.isTTY) return;
      // With no browser to start, the address above is enough.
      if (!showWithWallet) return openInBrowser(url, process.env).catch(() => {});
      await showWithWallet().catch((error: unknown) => print([{ text: `No window opened: ${messageOf(error)}` }]));
    },
  }).catch((error: unknown) => {
    // Ctrl-C is the usual way out.
    if (!signal.aborted) throw error;
  });
  return 0;
}
