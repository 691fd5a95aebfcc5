import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { BrowserContext, Route } from "playwright-core";
import { isLoopback } from "../../browser/port.ts";
import { messageOf } from "../../core/errors.ts";
import { RpcError } from "./anvil.ts";
import { isHederaHost, isTestnetHost } from "./hosts.ts";

export type Handler = (method: string, params: unknown[]) => Promise<unknown>;

/** Where the app's processes and pages reach the local relay. Its address outlives each chain behind it. */
export interface Endpoint {
  url: string;
  /** Answers, in place of the public networks, what the context's pages ask of them. */
  connect(context: BrowserContext): Promise<void>;
  close(): void;
}

const MOST_BYTES = 10_000_000;
const HEADERS = {
  "content-type": "application/json",
  "access-control-allow-origin": "*",
  "access-control-allow-headers": "*",
};
/** What a mirror node says of an account that it does not know, which apps are used to. */
const NO_MIRROR = { _status: { messages: [{ message: "Not found: the local EVM has no mirror node" }] } };
const ASKS_A_CHAIN = /"method"\s*:\s*"(eth|net|web3)_/;

export async function openEndpoint(handle: Handler): Promise<Endpoint> {
  const answer = async (url: URL, text: string): Promise<{ status: number; body: string }> => {
    if (!text.includes('"method"')) return { status: 404, body: JSON.stringify(NO_MIRROR) };
    const isOurs = isLoopback(url) || isTestnetHost(url.hostname);
    const refuse: Handler = () => Promise.reject(new RpcError(-32000, `${url.host} is not used with the local EVM`));
    return { status: 200, body: JSON.stringify(await respond(text, isOurs ? handle : refuse)) };
  };

  const server = createServer(async (request, response) => {
    try {
      const url = new URL(`http://${request.headers.host}`);
      const { status, body } = await answer(url, await readBody(request));
      response.writeHead(request.method === "OPTIONS" ? 204 : status, HEADERS).end(body);
    } catch {
      response.destroy();
    }
  });
  await new Promise<void>((resolve, reject) => server.on("error", reject).listen(0, "127.0.0.1", resolve));

  const intercept = async (route: Route): Promise<void> => {
    const request = route.request();
    const [url, text] = [new URL(request.url()), request.postData() ?? ""];
    if (!isHederaHost(url.hostname) && !ASKS_A_CHAIN.test(text)) return route.fallback();
    await route.fulfill({ ...(await answer(url, text)), headers: HEADERS });
  };
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async connect(context) {
      // The page may have closed meanwhile.
      await context.route(
        (url) => !isLoopback(url),
        (route) => intercept(route).catch(() => {}),
      );
      await context.routeWebSocket(
        (url) => isHederaHost(url.hostname),
        (socket) =>
          socket.onMessage(async (text) => socket.send((await answer(new URL(socket.url()), `${text}`)).body)),
      );
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

async function readBody(request: IncomingMessage): Promise<string> {
  if (Number(request.headers["content-length"]) > MOST_BYTES) throw new Error("The request is too large.");
  return (await buffer(request)).toString();
}

/** JSON-RPC 2.0, batches included. */
async function respond(text: string, handle: Handler): Promise<unknown> {
  const one = async (request: { id?: unknown; method?: unknown; params?: unknown } | null): Promise<unknown> => {
    const { id = null, method, params } = request ?? {};
    try {
      return { jsonrpc: "2.0", id, result: await handle(String(method), Array.isArray(params) ? params : []) };
    } catch (error) {
      const { code = -32603, data } = error instanceof RpcError ? error : {};
      return { jsonrpc: "2.0", id, error: { code, message: messageOf(error), data } };
    }
  };
  try {
    const parsed = JSON.parse(text);
    return Array.isArray(parsed) ? Promise.all(parsed.map(one)) : one(parsed);
  } catch {
    return { jsonrpc: "2.0", id: null, error: { code: -32700, message: "The request is not JSON" } };
  }
}
