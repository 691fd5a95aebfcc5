import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REAL_AGENTS, realAgent } from "../rig/real-agents.ts";
import { governed, run, withRemote } from "./rig.ts";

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
  // A question leaves the attempt open, so its work is still in the agent's workspace.
  const written = (path) => existsSync(join(events[0].agentWorkspace, path));
  expect([written("src/app.ts"), written("content/a.md"), published()]).toEqual([false, true, ""]);
  expect(events.some(({ kind }) => kind === "undone")).toBe(false);
  expect([code, gate.title, gate.options]).toEqual([4, "Which unit?", ["metres", "feet"]]);
});
