import type { Page } from "playwright-core";

/** A console error, or an exception that nothing caught. */
export interface PageError {
  kind: "console" | "exception";
  text: string;
  /** The stack, or the place that logged it. */
  where?: string;
}

export interface SortedErrors {
  own: PageError[];
  /** Caused by a server that is not the app's. */
  foreign: PageError[];
}

const MOST_ERRORS = 200;
const MOST_CHARS = 20_000;
const ADDRESS = /\b(?:https?|wss?):\/\/[^\s'"()]+/;
/** Chromium's own words for a request that went wrong. The first address in the message is the request's. */
const REQUEST_FAILURE = /^(Failed to load resource|WebSocket connection to|Access to .{1,40} at '|Refused to )/;
/** How the platform and the usual clients (axios, viem, ethers) pass on such a failure. */
const ECHO = /failed to fetch|fetch failed|network ?error|request failed|failed to detect network|websocket/i;

/** Starts collecting. The function that it returns sorts what has been collected by whose doing it is. */
export function watchErrors(page: Page, owns: (address: string) => Promise<boolean>): () => Promise<SortedErrors> {
  const errors = new Map<string, PageError>();
  const add = (kind: PageError["kind"], text: string, where?: string): void => {
    const error = { kind, text: text.slice(0, MOST_CHARS), where: where?.slice(0, MOST_CHARS) };
    if (kind === "exception" ? errors.size < MOST_ERRORS * 2 : errors.size < MOST_ERRORS) {
      errors.set(kind + error.text, error);
    }
  };
  page.on("pageerror", (error) => add("exception", `${error.name || "Uncaught"}: ${error.message}`, error.stack));
  page.on("console", (message) => {
    if (message.type() !== "error") return;
    const { url, lineNumber } = message.location();
    // The browser asks for this by itself.
    if (url.endsWith("/favicon.ico")) return;
    if (message.text().startsWith("Failed to load resource")) add("console", `${message.text()} ${url}`);
    else add("console", message.text(), url ? `at ${url}:${lineNumber + 1}` : undefined);
  });

  return async () => {
    const verdicts = new Map<string, Promise<boolean>>();
    const isOurs = (address: string): Promise<boolean> => {
      const origin = URL.canParse(address) ? new URL(address).origin : undefined;
      if (origin && !verdicts.has(origin)) verdicts.set(origin, owns(origin));
      return verdicts.get(origin ?? "") ?? Promise.resolve(true);
    };
    const judged = await Promise.all(
      [...errors.values()].map(async (error) => {
        const request = REQUEST_FAILURE.test(error.text) ? ADDRESS.exec(error.text)?.[0] : undefined;
        const sources = request ? [request] : scriptsIn(error.where ?? "");
        const ours = sources.length === 0 || (await Promise.all(sources.map(isOurs))).includes(true);
        return { error, ours, failedRequest: request !== undefined };
      }),
    );
    const failed = judged.filter(({ failedRequest }) => failedRequest);
    const onlyOthersFailed = failed.length > 0 && failed.every(({ ours }) => !ours);
    const own = judged
      .filter(({ error, ours }) => ours && !(onlyOthersFailed && ECHO.test(error.text)))
      .map(({ error }) => error);
    return { own, foreign: [...errors.values()].filter((error) => !own.includes(error)) };
  };
}

/** Chromium logs the status of the page at `address` too, which is judged as a status. */
export function isOwnStatus({ text }: PageError, address: string): boolean {
  return text.startsWith("Failed to load resource") && text.endsWith(` ${address}`);
}

/** The script of each stack frame. One with no address, as bundlers and `eval` make them, is given as "". */
function scriptsIn(stack: string): string[] {
  const frames = stack.split("\n").filter((line) => /^\s*at /.test(line) && !line.endsWith("(<anonymous>)"));
  return frames.map((frame) => ADDRESS.exec(frame)?.[0].replace(/(:\d+){1,2}$/, "") ?? "");
}
