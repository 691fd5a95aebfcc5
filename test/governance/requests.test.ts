import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { webApp } from "../rig/app.ts";
import { click, fill, go, gradedProject, gradesOf, report, see } from "../rig/evaluation.ts";
import { createProject, until } from "../rig/project.ts";
import { LOOKUP, lookUp, lookupPage } from "../rig/tides.ts";
import { run } from "./rig.ts";

const KEPT = ".harness/tides.revisions.json";

test("a revision of a pass leads the prompt, is graded, outranks an assertion and survives a squash merge", async () => {
  const project = await gradedProject({
    assertions: { C1: LOOKUP },
    files: { ".harness/prd.md": "Add a tide table.\n" },
    turns: [
      { write: { "pages/tides.html": lookupPage() } },
      { write: { "pages/tides.html": lookupPage({ answer: '"Next tide at " + port.value' }) } },
    ],
  });
  project.evaluator({ C1: lookUp() });
  expect(gradesOf(await run(project))).toEqual([{ C1: "judged pass" }]);

  const clone = join(project.outside, "clone");
  project.git("clone", "-q", ".", clone);
  project.dir = clone;
  const request = 'Say "Next tide", not "High water". {{prd}}';
  expect((await project.cli(["revise", request])).code).toBe(0);
  const revised = [go("/tides"), fill("Port", "Brest"), click("Look up"), see("Next tide at Brest"), report()];
  project.evaluator({ C1: revised, "revision-1": revised });
  const result = await run(project);
  expect([result.code, gradesOf(result)]).toEqual([0, [{ C1: "judged pass", "revision-1": "judged pass" }]]);
  expect(project.calls()[1].prompt.split("## The brief")[0]).toContain(`<request>\n${request}\n</request>`);
  expect(project.evaluations()[0].prompt).toMatch(/the later words win.*revision-1: Say "Next tide"/s);

  const branch = project.git("branch", "--show-current");
  project.git("switch", "-q", "main");
  project.git("merge", "-q", "--squash", branch);
  project.commit({}, "Tides");
  const validated = await project.cli(["validate", "--json"]);
  expect(gradesOf(validated)).toEqual([{ C1: "replayed pass", "revision-1": "replayed pass" }]);
  expect((await project.cli(["revise", "More"])).stderr).toContain("main is not a run branch");
});

test("a new brief beside the old contract is itself graded, and a repair is told of it once", async () => {
  const project = await gradedProject({
    assertions: { C1: LOOKUP },
    files: { "pages/tides.html": lookupPage() },
    turns: [{ write: { "moon.js": "// todo" } }],
  });
  project.commit({ ".harness/prd.md": "Show the phase of the moon.\n" });
  project.evaluator({ C1: lookUp(), "whole-brief": [go("/"), report({ passed: false, summary: "No moon." })] });
  const { code, open } = await run(project, ["--max-attempts", "2"]);
  expect([code, open.map(({ id }) => id)]).toEqual([1, ["semantic:whole-brief"]]);
  expect(project.evaluations()[0].prompt).toContain("Show the phase of the moon.");
  expect(project.calls()[1].prompt.split("No moon.")).toHaveLength(2);
});

