import type { PromptResponse, SessionNotification, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { singleQuoted } from "../../core/text.ts";
import { sumOf, type Transcript } from "../transcript.ts";
import { addUsage } from "../usage.ts";
import type { Quirks } from "./driver.ts";

/** A tool call, as far as its updates have described it. */
export interface Call {
  kind: string;
  /** The tool's name, as a hook knows it. */
  tool: string;
  /** It is a tool of one of the harness's own servers. */
  isOurs: boolean;
  command?: string;
  workdir?: string;
  paths: string[];
}

interface Tokens {
  inputTokens?: number;
  outputTokens?: number;
}

const TOOLS: Record<string, string> = {
  execute: "Shell",
  edit: "Edit",
  move: "Edit",
  delete: "Delete",
  read: "Read",
  search: "Grep",
  think: "TodoWrite",
  fetch: "WebFetch",
  switch_mode: "ExitPlanMode",
};

const firstText = (...values: unknown[]): string | undefined => values.find((value) => typeof value === "string");

const commandIn = (value: unknown): string | undefined =>
  Array.isArray(value) ? value.map((word) => singleQuoted(String(word))).join(" ") : firstText(value);

/** Turns what an agent reports over the protocol into its transcript. */
export class Updates {
  /** False while a loaded conversation is being sent back. */
  isLive = false;
  private readonly calls = new Map<string, { names: string[]; latest: ToolCallUpdate }>();
  private message = "";
  /** What it last said, if that was the report of an error. */
  error: string | undefined;

  constructor(
    private readonly transcript: Transcript,
    private readonly quirks: Quirks,
    private readonly servers: string[],
  ) {}

  /** An update of a shape that no agent is known to send is passed over. */
  read(params: unknown): void {
    try {
      if (this.isLive) this.readUpdate(params as SessionNotification);
    } catch {}
  }

  /** Adds an update to what is known of its call. */
  noteCall(update: ToolCallUpdate): Call {
    const { toolCallId: id, status } = update;
    const { names = [], latest: earlier } = this.calls.get(id) ?? {};
    const given = Object.entries(update).filter(
      ([, value]) => value !== null && !(Array.isArray(value) && !value.length),
    );
    const latest: ToolCallUpdate = { ...earlier, ...Object.fromEntries(given), toolCallId: id };
    // OpenCode's question about a path outside the project is of the kind `other`, and leaves out the call's folder.
    if (latest.kind === "other") latest.kind = earlier?.kind;
    if (earlier?.rawInput) latest.rawInput = { ...earlier.rawInput, ...Object(update.rawInput) };
    // A later title may say less.
    const named = [...new Set([...names, update.name, update._meta?.toolName, update.title].filter(firstText))];
    this.calls.set(id, { names: named as string[], latest });

    const call = this.describe(latest, named as string[]);
    const subject = call.command ?? call.paths.join(" ");
    this.endMessage();
    if (subject || status !== "pending") {
      this.transcript.calledTool(id, call.tool.replace(/^mcp__.+?__/, ""), subject || latest.rawInput);
    }
    if (status === "completed" || status === "failed") {
      this.transcript.openTools.delete(id);
      this.calls.delete(id);
    }
    return call;
  }

  endPrompt(answer: PromptResponse): void {
    this.endMessage();
    const { usage } = answer as { usage?: Tokens };
    if (!this.quirks.tokensOf) this.addTokens(usage);
    else if (usage && this.quirks.tokensOf === "the conversation")
      Object.assign(this.transcript.total, tokensOf(usage));
  }

  private readUpdate({ update }: SessionNotification): void {
    if (update.sessionUpdate === "agent_message_chunk") {
      const text = update.content.type === "text" ? update.content.text : "";
      const { errorPrefix } = this.quirks;
      this.error = errorPrefix && text.startsWith(errorPrefix) ? text : undefined;
      if (!this.error) this.message += text;
      // Qwen Code reports each request's tokens here, and none at the end.
      this.addTokens(update._meta?.usage as Tokens | undefined);
    } else if (update.sessionUpdate === "tool_call") {
      this.error = undefined;
      this.noteCall(update);
    } else if (update.sessionUpdate === "tool_call_update" && this.calls.has(update.toolCallId)) {
      this.noteCall(update);
    } else if (update.sessionUpdate === "usage_update" && update.cost?.currency === "USD") {
      this.transcript.total.costUsd = sumOf(update.cost.amount);
    }
  }

  private describe({ kind: given, title, rawInput, locations, content }: ToolCallUpdate, names: string[]): Call {
    const kind = given ?? "other";
    const input: Record<string, unknown> = Object(rawInput);
    const diffs = (content ?? []).flatMap((each) => (each.type === "diff" ? each.path : []));
    const paths = [
      ...(locations ?? []).map(({ path }) => path),
      ...diffs,
      input.filepath,
      input.filePath,
      input.file_path,
    ];
    // A command or a file can be called anything, so only the rest go by name.
    const acts = ["execute", "edit", "move", "delete"].includes(kind);
    const ours = acts ? undefined : this.ourTool(names);
    return {
      kind,
      tool: ours ?? TOOLS[kind] ?? names[0] ?? "tool",
      isOurs: ours !== undefined,
      // Gemini CLI has the command only in the title.
      command:
        kind === "execute"
          ? (commandIn(input.command ?? input.cmd) ?? (rawInput ? undefined : firstText(title)))
          : undefined,
      workdir: firstText(input.workdir, input.directory, input.cwd),
      paths: kind === "execute" ? [] : ([...new Set(paths.filter(firstText))] as string[]),
    };
  }

  /** Agents write `harness_check`, `harness-check`, `mcp__harness__check` or `check (harness MCP Server)`. */
  private ourTool(names: string[]): string | undefined {
    for (const server of this.servers) {
      const pattern = new RegExp(`^(?:mcp_+)?${server}[-_/.]+(\\w+)$|^(\\w+) \\(${server} MCP`);
      const [, joined, bracketed] = names.map((name) => pattern.exec(name)).find(Boolean) ?? [];
      if (joined ?? bracketed) return `mcp__${server}__${joined ?? bracketed}`;
    }
    return undefined;
  }

  private endMessage(): void {
    if (this.message) this.transcript.said(this.message);
    this.message = "";
  }

  private addTokens(usage: Tokens | undefined): void {
    if (usage) this.transcript.usage = addUsage(this.transcript.usage, tokensOf(usage));
  }
}

function tokensOf({ inputTokens, outputTokens }: Tokens): Tokens {
  return { inputTokens: sumOf(inputTokens), outputTokens: sumOf(outputTokens) };
}
