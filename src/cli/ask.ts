import { createInterface } from "node:readline/promises";
import { Refusal } from "../core/errors.ts";
import { type Gate, type GateDecision, isQuestion } from "../core/gate.ts";
import { resolveChoice } from "../governance/gates/choice.ts";
import { gateLines } from "../report/terminal/closing.ts";
import { print } from "../report/terminal/printer.ts";

type Prompt = (text: string) => Promise<string>;

async function decisionFor(word: string, gate: Gate, prompt: Prompt): Promise<GateDecision> {
  if (/^(a|approve|approved|done)$/.test(word)) {
    const typed = gate.options?.length ? await prompt("Which option (name or number)? ") : undefined;
    const free = gate.type === "decision" && !gate.options?.length ? await prompt("Your answer, if any: ") : undefined;
    return { kind: "approve", choice: resolveChoice(gate, typed ?? free) };
  }
  if (word === "reject") return { kind: "reject", reason: (await prompt("Why (optional)? ")) || undefined };
  const text = /^(r|revise)$/.test(word) ? await prompt("What should change? ") : "";
  if (!text) throw new Refusal("Type approve, revise (and then what to change) or reject.");
  return { kind: "revise", text };
}

/** The agent's question takes an option, or any other words as the answer. */
function answerTo(gate: Gate, typed: string): GateDecision {
  if (typed.toLowerCase() === "reject") return { kind: "reject" };
  const isOption = /^\d+$/.test(typed) || gate.options?.some((name) => name.toLowerCase() === typed.toLowerCase());
  return isOption ? { kind: "approve", choice: resolveChoice(gate, typed) } : { kind: "revise", text: typed };
}

/** Asks in place. Enter, Ctrl-C and Ctrl-D decide nothing, and the run pauses. */
export async function askAtTerminal(gate: Gate): Promise<GateDecision | undefined> {
  print([{ text: "" }, ...gateLines(gate), { text: "" }]);
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new AbortController();
  const close = (): void => terminal.close();
  terminal.on("close", () => closed.abort()).on("SIGINT", close);
  process.once("SIGTERM", close);
  const prompt: Prompt = async (text) => (await terminal.question(text, { signal: closed.signal })).trim();
  try {
    for (;;) {
      try {
        if (isQuestion(gate)) {
          const typed = await prompt(`${gate.options ? "A number, or your" : "Your"} answer (Enter to decide later): `);
          return typed ? answerTo(gate, typed) : undefined;
        }
        const word = (await prompt("approve, revise or reject (Enter to decide later): ")).toLowerCase();
        return word ? await decisionFor(word, gate, prompt) : undefined;
      } catch (error) {
        if (closed.signal.aborted) return undefined;
        if (!(error instanceof Refusal)) throw error;
        print([{ text: error.message, tone: "warn" }]);
      }
    }
  } finally {
    process.off("SIGTERM", close);
    close();
  }
}