test("with no evaluator, a revision follows a failure, must change something, and is called ungraded", async () => {
  const project = createProject({
    recipe: { requiredFiles: ["b.md"], maxAttempts: 1 },
    turns: [
      { write: { "a.md": "a" } },
      { write: { "b.md": "b" }, sh: "echo It needs an API key." },
      { sh: "echo A check requires b.md." },
      { write: { "c.md": "c" } },
    ],
  });
  expect((await run(project)).code).toBe(1);
  await project.cli(["revise", "Use metres."]);
  const passed = await project.cli(["run"]);
  expect(project.calls()[1].prompt).toMatch(/^## The request.*Use metres\..*What was wrong.*b\.md/s);
  expect(passed.stdout).toMatch(/Run PASSED\n {2}Only general checks ran for revision-1.*│ It needs an API key\./s);

  await project.cli(["revise", "Delete b.md."]);
  const declined = await run(project);
  expect([declined.code, declined.end.fault.remedy]).toEqual([3, expect.stringContaining(KEPT)]);
  project.commit({ [KEPT]: { revisions: JSON.parse(project.read(KEPT)).revisions.slice(0, 1) } });
  expect([(await run(project)).code, project.calls().length]).toEqual([0, 3]);

  project.commit({ ".harness/prd.md": "Add a tide table.\nAdd a legend.\n" });
  expect((await run(project)).code).toBe(0);
  expect(project.calls()[3].prompt).toMatch(/Use metres\..*already in the project.*\n\+Add a legend\./s);
});

test("a test that a revision outdates goes to a person at once", async () => {
  const label = (text) => ({ "label.txt": text, "test/label.sh": `grep -q ${text} label.txt` });
  const project = createProject({
    recipe: {
      baseline: {
        commands: [
          { name: "install", command: "true" },
          { name: "test", command: "sh test/label.sh" },
        ],
      },
    },
    files: label("metres"),
    turns: [{ write: { "a.md": "a" } }, { write: label("feet"), sh: "echo The test expected metres." }],
  });
  await run(project);
  await project.cli(["revise", "Use feet."]);
  const { code, gate } = await run(project);
  expect([code, project.calls().length]).toEqual([4, 2]);
  expect(gate.lines).toContain("The agent says: The test expected metres.");
});

test("a question costs no attempt, and the review after it has the files, a picture and a way to the app", async () => {
  const project = createProject({
    ...(await webApp({
      smoke: { routes: [{ path: "/" }, { path: "/tides" }] },
      recipe: { checkpoints: ["before-merge"] },
    })),
    turns: [
      {
        write: { "early.md": "a" },
        sh: `printf 'Which unit?\\n- metres\\n- feet\\n' > "$HARNESS_QUESTION_FILE"; echo 'Which unit?'`,
      },
      { write: { "pages/tides.html": lookupPage() }, sh: "echo Set TIDE_KEY." },
    ],
  });
  const asked = await project.cli(["run"]);
  expect(asked.stdout).toContain("Which unit?\n    1. metres\n    2. feet\n");
  expect(asked.stdout.split("Which unit?")).toHaveLength(2);
  expect(project.calls()[0].prompt).not.toContain("Nobody will answer");
  await project.cli(["approve", "--choose", "2"]);

  const { gate } = await run(project);
  expect(project.git("log", "--format=%s", "--grep=Harness-Verdict")).toBe("harness: run attempt 1 passed");
  expect(gate.lines[0]).toContain("early.md, pages/tides.html");
  const { diff, open, screenshots, lastWords } = gate.review;
  expect(lastWords).toEqual(["Set TIDE_KEY."]);
  expect(screenshots.map(({ of, path }) => [of, existsSync(path)])).toEqual([["/tides", true]]);
  expect(project.git(...diff.replaceAll('"', "").split(" ").slice(1))).toContain("+++ b/pages/tides.html");

  project.write({ "pages/tides.html": "An edit that nothing has judged" });
  const { child, seen, done } = project.start(open.split(" ").slice(1));
  await until(() => seen.stdout.includes("Ctrl-C") || child.exitCode !== null);
  const url = /http\S+/.exec(seen.output)[0];
  expect(await (await fetch(`${url}/tides`)).text()).toContain("Look up");
  child.kill("SIGINT");
  expect((await done).code).toBe(0);
  await expect(fetch(url)).rejects.toThrow();
});

test("a secret that is typed into a revision is not committed", async () => {
  const files = { ".gitignore": ".env", ".env": "MAPS_TOKEN=k3Jd9sLq0PzX7vBn" };
  const project = createProject({ files, turns: [{ write: { "a.js": "" } }] });
  await project.cli(["run"]);
  await project.cli(["revise", "Use k3Jd9sLq0PzX7vBn for the map"]);
  const committed = project.git("show", "HEAD");
  expect([committed.includes("Use [REDACTED] for the map"), committed.includes("k3Jd9")]).toEqual([true, false]);
});
