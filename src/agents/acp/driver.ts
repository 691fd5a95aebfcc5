import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeFolder } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { type Driver, type Launch, PRESET_TIMEOUT_MS, type Preset, type Turn } from "../driver.ts";

/** Where an agent departs from the Agent Client Protocol, or uses a freedom that it leaves. */
export interface Quirks {
  /** The mode in which it asks before it acts, if it starts in another. */
  askingMode?: string;
  /** It takes the model on its command line, and not as an option of the session. */
  hasModelFlag?: boolean;
  /** What the tokens in its answer to a prompt are of, if not of that prompt. */
  tokensOf?: "the conversation" | "the last request";
  /** It reports a failed request as a message that starts so, and ends its turn as if all were well. */
  errorPrefix?: string;
  /** It repeats a failed request in silence, for hours if told to, but for this line on stderr. It captures the error. */
  retryLine?: RegExp;
  /** Its processes share a database, and cannot start at the same time. */
  runsAlone?: boolean;
}

export interface AcpAgent extends Pick<Driver, "name" | "title" | "program" | "install" | "login"> {
  quirks: Quirks;
  /** What makes it speak the protocol, ask before it acts, and have no tool that its role should not. */
  command(turn: Turn, session: Session): Pick<Launch, "args" | "env"> | Promise<Pick<Launch, "args" | "env">>;
}

export function acpDriver(session: Session, { quirks, command, ...about }: AcpAgent): Driver {
  return {
    ...about,
    models: {},
    can: { resume: true, hook: true, parallel: !quirks.runsAlone },
    takesSystem: false,
    timeoutMs: PRESET_TIMEOUT_MS,
    async launch(turn) {
      const { connect } = await import("./client.ts");
      // Away from the project, it meets none of the settings, instructions or skills that the generator may have planted.
      const empty = turn.trustsProject ? undefined : await mkdtemp(join(tmpdir(), "hedera-harness-agent-"));
      const cwd = empty ?? session.workspace;
      return {
        ...(await command(turn, session)),
        cwd,
        connect: (send, transcript) => connect({ session, turn, quirks, cwd, send, transcript }),
        cleanUp: async () => void (empty && (await removeFolder(empty))),
      };
    },
  };
}

/** `home` is what the agent writes in the home folder. */
export function acpPreset(agent: AcpAgent, home: string[]): Preset {
  return { programs: [agent.program], home, driver: (session) => acpDriver(session, agent) };
}
