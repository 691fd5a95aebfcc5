import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pause, runUntil } from "../rig/pause.ts";
import { KILL_HARNESS, LESS_RECORDS, until, writeFiles } from "../rig/project.ts";
import { governed, PLAN, review, run, SUMMARY, subjects, task } from "./rig.ts";

const needs = (names, body) => `---\ndepends_on: [${names}]\n---\n${body}`;

test("a governance file runs a plan: context in, one commit a task, and the records written", async () => {
  const state = "# State\r\n\r\nMy notes.";
  const project = governed(
    {},
    {
      files: {
        [PLAN]:
          task("Write A & B", "<verify>test -f content/q3/content.mdx && test 1 -lt 2</verify>") +
          task("Publish it", "<verify>Stakeholders are told</verify>"),
        ".planning/phases/15-reports/15-RESEARCH.md": "Tides come twice a day.",
        ".planning/STATE.md": state,
        ".planning/ROADMAP.md": "- [ ] 15-05-PLAN.md: reports\n- [ ] 15-06-PLAN.md: later\n",
        ".claude/skills/house-style/SKILL.md": "---\nname: house-style\ndescription: How we write.\n---\nBe brief.\n",
        "CLAUDE.md": "Use British spelling.",
      },
      turns: [
        { write: { "content/q3/content.mdx": "# Summary\n```\n# Details\n```\n" } },
        { write: { "content/q3/content.mdx": "# Summary\n\nDetails\n---\n" } },
        {},
      ],
    },
  );
  const spec = ".claude/harness/writer.yaml";
  project.commit({
    [spec]: `${project.read(".harness/spec.yaml").replace(/^plan: .*\n/m, "")}
skill: house-style
integration: gsd
execution: { type: phase-executor, context_requirements: [RESEARCH.md (must exist), PLAN.md (current plan file)] }
context: { always_load: [CLAUDE.md, .cursorrules] }
validation: { output_format: markdown, required_sections: [Summary, Details] }
commit: { on: task-complete, message_format: "{skill}: {task}" }
state: { tracking: per-task-commit, resume: from-last-commit }
locking: { strategy: optimistic, conflict_resolution: checkpoint }
artifacts:
  - { path: "content/{slug}/content.mdx", created_by: task, tracked_in: SUMMARY.md }
  - { path: ".planning/phases/{phase}/{plan}-SUMMARY.md", created_by: plan-completion, tracked_in: STATE.md }
`,
    ".harness": null,
  });
  const { code, events } = await run(project, [spec]);
  expect(code).toBe(0);
  expect(subjects(project)).toEqual([
    "house-style: Write A & B",
    "house-style: Publish it",
    "harness: complete plan 15-05",
  ]);
  expect(project.git("for-each-ref", "refs/harness")).toContain("attempt-1");
  const [first, repair, second] = project.calls().map(({ prompt }) => prompt);
  for (const part of ["twice a day", "British spelling", "How we write"]) expect(first).toContain(part);
  expect(repair).toContain('has no heading "Details"');
  expect(second).toContain("Stakeholders are told");
  expect(events.filter(({ message }) => /unverified/.test(message)).map(({ message }) => message)).toEqual([
    expect.stringContaining('"Publish it"'),
  ]);

  expect(project.read(SUMMARY)).toMatch(
    /\| Publish it \| \w{7} \| unverified \|.*### Artifacts\n\n- content\/q3\/content\.mdx/s,
  );
  expect(project.read(".planning/STATE.md").startsWith(state)).toBe(true);
  expect(project.read(".planning/STATE.md")).toContain("- Plan: 15-05\r\n- Status: complete\r\n");
  expect(project.read(".planning/ROADMAP.md")).toMatch(
    /^- \[x\] 15-05-PLAN.md: reports\n- \[ \] 15-06-PLAN.md: later\n/,
  );

  const head = project.git("rev-parse", "HEAD");
  expect((await run(project, [spec])).code).toBe(0);
  expect([project.git("rev-parse", "HEAD"), project.git("status", "--porcelain")]).toEqual([head, ""]);
});

