import type { EventOf, HarnessEvent } from "../../core/events.ts";
import { STAGES } from "../../core/outcome.ts";
import { count, oneLine } from "../../core/text.ts";
import { formatCost, formatTokens, formatUsd, spendOf } from "../cost.ts";
import type { RunSummary } from "../summary.ts";
import {
  ATTEMPT_KINDS,
  describeDecision,
  describeFinding,
  describeSandbox,
  formatDuration,
  movement,
  NOTICE_KINDS,
  stageTitle,
} from "../wording.ts";
import { type Line, quotedWhole } from "./printer.ts";

const MOST_FINDINGS_PER_CHECK = 10;

/** The lines that an event leaves in the scrollback. `run` already includes the event. */
export function progressLines(event: HarnessEvent, run: RunSummary | undefined): Line[] {
  switch (event.type) {
    case "run.started":
      return [
        { text: opening(event), tone: "strong" },
        ...(event.agentWorkspace
          ? [
              aside(
                `the agent works in ${event.agentWorkspace}, so this folder stays yours (${describeSandbox(event)})`,
              ),
            ]
          : []),
      ];
    case "baseline.started":
      return [{ text: "Baseline — checking the project before any change", tone: "strong" }];
    case "baseline.finished": {
      return [
        result(event.passed, `baseline ${event.passed ? "passed" : "failed"} (${formatDuration(event.durationMs)})`),
      ];
    }
    case "step.started": {
      const total = run?.start.steps.length ?? 0;
      return total > 1 ? [{ text: `Step ${event.index + 1}/${total} — ${event.title}`, tone: "strong" }] : [];
    }
    case "step.finished":
      return event.result === "already-delivered" ? [aside(`${event.step} is already delivered`)] : [];
    case "attempt.started":
      if (event.kind !== "recheck") return [];
      return [{ text: `Attempt ${event.attempt} — checking the work as it stands, with no agent`, tone: "strong" }];
    case "stage.started": {
      // The checks may start again, and your version of the tests comes last. Neither is a step back.
      const earlier = run?.now.attempt?.stages.slice(0, -1) ?? [];
      if (earlier.some(({ stage }) => STAGES.indexOf(stage) >= STAGES.indexOf(event.stage))) return [];
      const about = event.stage === "generate" && run ? generation(run) : "";
      return [{ text: stageTitle(event.stage) + about, tone: "strong" }];
    }
    case "check.finished":
      return checkLines(event);
    case "agent.finished": {
      const { inputTokens, outputTokens } = event.usage;
      const tokens = `, ${formatTokens(inputTokens)} tokens in, ${formatTokens(outputTokens)} out`;
      const used = `cost ${formatCost(spendOf([event]))}${(inputTokens ?? outputTokens) === undefined ? "" : tokens}`;
      return [aside(`${event.role} finished in ${formatDuration(event.durationMs)}, ${used}`)];
    }
    case "command.finished":
      if (event.phase !== "baseline") return [];
      return [
        result(
          event.exitCode === 0 && !event.timedOut,
          `${run?.now.baseline ? "" : "baseline: "}${event.name} (${formatDuration(event.durationMs)})`,
        ),
      ];
    case "server.ready":
      return [aside(`server ready at ${event.url} (${formatDuration(event.durationMs)})`)];
    case "route.checked":
      return [result(event.passed, `route ${event.path} (${event.status ?? "no answer"})`)];
    case "assertion.graded":
      return [result(event.passed, `${event.assertion} ${oneLine(event.statement, 100)} (${event.by})`)];
    case "chain.activity":
      return [aside([event.message, ...event.links.map(({ url }) => url)].join(" "))];
    case "notice": {
      const text = `${NOTICE_KINDS[event.kind]}: ${event.message}${event.savedAt ? ` (saved at ${event.savedAt})` : ""}`;
      const quote = quotedWhole(event.quote ?? "");
      return [event.kind === "note" ? aside(event.message) : { text: `  ! ${text}`, tone: "warn" }, ...quote];
    }
    case "attempt.finished": {
      if (event.attempt === 0) return [];
      const text = `Attempt ${event.attempt} ${event.passed ? "PASSED" : "FAILED"} — ${movement(event)}`;
      return [{ text, tone: event.passed ? "good" : "bad" }];
    }
    case "gate.decided":
      return [aside(`gate ${event.gate} ${describeDecision(event.decision)}`)];
    default:
      return [];
  }
}

export function aside(text: string): Line {
  return { text: `  · ${text}`, tone: "dim" };
}

function result(passed: boolean, text: string): Line {
  return passed ? { text: `  ✓ ${text}` } : { text: `  ✗ ${text}`, tone: "bad" };
}

function opening({ mode, name, git, cycle, agent, maxAttempts, maxCostUsd }: EventOf<"run.started">): string {
  if (mode !== "run") return `Validating ${name}`;
  const budget = `up to ${count(maxAttempts, "attempt")}${maxCostUsd ? ` and ${formatUsd(maxCostUsd)}` : ""}`;
  return `${cycle > 0 ? "Continuing" : "Starting"} ${name}${git ? ` on ${git.branch}` : ""} (${agent}, ${budget})`;
}

function generation({ now: { attempt } }: RunSummary): string {
  if (!attempt?.kind) return "";
  const model = [attempt.model, attempt.escalated && "escalated — last attempt fixed nothing"].filter(Boolean);
  return ` — ${ATTEMPT_KINDS[attempt.kind]}, attempt ${attempt.number}${model.length ? ` [${model.join(", ")}]` : ""}`;
}

function checkLines({ check, result: ending, reason, findings, durationMs }: EventOf<"check.finished">): Line[] {
  if (ending === "skipped") return [aside(`${check} skipped${reason ? `: ${reason}` : ""}`)];
  if (ending === "fault") return [{ text: `  ! ${check} could not run`, tone: "warn" }];
  const rest = findings.length - MOST_FINDINGS_PER_CHECK;
  return [
    result(ending === "pass", `${check} (${formatDuration(durationMs)})`),
    ...findings.slice(0, MOST_FINDINGS_PER_CHECK).map((finding) => ({ text: `    - ${describeFinding(finding)}` })),
    ...(rest > 0 ? [{ text: `    - and ${rest} more` }] : []),
  ];
}
