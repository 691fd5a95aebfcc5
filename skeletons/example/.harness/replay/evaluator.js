// A replay, not a model: it makes prepared calls to the harness's browser tools, and reports what they really return.
import { readFileSync } from "node:fs";

const lookUp = (port) => [{ goto: "/tides" }, { fill: "Port", with: port }, { click: "Look up" }];

const SCRIPTS = {
  C1: {
    actions: lookUp("brest"),
    expect: [{ see: "High water at Brest" }, { see: "06:42" }, { see: "6.9 m" }, { see: "Low water at Brest" }],
    summary: "Looking up brest shows high water at 06:42, 6.9 m, and low water too.",
  },
  C2: {
    actions: lookUp("Atlantis"),
    expect: [{ see: "No tide table for Atlantis" }, { notSee: "High water at" }],
    summary: "Looking up Atlantis names the port and shows no tides.",
  },
  C3: {
    actions: [{ goto: "/" }, { click: "Tides", role: "link" }],
    expect: [{ url: "/tides" }, { see: "Look up" }],
    summary: "The Tides link on the home page leads to the form.",
  },
};

/** Calls a tool over MCP, and throws its error if it reports one. */
async function call(name, input) {
  const response = await fetch(process.env.HARNESS_MCP_URL, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } }),
  });
  const { result, error } = await response.json();
  if (error || result.isError) throw new Error(`${name}: ${error?.message ?? result.content[0].text}`);
}

const prompt = readFileSync(process.env.HARNESS_PROMPT_FILE, "utf8");
for (const [assertion, { actions, expect, summary }] of Object.entries(SCRIPTS)) {
  if (!prompt.includes(`### ${assertion}`)) continue;
  let verdict = { passed: true, summary };
  try {
    await call("browser_steps", { assertion, steps: [...actions, ...expect] });
  } catch (error) {
    verdict = { passed: false, summary: error.message };
  }
  await call("report_assertion", { assertion, ...verdict });
  console.log(`Replayed evaluator: ${assertion} ${verdict.passed ? "holds" : "does not hold"}.`);
}
