import { claude } from "./claude/driver.ts";
import { codex } from "./codex/driver.ts";
import { copilot } from "./copilot/driver.ts";
import { cursor } from "./cursor/driver.ts";
import type { Preset } from "./driver.ts";
import { gemini } from "./gemini/driver.ts";
import { opencode } from "./opencode/driver.ts";
import { qwen } from "./qwen/driver.ts";

/** The agents that a recipe can name, in the order in which `init` looks for one. */
export const PRESETS = { claude, cursor, codex, opencode, gemini, copilot, qwen } satisfies Record<string, Preset>;

export type AgentName = keyof typeof PRESETS;
export const AGENT_NAMES = Object.keys(PRESETS) as AgentName[];
