import { resolve } from "node:path";
import type { Role } from "../../core/events.ts";
import type { Session } from "../../core/session.ts";
import type { CommandBlock } from "../../recipe/types.ts";
import { acpDriver } from "../acp/driver.ts";
import { writeMcpConfig } from "../claude/driver.ts";
import { mcpOverlay } from "../cursor/driver.ts";
import type { Driver } from "../driver.ts";

const DEFAULT_TIMEOUT_MS = 1_800_000;
/** Linux takes 128 KiB in one argument. */
const LONGEST_ARGUMENT = 120_000;

/** On Windows a `.cmd` shim ends the command at a line break, and at 8,191 characters. */
function fitsInArgument(text: string): boolean {
  if (text.includes("\0")) return false;
  if (process.platform === "win32") return text.length < 4000 && !text.includes("\n");
  return Buffer.byteLength(text) <= LONGEST_ARGUMENT;
}

/** A recipe's own command line. `preset` is the recipe's `agent`, which says how an evaluator expects its MCP server. */
export function customDriver(session: Session, block: CommandBlock, role: Role, preset: Driver): Driver {
  const modelAt = block.args.indexOf("--model") + 1;
  const model = modelAt > 0 ? block.args[modelAt] : undefined;
  const delivery = role === "evaluator" ? preset.name : undefined;
  const key = role === "evaluator" ? "validator" : "generator";
  const about = {
    name: "custom",
    title: `The ${key} command (${block.command})`,
    program: block.command.replaceAll("{workspace}", () => session.workspace),
    env: block.env,
    timeoutMs: block.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    install: `install it, or correct ${key}.command in the recipe`,
    login: "to the agent behind it",
  };
  if (block.speaksAcp) {
    const args = block.args.map((arg) => arg.replaceAll("{workspace}", () => session.workspace));
    // An evaluator is started in another folder.
    const program = /[\\/]/.test(about.program) ? resolve(session.workspace, about.program) : about.program;
    return { ...acpDriver(session, { ...about, quirks: {}, command: () => ({ args }) }), ...about, program };
  }
  return {
    ...about,
    // A model of the user's own choosing is not swapped for the preset's cheaper one.
    models: model === preset.models.main ? preset.models : { main: model },
    can: { resume: false, hook: false, parallel: delivery !== "cursor" },
    takesSystem: false,
    async launch(turn) {
      const [url] = Object.values(turn.mcp ?? {});
      const mcpConfig = url && (await writeMcpConfig(session, turn));
      const template = [
        ...block.args,
        ...(mcpConfig && delivery === "claude" ? ["--mcp-config", mcpConfig, "--strict-mcp-config"] : []),
        ...(block.args.some((arg) => arg.includes("{prompt}")) ? [] : ["{prompt}"]),
      ];
      if (model !== undefined && turn.model) template[modelAt] = turn.model;
      const fits = fitsInArgument(turn.prompt);
      const prompt = fits ? turn.prompt : `Your instructions are on standard input, and in the file ${turn.promptFile}`;
      const fill = (name: string): string => (name === "{prompt}" ? prompt : session.workspace);
      return {
        args: template.map((arg) => arg.replace(/\{(prompt|workspace)\}/g, fill)),
        // An agent that reads both would otherwise get the prompt twice.
        input: fits ? undefined : turn.prompt,
        env: {
          HARNESS_PROMPT_FILE: turn.promptFile,
          HARNESS_MODEL: turn.model,
          HARNESS_MCP_URL: url,
          HARNESS_MCP_CONFIG: mcpConfig,
        },
        overlay: delivery === "cursor" ? mcpOverlay(turn) : undefined,
      };
    },
    isLoggedIn: async () => undefined,
  };
}
