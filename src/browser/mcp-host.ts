import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool as McpTool,
} from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { messageOf } from "../core/errors.ts";
import type { Tools } from "../core/tool.ts";

/** Tools as MCP sees them. An error thrown by `call` reaches the agent as the tool's error. */
export interface Toolbox {
  list: McpTool[];
  call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
}

export interface McpHost {
  url: string;
  close(): Promise<void>;
}

function textResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

export function toolboxOf(tools: Tools): Toolbox {
  return {
    list: Object.entries(tools).map(([name, { description, inputSchema }]) => {
      const { $schema: _dialect, ...schema } = z.toJSONSchema(inputSchema, { io: "input", unrepresentable: "any" });
      return { name, description, inputSchema: { ...schema, type: "object" } as McpTool["inputSchema"] };
    }),
    async call(name, input, signal) {
      const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
      if (!tool) throw new Error(`There is no tool called ${name}.`);
      const parsed = await tool.inputSchema.safeParseAsync(input);
      if (!parsed.success) throw new Error(`Invalid input for ${name}:\n${z.prettifyError(parsed.error)}`);
      const value = await tool.execute(parsed.data, { signal });
      return textResult(typeof value === "string" ? value : JSON.stringify(value ?? null));
    },
  };
}

/** A name that neither lists goes to the second, which may have tools that it does not list. */
export function joinToolboxes(first: Toolbox, second: Toolbox): Toolbox {
  return {
    list: [...first.list, ...second.list],
    call: (name, input, signal) =>
      (first.list.some((tool) => tool.name === name) ? first : second).call(name, input, signal),
  };
}

/** Serves tools over Streamable HTTP on loopback. The random path keeps other processes and web pages out. */
export async function hostToolbox(toolbox: Toolbox, signal: AbortSignal): Promise<McpHost> {
  const path = `/${randomUUID()}/mcp`;
  const http = createServer((request, response) => {
    if (request.url !== path) response.writeHead(404).end();
    else if (request.method !== "POST") response.writeHead(405, { allow: "POST" }).end();
    else answer(toolbox, request, response, signal).catch(() => response.destroy());
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}${path}`,
    async close() {
      http.closeAllConnections();
      await new Promise((resolve) => http.close(resolve));
    },
  };
}

export function hostTools(tools: Tools, signal: AbortSignal): Promise<McpHost> {
  return hostToolbox(toolboxOf(tools), signal);
}

/** The protocol is served without sessions, so an agent that reconnects or is resumed finds the same state. */
async function answer(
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
      .catch((error) => ({ ...textResult(messageOf(error)), isError: true })),
  );
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  response.on("close", () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response);
}
