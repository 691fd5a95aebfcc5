import { type Problem, problemOf } from "../problem.ts";
import { sumOf, type Transcript } from "../transcript.ts";

interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  is_error?: boolean;
  content?: unknown;
}

/** Claude Code's `stream-json`. Cursor's has the same `system`, `assistant` and `result` events. */
export interface ClaudeEvent {
  type: string;
  subtype?: string;
  session_id?: string;
  parent_tool_use_id?: string | null;
  mcp_servers?: { name: string; status: string }[];
  message?: { content?: Block[] | string };
  error?: string;
  error_status?: number | null;
  retry_delay_ms?: number;
  rate_limit_info?: { status?: string; resetsAt?: number; overageStatus?: string };
  is_error?: boolean;
  result?: string;
  errors?: string[];
  api_error_status?: number | null;
  terminal_reason?: string;
  total_cost_usd?: number;
  usage?: Record<string, unknown>;
  permission_denials?: { tool_name: string; tool_use_id: string }[];
}

const KINDS: Record<string, Problem["kind"]> = {
  401: "login",
  authentication_failed: "login",
  oauth_org_not_allowed: "login",
  cloud_credential_error: "login",
  verification_required: "login",
  billing_error: "credit",
  account_on_hold: "credit",
  model_not_found: "model",
  429: "limit",
  rate_limit: "limit",
  529: "outage",
  overloaded: "outage",
  server_error: "outage",
  prompt_too_long: "context",
  budget_exhausted: "budget",
  error_max_budget_usd: "budget",
};

const kindOf = (...codes: unknown[]): Problem["kind"] | undefined =>
  codes.map((code) => KINDS[String(code)]).find(Boolean);

export function readClaudeEvent(event: ClaudeEvent, transcript: Transcript): void {
  const content = event.message?.content ?? [];
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
  if (event.type === "system") readSystem(event, transcript);
  else if (event.type === "assistant") readAssistant(event, blocks, transcript);
  else if (event.type === "user") readToolResults(blocks, transcript);
  else if (event.type === "result") readResult(event, transcript);
  else if (event.rate_limit_info) {
    const { status, resetsAt, overageStatus } = event.rate_limit_info;
    // On extra usage the plan's limit is reached, and requests go on.
    const isStopped = status === "rejected" && !overageStatus?.startsWith("allowed");
    transcript.resetsAt = isStopped && resetsAt ? resetsAt * 1000 : undefined;
  }
}

function readSystem(event: ClaudeEvent, transcript: Transcript): void {
  if (event.subtype === "init") {
    transcript.began(event.session_id);
    transcript.failedServers = (event.mcp_servers ?? []).flatMap(({ name, status }) =>
      status === "failed" ? name : [],
    );
  } else if (event.subtype === "api_retry") {
    const message = event.error_status ? `API error ${event.error_status} (${event.error})` : "no answer from the API";
    const kind = kindOf(event.error, event.error_status) ?? "outage";
    transcript.retried({ kind, message, resetsAt: Date.now() + (event.retry_delay_ms ?? 0) });
  }
}

function readAssistant(event: ClaudeEvent, blocks: Block[], transcript: Transcript): void {
  if (event.error) {
    transcript.problem = problemOf(blocks.map(({ text }) => text).join("\n"), kindOf(event.error));
    return;
  }
  for (const { type, text = "", id = "", name = "tool", input } of blocks) {
    if (type === "text") transcript.said(text);
    if (type === "tool_use") transcript.calledTool(id, name.replace(/^mcp__.+?__/, ""), input);
  }
}

function readToolResults(blocks: Block[], transcript: Transcript): void {
  for (const { tool_use_id: id, is_error, content } of blocks) {
    if (id === undefined) continue;
    transcript.openTools.delete(id);
    if (is_error && /\bhook\b/i.test(JSON.stringify(content ?? ""))) transcript.refusedByHook.add(id);
  }
}

function readResult(event: ClaudeEvent, transcript: Transcript): void {
  const usage = event.usage ?? {};
  const cached = [usage.cache_read_input_tokens, usage.cache_creation_input_tokens];
  transcript.usage = {
    inputTokens: sumOf(usage.input_tokens, ...cached, usage.inputTokens, usage.cacheReadTokens, usage.cacheWriteTokens),
    outputTokens: sumOf(usage.output_tokens, usage.outputTokens),
  };
  transcript.total = { costUsd: sumOf(event.total_cost_usd) };
  transcript.denied = (event.permission_denials ?? []).flatMap(({ tool_name, tool_use_id }) =>
    transcript.refusedByHook.has(tool_use_id) ? [] : tool_name,
  );
  transcript.began(event.session_id);
  const text = typeof event.result === "string" ? event.result : undefined;
  // An API error ends with the subtype "success", so that alone proves nothing.
  if (event.is_error || event.subtype?.startsWith("error")) {
    const told = transcript.problem?.kind === "other" ? undefined : transcript.problem?.kind;
    const kind = told ?? kindOf(event.terminal_reason, event.subtype, event.api_error_status);
    const message = text || event.errors?.join("\n") || transcript.problem?.message || event.subtype || "an error";
    transcript.ended(problemOf(message, kind));
  } else {
    transcript.lastMessage = text ?? transcript.lastMessage;
    transcript.ended();
  }
}
