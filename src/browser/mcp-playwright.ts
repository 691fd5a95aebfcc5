import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { BrowserContext, Page } from "playwright-core";
import { z } from "zod";
import { writeArtifact } from "../core/files.ts";
import { type Toolbox, toolboxOf } from "./mcp-host.ts";
import { FILL_FORM, LENT_TOOLS, shortList } from "./mcp-list.ts";

/** These read or write the machine's files, or open a context that the harness does not watch. */
const WITHHELD_INPUTS = ["filename", "paths", "isolatedContext", "_meta"];
const CALL_TIMEOUT_MS = 120_000;

const uploadInput = z.object({
  files: z
    .array(z.object({ name: z.string(), content: z.string(), encoding: z.enum(["utf8", "base64"]).default("utf8") }))
    .default([]),
});

export interface PlaywrightTools extends Toolbox {
  /** The tab that the tools act on. */
  currentPage(): Promise<Page | undefined>;
  close(): Promise<void>;
}

export function textOf(result: CallToolResult): string {
  return result.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

function withoutFileAccess<Value>(inputs: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(inputs).filter(([name]) => !WITHHELD_INPUTS.includes(name)));
}

/** Runs Playwright MCP in this process. It asks for `context` at its first call, and again once that has closed. */
export async function connectPlaywright(context: () => Promise<BrowserContext>): Promise<PlaywrightTools> {
  const { createConnection } = await import("@playwright/mcp");
  // Its console logs and downloads are not redacted, so they stay out of the run's folder.
  const outputDir = await mkdtemp(join(tmpdir(), "hedera-harness-mcp-"));
  const server = await createConnection(
    { outputDir, snapshot: { mode: "none" }, codegen: "none", webmcp: false, timeouts: { settle: 250 } },
    context,
  );
  const [serverSide, clientSide] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "hedera-harness", version: "1" });
  await server.connect(serverSide);
  await client.connect(clientSide);

  const forward = (name: string, input: Record<string, unknown>, signal?: AbortSignal) =>
    client.callTool({ name, arguments: input }, undefined, {
      signal,
      timeout: CALL_TIMEOUT_MS,
    }) as Promise<CallToolResult>;

  const ours = toolboxOf({
    browser_file_upload: {
      description: "Answer an open file chooser with files that you make up here. Give none to cancel it.",
      inputSchema: uploadInput,
      async execute({ files }: z.output<typeof uploadInput>, { signal }) {
        const paths = await Promise.all(
          files.map(({ name, content, encoding }) =>
            writeArtifact(join(outputDir, "uploads", basename(name)), Buffer.from(content, encoding)),
          ),
        );
        const result = await forward("browser_file_upload", paths.length > 0 ? { paths } : {}, signal);
        if (result.isError) throw new Error(textOf(result));
        return textOf(result);
      },
    },
  });
  return {
    list: [...shortList((await client.listTools()).tools), FILL_FORM, ...ours.list],
    call: (name, input, signal) =>
      LENT_TOOLS.has(name) ? forward(name, withoutFileAccess(input), signal) : ours.call(name, input, signal),
    async currentPage() {
      const pages = (await context()).pages();
      if (pages.length < 2) return pages[0];
      const tabs = textOf(await forward("browser_tabs", { action: "list" }));
      return pages[Number(/^- (\d+): \(current\)/m.exec(tabs)?.[1] ?? 0)];
    },
    async close() {
      await client.close();
      await rm(outputDir, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