test("a folder runs in dependency order, and resumes after a kill that left a partial commit", async () => {
  const project = governed(
    { plan: "plans" },
    {
      files: {
        "plans/01-01-PLAN.md": "Finished long ago, with no tasks.",
        "plans/01-01-SUMMARY.md": "Done.",
        "plans/01-02-PLAN.md": needs("01-03", task("Second")),
        "plans/01-03-PLAN.md": needs("1", task("First")),
      },
      turns: [
        { write: { "first.md": "1" } },
        { write: { "half.md": "half" }, sh: "git add -A; git commit -qm 'feat(01-02): Second'", hang: true },
        { write: { "second.md": "2" } },
      ],
    },
  );
  const killed = project.start(["run"]);
  await until(() => existsSync(join(project.outside, "hanging")), "the agent to hang");
  killed.child.kill("SIGKILL");
  await killed.done;

  expect((await run(project)).code).toBe(0);
  expect(project.calls()).toHaveLength(3);
  expect(subjects(project)).toEqual([
    "feat(01-03): First",
    "harness: complete plan 01-03",
    "feat(01-02): Second",
    "harness: complete plan 01-02",
  ]);
  expect(project.git("show", "--format=", "--name-only", "HEAD~", "--", LESS_RECORDS)).toBe("half.md\nsecond.md");
});

test("a missing summary or context file is refused before anything is changed", async () => {
  const project = governed(
    { context: { must_exist: ["CONTEXT.md"] } },
    { files: { [PLAN]: needs("15-02", task("A")), [PLAN.replace("15-05", "15-02")]: task("B") } },
  );
  const unfinished = await run(project);
  expect(unfinished.code).toBe(2);
  expect(unfinished.stderr).toMatch(/15-05-PLAN\.md:2:1 {2}depends on 15-02.*15-02-SUMMARY\.md is missing/);
  project.commit({ [SUMMARY.replace("15-05", "15-02")]: "Done." });
  expect((await run(project)).stderr).toContain("The required context file CONTEXT.md is missing");
  expect(project.git("branch", "--show-current")).toBe("main");
});

test("an artifact that someone commits while the agent works is not silently written over", async () => {
  const turns = [{ write: { "report.md": "ours\n" }, sh: pause("GENERATE") }];
  const project = governed({ artifacts: ["report.md"] }, { turns });
  const started = await runUntil(project, "GENERATE");
  project.commit({ "report.md": "theirs\n" });
  const { gate } = (await started.finish()).events.at(-1);
  expect(gate.lines).toEqual(expect.arrayContaining(["-ours", "+theirs"]));
  await project.cli(["approve", "--choose", "theirs"]);
  expect([(await run(project)).code, project.git("show", "HEAD:report.md")]).toEqual([0, "theirs"]);
});

test.each([
  ["the run branch", "ours"],
  ["main", "theirs"],
  ["disk, uncommitted,", "theirs"],
])("an artifact that changed on %s pauses with both versions, and %s is committed", async (where, choice) => {
  const project = governed(
    { artifacts: ["reports/{slug}.md"] },
    { files: { [PLAN]: task("Draft") + review("Read it") }, turns: [{ write: { "reports/q3.md": "ours\n" } }] },
  );
  await run(project);
  if (where === "main") project.git("switch", "-q", "main");
  project[where.startsWith("disk") ? "write" : "commit"]({ "reports/q3.md": "theirs\n" });
  if (where === "main") project.git("switch", "-q", "-");

  const { gate } = await run(project);
  expect(gate).toMatchObject({ title: "Conflict: reports/q3.md changed under the run", options: ["ours", "theirs"] });
  expect(gate.lines).toEqual(expect.arrayContaining(["-ours", "+theirs"]));
  await project.cli(["approve", "--choose", choice]);
  const resolved = await run(project);
  expect(resolved.gate.title).toBe("Read it");
  expect(resolved.events.some(({ kind }) => kind === "recheck")).toBe(true);
  expect([project.git("show", "HEAD:reports/q3.md"), project.git("status", "--porcelain")]).toEqual([choice, ""]);
});

test("a kill while the summary is being committed loses nothing", async () => {
  const project = governed({}, { turns: [{ write: { "a.md": "a" } }] });
  const git = `#!/bin/sh
    case "$*" in *"update-ref -m"*) [ -e ${SUMMARY} ] && ${KILL_HARNESS} && exit 1;; esac
    PATH="${process.env.PATH}" exec git "$@"`;
  writeFiles(project.outside, { "bin/git": git });
  chmodSync(join(project.outside, "bin/git"), 0o755);
  const env = { PATH: `${join(project.outside, "bin")}:${process.env.PATH}` };
  expect((await project.cli(["run"], { env })).code).toBe(null);

  expect((await run(project)).code).toBe(0);
  expect(subjects(project)).toEqual(["feat(15-05): Write the report", "harness: complete plan 15-05"]);
  expect([project.calls().length, project.git("status", "--porcelain")]).toEqual([1, ""]);
});
