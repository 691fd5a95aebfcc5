import {
  type AnyMessage,
  type ClientContext,
  client,
  type NewSessionResponse,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from "@agentclientprotocol/sdk";
import { messageOf } from "../../core/errors.ts";
import type { Session } from "../../core/session.ts";
import type { Connection, Turn } from "../driver.ts";
import { type Problem, problemOf } from "../problem.ts";
import type { Transcript } from "../transcript.ts";
import type { Quirks } from "./driver.ts";
import { objectionTo } from "./permission.ts";
import { Updates } from "./updates.ts";

const AUTH_REQUIRED = -32_000;
/** An agent that keeps asking for what it has been refused is not answered for ever. */
const MOST_FOLLOW_UPS = 20;

export interface AcpTurn {
  session: Session;
  turn: Turn;
  quirks: Quirks;
  cwd: string;
  send(line: string): void;
  transcript: Transcript;
}

/** Takes one turn over the Agent Client Protocol. With no prompt it only opens a session, which shows the login. */
export function connect(parts: AcpTurn): Connection {
  const { session, turn, quirks, send, transcript } = parts;
  const updates = new Updates(transcript, quirks, Object.keys(turn.mcp ?? {}));
  /** The protocol has no place for the reason of a refusal, so it goes in the next prompt. */
  const untold: string[] = [];

  async function permit({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const objection = await objectionTo(session, turn, updates.noteCall(toolCall));
    if (objection) untold.push(objection);
    // "Always" would change the user's own settings, and skip the next question.
    const option = options.find(({ kind }) => kind === (objection ? "reject_once" : "allow_once"));
    return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
  }

  const { readable, writable } = new TransformStream<AnyMessage, AnyMessage>();
  const incoming = writable.getWriter();
  const connection = client({ name: "hedera-harness" })
    .onRequest("session/request_permission", ({ params }) => permit(params))
    .connect({
      readable,
      writable: new WritableStream({ write: (message) => send(`${JSON.stringify(message)}\n`) }),
    });

  async function converse(): Promise<Problem | undefined> {
    const { agent } = connection;
    const sessionId = await openSession(agent, parts);
    for (let text = turn.prompt, round = 0; text && round <= MOST_FOLLOW_UPS; round++) {
      updates.isLive = true;
      const answer = await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
      updates.endPrompt(answer);
      if (updates.error) return problemOf(updates.error);
      const refused = [...new Set(untold.splice(0))].join("\n");
      if (!refused && answer.stopReason !== "end_turn") return problemOf(`Its turn ended with: ${answer.stopReason}`);
      text =
        refused && `${refused}\n\nNo person cancelled this. Carry on without it, or end your turn if you are done.`;
    }
    return undefined;
  }

  let isClosed = false;
  return {
    finished: converse()
      .catch(problemFrom)
      .then((problem) => void (isClosed || transcript.ended(problem))),
    read(line, stream) {
      const failure = stream === "stderr" && !transcript.concluded && quirks.retryLine?.exec(line)?.[1];
      if (failure) transcript.retried(problemOf(failure));
      const message = stream === "stdout" ? parseMessage(line) : undefined;
      if (!message) return !!failure;
      transcript.retrying = undefined;
      transcript.isStream = true;
      // Read here, updates keep their place before the answer that follows them, and one of a newer kind is no error.
      if (!("method" in message) || "id" in message) incoming.write(message).catch(() => {});
      else if (message.method === "session/update") updates.read(message.params);
      return true;
    },
    close() {
      isClosed = true;
      connection.close();
    },
  };
}

function parseMessage(line: string): AnyMessage | undefined {
  try {
    const message = JSON.parse(line);
    return message.jsonrpc === "2.0" ? message : undefined;
  } catch {
    return undefined;
  }
}

async function openSession(agent: ClientContext, { turn, quirks, cwd, transcript }: AcpTurn): Promise<string> {
  const hello = await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
  const { mcpCapabilities, sessionCapabilities } = hello.agentCapabilities ?? {};
  const servers = Object.entries(turn.mcp ?? {}).map(([name, url]) => ({
    type: "http" as const,
    name,
    url,
    headers: [],
  }));
  if (servers.length > 0 && !mcpCapabilities?.http && !turn.mcpIsOptional)
    throw new Error("It takes no MCP server over HTTP, which is how it would get the tools that this work needs.");
  const place = { cwd, mcpServers: mcpCapabilities?.http ? servers : [] };

  const { conversation } = turn;
  // Loading also sends the whole conversation back, which resuming does not.
  const reopen = sessionCapabilities?.resume ? "session/resume" : "session/load";
  const { sessionId, configOptions }: NewSessionResponse = conversation
    ? { ...(await agent.request(reopen, { ...place, sessionId: conversation })), sessionId: conversation }
    : await agent.request("session/new", place);
  transcript.began(sessionId);

  if (quirks.askingMode) await agent.request("session/set_mode", { sessionId, modeId: quirks.askingMode });
  if (turn.model && !quirks.hasModelFlag) {
    const configId = configOptions?.find(({ category }) => category === "model")?.id ?? "model";
    await agent.request("session/set_config_option", { sessionId, configId, value: turn.model }).catch((error) => {
      throw new Error(`Unknown model: ${describe(error)}`);
    });
  }
  return sessionId;
}

function describe(error: unknown): string {
  const data = error instanceof RequestError && error.data ? JSON.stringify(error.data) : "";
  return `${messageOf(error)} ${data}`;
}

/** Some agents pass on their service's status as the error's code. */
function problemFrom(error: unknown): Problem {
  const code = error instanceof RequestError ? error.code : 0;
  const problem = problemOf(`${code > 0 ? `API error ${code}: ` : ""}${describe(error)}`);
  // Others give this code to every error of their service.
  return code === AUTH_REQUIRED && problem.kind === "other" ? { ...problem, kind: "login" } : problem;
}
