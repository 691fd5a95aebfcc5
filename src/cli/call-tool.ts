import { FaultError, messageOf, Refusal } from "../core/errors.ts";
import { EXIT_CODES } from "../core/events.ts";

const CODES: Record<string, number> = {
  PASSED: EXIT_CODES.passed,
  OPENED: EXIT_CODES.passed,
  FAILED: EXIT_CODES.failed,
};

/** Calls one of the tools of the run whose agent this is, and waits for its answer. */
export async function callTool(name: string, input: object, instead: string): Promise<number> {
  const url = process.env.HARNESS_TOOLS_URL;
  if (!url)
    throw new Refusal(`\`${name}\` is for the agent, during a run. For yourself, use: hedera-harness ${instead}`);
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } });
  for (;;) {
    const { result } = (await fetch(url, { method: "POST", headers, body })
      .then((response) => response.json())
      .catch((error: unknown) => {
        throw new FaultError({ cause: `The run does not answer: ${messageOf(error)}.`, remedy: "Go on without it." });
      })) as { result: { content: { text: string }[]; isError?: boolean } };
    const text = result.content[0]?.text ?? "";
    if (result.isError) throw new Refusal(text);
    const word = /^[A-Z]*/.exec(text)?.[0] ?? "";
    if (word !== "RUNNING") {
      process.stdout.write(`${text}\n`);
      return CODES[word] ?? EXIT_CODES.aborted;
    }
    // Written to a file in the project, it would be a change that starts the checks again.
    if (process.stderr.isTTY) process.stderr.write("Still checking.\n");
  }
}
