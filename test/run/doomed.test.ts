import { expect, test } from "vitest";
import { webApp } from "../rig/app.ts";
import { createProject } from "../rig/project.ts";

test("a missing browser cuts the baseline short, and no agent is called", async () => {
  const recipe = { baseline: { commands: [{ name: "install", command: "sleep 600" }] } };
  const project = createProject({ ...(await webApp({ recipe })), env: { HARNESS_BROWSER_PATH: "/no/such/browser" } });
  const { code, output } = await project.cli(["run"]);
  expect([code, project.calls()]).toEqual([3, []]);
  expect(output).toContain("HARNESS_BROWSER_PATH");
});
