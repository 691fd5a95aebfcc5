import { basename, join } from "node:path";
import { writeArtifact } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { singleQuoted } from "../core/text.ts";
import type { ProcessResult } from "../process/types.ts";
import type { Overlay } from "./overlay.ts";
import type { Transcript } from "./transcript.ts";
import type { Agent, AgentRequest } from "./types.ts";

/** One start of an agent's process. */
export interface Turn extends Omit<AgentRequest, "resume"> {
  /** The conversation to carry on. */
  conversation?: string;
  /** A file that holds `prompt`. */
  promptFile: string;
  /** The project's settings for the agent apply. They must not when they may be the generator's work. */
  trustsProject: boolean;
}

export interface Launch {
  args: string[];
  input?: string;
  env?: Record<string, string | undefined>;
  /** Project files that must hold something else while the process lives. */
  overlay?: Overlay;
  /** In place of the workspace. */
  cwd?: string;
  /** For an agent that is spoken to while it runs. `send` writes to its input. */
  connect?(send: (line: string) => void, transcript: Transcript): Connection;
  /** Called once the process is gone. */
  cleanUp?(): Promise<void>;
}

export interface Connection {
  /** Takes in one line of the agent's output, and says whether it was understood. */
  read(line: string, stream: "stdout" | "stderr"): boolean;
  /** Settles when the turn is over, and the transcript says how. */
  finished: Promise<void>;
  close(): void;
}

/** An agent that a recipe can name. */
export interface Preset {
  /** What its program may be called. */
  programs: string[];
  /** What it writes in the home folder, which a strict sandbox must allow. A folder has no extension. */
  home: string[];
  driver(session: Session): Driver;
}

/** What differs from one agent to the next. */
export interface Driver {
  name: string;
  title: string;
  program: string;
  /** What the recipe lays over the environment. */
  env?: Record<string, string>;
  models: Agent["models"];
  can: Agent["can"];
  /** It has a place for standing instructions. Otherwise they go before the prompt. */
  takesSystem: boolean;
  timeoutMs: number;
  /** Present if it is known to wait longer for a tool than most. */
  toolCallMs?: number;
  install: string;
  login: string;
  launch(turn: Turn): Promise<Launch>;
  /** Asks the CLI, with no request to a model. `undefined`: it cannot be told. Without this, a session is opened. */
  isLoggedIn?(ask: (...args: string[]) => Promise<ProcessResult>): Promise<boolean | undefined>;
}

export const PRESET_TIMEOUT_MS = 3_600_000;
/** Node's fetch waits five minutes for an answer to begin. */
export const LONG_TOOL_CALL_MS = 240_000;

/** A file for the agent's CLI to read, where `git clean` cannot take it away. */
export function writePrivate(session: Session, name: string, content: string | object): Promise<string> {
  const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
  return writeArtifact(join(session.runStateDir, "agents", name), text, 0o600);
}

export function flag(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [name, value];
}

/** The shell line that asks a hook. Agents let a call through when a hook crashes, unless it exits with 2. */
export function hookCommand({ file, args }: NonNullable<AgentRequest["hook"]>, platform = process.platform): string {
  if (platform !== "win32") return `${[file, ...args].map(singleQuoted).join(" ")} || exit 2`;
  // It may be given to PowerShell, cmd or Git's bash. PowerShell takes a quoted first word for a string, and turns
  // exit code 2 into 1. To cmd the end of the line is more arguments, which the hook ignores.
  const [program = "", ...words] = [file, ...args].map((word) => word.replaceAll("\\", "/"));
  return `${basename(program)} ${words.map((word) => `"${word}"`).join(" ")} ; exit $LASTEXITCODE`;
}

/** The `true` or `false` after this key in a CLI's JSON output. */
export function booleanAt(key: string, output: string): boolean | undefined {
  const value = new RegExp(`"${key}":\\s*(true|false)`).exec(output)?.[1];
  return value === undefined ? undefined : value === "true";
}
