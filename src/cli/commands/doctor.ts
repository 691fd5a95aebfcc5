import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import type { AgentName } from "../../agents/registry.ts";
import { Refusal } from "../../core/errors.ts";
import { EVENT_VERSION, EXIT_CODES } from "../../core/events.ts";
import type { Health } from "../../core/health.ts";
import { count } from "../../core/text.ts";
import { chosenNetwork } from "../../recipe/chain-block.ts";
import type { NetworkName } from "../../recipe/networks.ts";
import { portableWord } from "../../recipe/project.ts";
import { type Line, print, printJson } from "../../report/terminal/printer.ts";
import { recipeInHand } from "../../run/choose-feature.ts";
import { runDoctor } from "../../run/doctor.ts";
import { recipeHealth } from "../../setup/preflight/recipe.ts";

interface Flags {
  workspace?: string;
  agent?: AgentName;
  network?: NetworkName;
  recipeOnly?: boolean;
  browser: boolean;
  json?: boolean;
}

const TONES = { ok: undefined, warn: "warn", fail: "bad" } as const;

export default async function doctor(spec: string | undefined, flags: Flags): Promise<number> {
  const workspace = await realpath(flags.workspace ?? ".").catch(() => {
    throw new Refusal(`There is no folder ${flags.workspace}.`);
  });
  const env = { ...process.env, ...(flags.network && { HARNESS_NETWORK: flags.network }) };
  const path = await recipeInHand({ spec: spec && resolve(spec), workspace, env });
  const checks = flags.recipeOnly
    ? (await recipeHealth({ path, workspace, missingFiles: "ignore", network: chosenNetwork(env) })).checks
    : await runDoctor({ spec: path, workspace, env, agent: flags.agent }, flags);

  const ok = checks.every(({ status }) => status !== "fail");
  if (flags.json) printJson({ v: EVENT_VERSION, ok, checks });
  else print([...checks.flatMap(linesOf), { text: "" }, verdict(checks, nextCommand(spec, flags))]);
  return ok ? EXIT_CODES.passed : EXIT_CODES.failed;
}

function linesOf({ status, message, fix }: Health): Line[] {
  const line: Line = { text: `${status.padEnd(4)}  ${message}`, tone: TONES[status] };
  return fix ? [line, { text: `      fix: ${fix}` }] : [line];
}

function nextCommand(spec: string | undefined, { recipeOnly, workspace, agent, network }: Flags): string {
  const options = Object.entries({ workspace, agent, network }).flatMap(([name, value]) =>
    value ? [`--${name}`, value] : [],
  );
  const words = [recipeOnly ? "doctor" : "run", spec, ...options];
  return ["hedera-harness", ...words.flatMap((word) => (word ? portableWord(word) : []))].join(" ");
}

function verdict(checks: Health[], next: string): Line {
  const amount = (wanted: Health["status"]): number => checks.filter(({ status }) => status === wanted).length;
  const warnings = amount("warn") > 0 ? `, ${count(amount("warn"), "warning")}` : "";
  if (amount("fail") > 0) return { text: `${count(amount("fail"), "problem")}${warnings}.`, tone: "bad" };
  return { text: `All good${warnings}. Next: ${next}`, tone: "good" };
}
