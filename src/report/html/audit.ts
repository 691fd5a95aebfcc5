import { count, listSome } from "../../core/text.ts";
import { explainCost, formatCost, formatTokens, spendOf } from "../cost.ts";
import { type Attention, attentionOf } from "../review.ts";
import type { AgentCall, RunSummary } from "../summary.ts";
import { describeDecision, shortSha } from "../wording.ts";
import { html, type Markup } from "./markup.ts";
import { artifact, meta, output, type Section, type Tone, tag } from "./parts.ts";

const TONES: Record<Attention["kind"], Tone> = {
  undone: "bad",
  review: "warn",
  warning: "warn",
  skipped: "quiet",
  note: "quiet",
};

export function attentionSection(run: RunSummary): Section | undefined {
  const rows = attentionOf(run).map(({ kind, label, message, quote, attempts, savedAt }) => {
    const when =
      attempts.length > 0 && `${attempts.length > 1 ? "attempts" : "attempt"} ${listSome(attempts.map(String), 8)}`;
    const saved = savedAt.map((path) => html`saved at ${artifact(run, path)}`);
    return html`<div class="row tagged">${tag(label, TONES[kind])}<div><p>${message}</p>${output(quote)}${meta(when, ...saved)}</div></div>`;
  });
  if (rows.length === 0) return undefined;
  return { id: "notes", title: "Skipped, undone and noted", body: html`<div class="card rows">${rows}</div>` };
}

export function gatesSection({ gates }: RunSummary): Section | undefined {
  const rows = gates.map(({ gate, decision }) => {
    const tone = decision ? ({ approve: "good", revise: "warn", reject: "bad" } as const)[decision.kind] : "work";
    return html`<div class="row tagged">${tag(gate.type, tone)}<div><p>${gate.title}</p>
      ${meta(decision ? describeDecision(decision) : "waiting", html`<code>${shortSha(gate.commit)}</code>`)}</div></div>`;
  });
  return rows.length > 0
    ? { id: "gates", title: "Gates", body: html`<div class="card rows">${rows}</div>` }
    : undefined;
}

/** A row for each attempt and role. */
export function costSection({ calls }: RunSummary): Section | undefined {
  if (calls.length === 0) return undefined;
  const groups = new Map<string, [AgentCall, ...AgentCall[]]>();
  for (const call of calls) {
    const key = `${call.attempt} ${call.role}`;
    groups.set(key, [call, ...(groups.get(key) ?? [])]);
  }
  const rows = [...groups.values()].map((group) => {
    const [{ attempt, role, model }] = group;
    const about = [model, group.length > 1 && count(group.length, "call")].filter(Boolean).join(", ");
    return html`<tr><td>${attempt ?? "–"}</td><td>${role} <small>${about}</small></td>${usageCells(group)}</tr>`;
  });
  const body = html`<div class="card table"><table>
    <thead><tr><th>Attempt</th><th>Role</th><th>Tokens in</th><th>Tokens out</th><th>Cost</th></tr></thead>
    <tbody>${rows}</tbody><tfoot><tr><td>Total</td><td></td>${usageCells(calls)}</tr></tfoot></table></div>`;
  return { id: "cost", title: "Cost", note: explainCost(spendOf(calls)), body };
}

function usageCells(calls: readonly AgentCall[]): Markup {
  const spend = spendOf(calls);
  const tokens = (side: "inputTokens" | "outputTokens"): string => {
    const partial = spend[side] !== undefined && calls.some(({ usage }) => usage?.[side] === undefined);
    return `${partial ? "at least " : ""}${formatTokens(spend[side])}`;
  };
  return html`<td>${tokens("inputTokens")}</td><td>${tokens("outputTokens")}</td><td>${formatCost(spend)}</td>`;
}
