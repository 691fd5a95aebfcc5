import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { type Tools, WithImage } from "../core/tool.ts";
import type { Toolbox } from "./mcp-answer.ts";

export type { Toolbox };

export interface McpHost {
  url: string;
  close(): Promise<void>;
}

function textResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

async function withImage({ text, path }: WithImage): Promise<CallToolResult> {
  const image = path ? [{ type: "image", mimeType: "image/png", data: await readFile(path, "base64") } as const] : [];
  return { content: [...textResult(text).content, ...image] };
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
      if (value instanceof WithImage) return withImage(value);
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
    // The SDK is slow to load, and many turns never call a tool.
    else
      import("./mcp-answer.ts")
        .then(({ answer }) => answer(toolbox, request, response, signal))
        .catch(() => response.destroy());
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
