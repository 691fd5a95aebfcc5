import type { Role } from "../core/events.ts";
import type { Health } from "../core/health.ts";
import type { Environment } from "../core/session.ts";
import type { Agent } from "./types.ts";

/** The least value of each numeric variable. */
const NUMBERS = { HARNESS_AGENT_TIMEOUT_S: 0.001, HARNESS_AGENT_IDLE_TIMEOUT_MS: 1, HARNESS_RATE_LIMIT_WAIT_S: 0 };
type NumberName = keyof typeof NUMBERS;

export interface Limits {
  timeoutMs: number;
  idleTimeoutMs: number;
  /** The longest that a rate limit or an outage is waited out. */
  waitMs: number;
}

const textOf = (env: Environment, name: string): string | undefined => env[name]?.trim() || undefined;

function numberOf(env: Environment, name: NumberName): number | undefined {
  const value = Number(textOf(env, name));
  return Number.isFinite(value) && value >= NUMBERS[name] ? value : undefined;
}

export function limitsOf(env: Environment, timeoutMs: number): Limits {
  const seconds = numberOf(env, "HARNESS_AGENT_TIMEOUT_S");
  return {
    timeoutMs: seconds === undefined ? timeoutMs : seconds * 1000,
    idleTimeoutMs: numberOf(env, "HARNESS_AGENT_IDLE_TIMEOUT_MS") ?? 600_000,
    waitMs: (numberOf(env, "HARNESS_RATE_LIMIT_WAIT_S") ?? 600) * 1000,
  };
}

export function modelsOf(env: Environment, role: Role, defaults: Agent["models"]): Agent["models"] {
  const main = textOf(env, role === "evaluator" ? "HARNESS_EVAL_MODEL" : "HARNESS_MODEL") ?? defaults.main;
  const switches = role === "generator" && !/^(1|true|yes)$/i.test(textOf(env, "HARNESS_NO_MODEL_SWITCH") ?? "");
  return { main, fix: switches ? (textOf(env, "HARNESS_FIX_MODEL") ?? defaults.fix ?? main) : main };
}

export function isChosenModel(env: Environment, model: string): boolean {
  return ["HARNESS_MODEL", "HARNESS_FIX_MODEL", "HARNESS_EVAL_MODEL"].some((name) => textOf(env, name) === model);
}

/** A warning for each variable whose value is ignored. */
export function settingsHealth(env: Environment): Health[] {
  return (Object.keys(NUMBERS) as NumberName[])
    .filter((name) => textOf(env, name) !== undefined && numberOf(env, name) === undefined)
    .map((name) => ({
      id: name,
      status: "warn",
      message: `${name}=${env[name]} is not a positive number, and is ignored.`,
      fix: `unset ${name}`,
    }));
}
