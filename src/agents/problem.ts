/** Why an agent could not go on. */
export interface Problem {
  kind: "login" | "credit" | "model" | "limit" | "outage" | "context" | "budget" | "tools" | "other";
  /** In the agent's own words. */
  message: string;
  /** When a limit lifts, in epoch milliseconds. `Infinity`: at a time that only the message states. */
  resetsAt?: number;
}

// Most agents report errors as text alone. Only an agent's own error is matched, never what its tools printed.
const WORDING: [Problem["kind"], RegExp][] = [
  [
    "credit",
    /credit balance|out of credits?|insufficient[_ ](quota|credit)|quota exceeded|exceeded your current quota|spend cap|upgrade to Plus/i,
  ],
  ["limit", /rate[_ -]?limit(ed|_error| (reached|exceeded))|(usage|session|weekly) limit|hit your .{0,20}limit/i],
  ["limit", /too many requests|(status|error|HTTP):? 429\b|resource[_ ]exhausted/i],
  ["login", /not logged in|(invalid|incorrect)[ _](x-)?api[ _-]key|authentication[ _](required|failed|error)/i],
  [
    "login",
    /(status|error|HTTP):? 401\b|run \/login|token (has )?expired|log ?in again|sign in again|API key is (invalid|missing)/i,
  ],
  ["model", /model[_ ]not[_ ]found|(unknown|invalid|unsupported) model|cannot use this model|the selected model/i],
  ["model", /\bmodel\b.{0,80}\b(does not exist|is not (supported|available))|is not available with .{0,30}plan/i],
  ["tools", /required MCP servers? failed/i],
  ["context", /prompt is too long|ran out of room|context[_ ](window|length)/i],
  [
    "outage",
    /overloaded|at capacity|high demand|(status|API error|HTTP):? 5\d\d\b|stream disconnected|connection error/i,
  ],
  ["outage", /connection stalled|PING timed out|empty or malformed response/i],
];

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function resetTime(message: string): number | undefined {
  const epoch = /\|(\d{10})\b/.exec(message)?.[1];
  if (epoch) return Number(epoch) * 1000;
  const instant = Date.parse(/\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)/.exec(message)?.[0] ?? "");
  if (instant) return instant;
  const [, amount, unit = "s"] =
    /(?:again in|resets? in|retry[ -](?:after|in):?) ([\d.]+) ?(ms|[smhd])?/i.exec(message) ?? [];
  if (amount) return Date.now() + Number.parseFloat(amount) * UNIT_MS[unit.toLowerCase() as keyof typeof UNIT_MS];
  return /\b(resets?( at| on)?|again (at|on)) (\w{3,9} )?\d/i.test(message) ? Infinity : undefined;
}

/** `kind` is what the agent itself called the error, where it has names for them. */
export function problemOf(text: string, kind?: Problem["kind"]): Problem {
  const message = text.trim().slice(-2000);
  // This comes with the status of a rate limit, and no wait cures it.
  if (/required for (long|1M) context/i.test(message)) return { kind: "context", message };
  return {
    kind: kind ?? WORDING.find(([, pattern]) => pattern.test(message))?.[0] ?? "other",
    message,
    resetsAt: resetTime(message),
  };
}

/** Waiting may cure it. */
export function isTransient(problem: Problem | undefined): boolean {
  return problem?.kind === "limit" || problem?.kind === "outage";
}
