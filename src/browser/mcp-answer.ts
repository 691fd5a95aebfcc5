import type { IncomingMessage, ServerResponse } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool as McpTool,
} from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../core/errors.ts";

/** Tools as MCP sees them. An error thrown by `call` reaches the agent as the tool's error. */
export interface Toolbox {
  list: McpTool[];
  call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
}

/** The protocol is served without sessions, so an agent that reconnects or is resumed finds the same state. */
export async function answer(
  toolbox: Toolbox,
  request: IncomingMessage,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const server = new Server({ name: "hedera-harness", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolbox.list }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) =>
    toolbox
      .call(params.name, params.arguments ?? {}, AbortSignal.any([signal, extra.signal]))
      .catch((error) => ({ content: [{ type: "text" as const, text: messageOf(error) }], isError: true })),
  );
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response);
}
