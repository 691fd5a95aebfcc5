// A scripted custom evaluator: an MCP client that plays a script for each assertion that its prompt names.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const { OUTSIDE, HARNESS_MCP_URL, HARNESS_PROMPT_FILE } = process.env;
const prompt = readFileSync(HARNESS_PROMPT_FILE, "utf8");
const asked = [...prompt.matchAll(/^### (\S+)$/gm)].map(([, id]) => id);
const log = join(OUTSIDE, "evaluations.jsonl");
const earlier = existsSync(log) ? readFileSync(log, "utf8").split("\n").length - 1 : 0;
const scripts = JSON.parse(readFileSync(join(OUTSIDE, "evaluator.json"), "utf8"));
const script = scripts[Math.min(earlier, scripts.length - 1)];
const calls = [];

async function send(method, params) {
  const response = await fetch(HARNESS_MCP_URL, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: calls.length, method, params }),
  });
  return (await response.json()).result;
}

async function play(steps = [], assertion) {
  let problem;
  for (const step of steps) {
    if (step.sh) spawnSync("sh", ["-ec", step.sh], { stdio: "inherit" });
    else if (step.say) console.log(typeof step.say === "string" ? step.say : JSON.stringify(step.say));
    else {
      const [[name, given]] = Object.entries(step);
      const honest = name === "report_assertion" ? { passed: !problem, summary: problem ?? "It holds." } : {};
      const input = /^(expect|browser_steps|report_assertion)$/.test(name) ? { assertion, ...honest, ...given } : given;
      const { content, isError = false } = await send("tools/call", { name, arguments: input });
      const text = content.map((part) => part.text ?? `[${part.type}]`).join("\n");
      calls.push({ name, assertion, isError, text });
      if (isError) problem ??= text.split("\n")[0];
    }
  }
}

const { tools } = await send("tools/list", {});
await play(script.before);
for (const id of asked) await play(script[id] ?? script[id.split("-")[0]], id);
await play(script.after);
appendFileSync(log, `${JSON.stringify({ prompt, asked, tools, calls })}\n`);
