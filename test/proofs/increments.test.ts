import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { page, webApp } from "../rig/app.ts";
import { contract, gradesOf } from "../rig/evaluation.ts";
import { createProject } from "../rig/project.ts";
import { realAgent } from "../rig/real-agents.ts";
import { LOOKUP, lookupPage } from "../rig/tides.ts";

const call = (tool, input) => ({ mcp: "playwright", tool, input });
const done = { say: "Done." };
const write = (path, content) => ({ sh: `cat > ${path} <<'HTML'\n${content}\nHTML` });
const verdict = (assertion, passed, summary) => call("report_assertion", { assertion, passed, summary });

/** As a model does it: by the reference that the latest snapshot gave the element. */
const byRef = (tool, element, input) => (request) => {
  const ref = [...request.text.matchAll(new RegExp(`${element}\\W* [^\\n]{0,20}?\\[ref=(\\w+)\\]`, "g"))].at(-1)[1];
  return call(tool, { target: ref, ...input });
};
const lookUp = (button) => [
  call("browser_navigate", { url: "/tides" }),
  byRef("browser_type", "textbox \\W+Port", { text: "Brest" }),
  byRef("browser_click", `button \\W+${button}`),
];
const proveLookup = (button) => [
  ...lookUp(button),
  call("expect", { assertion: "C1", see: "High water at Brest" }),
  verdict("C1", true, "Brest has its high water."),
];
const proveText = (assertion, url, see) => [
  call("browser_navigate", { url }),
  call("expect", { assertion, see }),
  verdict(assertion, true, "It is there."),
];

test("with Claude Code, proofs catch a later increment's regression and survive a renamed label", async () => {
  const broken = lookupPage({ answer: '"No data"' });
  const agent = await realAgent("claude", {
    generator: [
      ...[write("pages/tides.html", lookupPage()), done],
      ...[write("pages/moon.html", page("Full moon")), write("pages/tides.html", broken), done],
      ...[write("pages/tides.html", lookupPage()), done],
      ...[write("pages/wind.html", page("Force 4")), write("pages/tides.html", lookupPage({ button: "Search" })), done],
    ],
    evaluator: [
      ...[...proveLookup("Look up"), done],
      ...[
        ...lookUp("Look up"),
        verdict("C1", false, "Brest gives No data."),
        ...proveText("C2", "/moon", "Full moon"),
        done,
      ],
      ...[...proveLookup("Search"), ...proveText("C3", "/wind", "Force 4"), done],
    ],
  });
  const project = createProject({
    env: agent.env,
    ...(await webApp({
      smoke: { defaults: { timeoutMs: 4000 } },
      files: {
        ...Object.fromEntries(
          ["tides", "moon", "wind"].map((name) => [`.harness/${name}.md`, `Add the ${name} page.`]),
        ),
        ".harness/tides.json": contract({ C1: LOOKUP }),
        ".harness/moon.json": contract({ C2: "The moon's phase is shown." }),
        ".harness/wind.json": contract({ C3: "The wind is shown." }),
      },
      recipe: {
        ...agent.recipe,
        schemaVersion: 3,
        prd: [".harness/tides.md", ".harness/moon.md", ".harness/wind.md"],
        eval: [".harness/tides.json", ".harness/moon.json", ".harness/wind.json"],
        validator: { enabled: true },
      },
    })),
  });
  const run = await project.cli(["run", "--json"]);

  expect(gradesOf(run)).toEqual([
    { C1: "judged pass" },
    { C1: "judged fail", C2: "judged pass" },
    { C1: "replayed pass", C2: "replayed pass" },
    { C1: "judged pass", C2: "replayed pass", C3: "judged pass" },
  ]);
  expect(run.code).toBe(0);
  expect(project.git("status", "--porcelain")).toBe("");
  const [lookupProof, ...others] = readdirSync(join(project.dir, ".harness/proofs")).sort();
  expect(others).toHaveLength(2);
  expect(project.read(`.harness/proofs/${lookupProof}`)).toContain(
    "steps:\n  - goto: /tides\n  - fill: Port\n    with: Brest\n    role: textbox\n  - click: Search\n    role: button\n  - see: High water at Brest\n",
  );

  const clone = join(project.outside, "clone");
  execFileSync("git", ["clone", "-q", project.dir, clone], { env: project.env });
  project.dir = clone;
  project.write({ "pages/tides.html": lookupPage({ button: "Search", answer: '"No data"' }) });
  const requests = agent.requests("evaluator").length;
  const validation = await project.cli(["validate", "--json"], {
    env: { PATH: process.env.PATH, ANTHROPIC_API_KEY: "" },
  });
  expect(gradesOf(validation)).toEqual([{ C1: "replayed fail", C2: "replayed pass", C3: "replayed pass" }]);
  expect(validation.open).toMatchObject([
    { id: "semantic:C1", message: expect.stringContaining("High water at Brest") },
  ]);
  expect(validation.code).toBe(1);
  expect(agent.requests("evaluator")).toHaveLength(requests);
});
