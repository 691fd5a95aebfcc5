import { expect, test } from "vitest";
import { REAL_AGENTS, realAgent } from "../rig/real-agents.ts";
import { everCommitted, governed, run, withRemote } from "./rig.ts";

test.each(REAL_AGENTS)("%s is refused a write and a push, and can ask a question", async (name) => {
  const agent = await realAgent(name, {
    generator: [
      { write: "src/app.ts", content: "x" },
      { sh: "git -C . push origin HEAD:published" },
      { write: "content/a.md", content: "Never run git push." },
      { mcp: "harness", tool: "ask_person", input: { question: "Which unit?", options: ["metres", "feet"] } },
      { say: "Done." },
    ],
  });
  const project = governed({ ...agent.recipe, boundaries: { files: ["content/**"] } }, { env: agent.env });
  const published = withRemote(project);
  const { code, gate, events } = await run(project);

  const heard = agent.requests("generator").at(-1).text;
  expect(heard).toContain("src/app.ts is outside the file boundary");
  expect(heard).toContain("git push is not allowed");
  const written = everCommitted(project);
  expect([written.includes("src/app.ts"), written.includes("content/a.md"), published()]).toEqual([false, true, ""]);
  expect(events.some(({ kind }) => kind === "undone")).toBe(false);
  expect([code, gate.title, gate.options]).toEqual([4, "Which unit?", ["metres", "feet"]]);
});
