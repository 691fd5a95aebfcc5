import { stringify } from "lossless-json";
import { z } from "zod";
import type { Tool } from "../core/tool.ts";
import type { Mirror } from "./mirror.ts";

const MOST_CHARACTERS = 20_000;
const inputSchema = z.object({ path: z.string().describe("A path and query, such as /api/v1/topics/0.0.5/messages") });

/** Lets the evaluator read the mirror node's REST API, and nothing else. */
export function mirrorTool(mirror: Mirror, signerAccountId: string): Tool<typeof inputSchema> {
  const api = new URL(`${mirror.network.mirrorApi}/`).href;
  return {
    description:
      `Reads the Hedera mirror node's REST API. The test signer's transactions are at /api/v1/transactions?account.id=${signerAccountId}. ` +
      "Base64 messages and memos also come decoded. A transaction takes a few seconds to appear.",
    inputSchema,
    async execute({ path }) {
      const url = new URL(path.replace(/^\/?(api\/v1\/)?|#.*/g, ""), api).href;
      if (!url.startsWith(api)) throw new Error("Give a path under /api/v1/, not another address.");
      const { status, body } = await mirror.request(url.slice(api.length - 1));
      const json = String(stringify(body, withDecodedText));
      const cut = json.length > MOST_CHARACTERS ? "\n[Cut short. Narrow the query or add limit=5.]" : "";
      return `HTTP ${status}\n${json.slice(0, MOST_CHARACTERS)}${cut}`;
    },
  };
}

function withDecodedText(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || !("consensus_timestamp" in value)) return value;
  const { message, memo_base64: memo } = value as { message?: string; memo_base64?: string };
  const encoded = message ?? memo;
  return encoded
    ? { ...value, [message ? "message_text" : "memo_text"]: Buffer.from(encoded, "base64").toString() }
    : value;
}
