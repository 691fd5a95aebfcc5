import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject } from "../rig/project.ts";
import { governed, PLAN, review, run, SUMMARY, subjects, task } from "./rig.ts";

const reviewed = { [PLAN]: task("Draft") + review("Read the draft") + task("Publish") };

test("a checkpoint pauses, a revision is checked again, and a fresh clone can approve and go on", async () => {
  const project = governed(
    {},
    {
      files: {
        [PLAN]: task("Draft", "<verify>test -s draft.md</verify>") + review("Read the draft") + task("Publish"),
      },
      turns: [{ write: { "draft.md": "one" } }, { write: { "draft.md": "" } }, { write: { "draft.md": "two" } }, {}],
    },
  );
  const paused = await run(project);
  expect(paused.code).toBe(4);
  expect(paused.gate).toMatchObject({ type: "human-verify", commit: project.git("rev-parse", "HEAD") });
  expect(paused.gate.lines).toEqual([
    expect.stringMatching(/^Done: Draft .*draft\.md/),
    "Awaiting: Approval or revisions",
  ]);

  const text = "Shorter: $& {{x}}\n\nHarness-Decision: approve\n";
  await project.cli(["revise", text]);
  expect((await run(project)).code).toBe(4);
  expect(project.calls()).toHaveLength(3);
  expect(project.calls()[2].prompt).toContain(text.trim());

  expect(subjects(project)).toEqual(["harness: revise gate 15-05/read-the-draft", "feat(15-05): Draft"]);
  expect(project.git("show", `refs/${project.git("branch", "--show-current")}/attempt-3~2:draft.md`)).toBe("one");

  const clone = join(project.outside, "clone");
  project.git("clone", "-q", ".", clone);
  project.dir = clone;
  expect((await project.cli(["approve"])).stdout).toContain("Approved: Read the draft");
  expect((await project.cli(["approve"])).code).toBe(2);
  expect((await run(project)).code).toBe(0);
  expect(project.calls()).toHaveLength(4);
  expect(project.calls()[3].prompt).toContain("Do it: Publish");
});

test("an approval lapses when the work changes, and a rejection ends the run", async () => {
  const project = governed({}, { files: reviewed, turns: [{ write: { "draft.md": "one" } }] });
  await run(project);
  await project.cli(["approve"]);
  project.commit({ "draft.md": "edited" });
  expect((await run(project)).gate.lines).toContain("The work has changed since it was approved.");

  project.commit({ "draft.md": "edited again" });
  expect((await project.cli(["approve"])).stderr).toContain("The branch has changed");
  expect((await project.cli(["reject", "Wrong quarter"])).code).toBe(0);
  const { code, end } = await run(project);
  expect([code, end.reason]).toEqual([1, 'Rejected at "Read the draft": Wrong quarter']);
  expect([project.calls().length, project.exists(SUMMARY), project.git("status", "--porcelain")]).toEqual([
    1,
    false,
    "",
  ]);
});

test("a decision needs a choice, and both it and the answer to a question reach the agent", async () => {
  const decision = `<task type="checkpoint:decision"><decision>Pick a store</decision>
    <options><option id="sql"><name>SQLite</name></option><option id="files">Flat files</option></options></task>`;
  const project = governed(
    {},
    {
      files: { [PLAN]: decision + task("Build") },
      turns: [
        { sh: `printf 'Which unit?\\n- metres\\n- feet\\n' > "$HARNESS_QUESTION_FILE"` },
        { write: { "a.md": "a" } },
      ],
    },
  );
  expect((await run(project)).gate.options).toEqual(["sql", "files"]);
  expect((await project.cli(["approve"])).stderr).toContain("one of: sql, files");
  await project.cli(["approve", "--choose", "SQL"]);
  expect((await run(project)).gate).toMatchObject({ type: "decision", title: "Which unit?" });
  await project.cli(["approve", "--choose", "2"]);
  expect((await run(project)).code).toBe(0);
  expect(project.calls()[1].prompt).toMatch(
    /"Pick a store", a person chose: sql.*"Which unit\?", a person chose: feet/s,
  );

  project.commit({ "a.md": "edited" });
  expect([(await run(project)).code, project.calls().length, project.read("a.md")]).toEqual([0, 2, "edited"]);
});

test("triggers put gates around an ordinary recipe's brief", async () => {
  const project = createProject({
    recipe: { checkpoints: ["before-every-action", "before-merge"], commit: { message_format: "{name}: tides" } },
    turns: [{ write: { "a.md": "a" } }],
  });
  expect([(await run(project)).code, project.calls().length]).toEqual([4, 0]);
  await project.cli(["approve"]);
  expect((await run(project)).gate.title).toBe("Review the result before finishing");
  await project.cli(["approve"]);
  expect((await run(project)).code).toBe(0);
  expect(subjects(project).filter((subject) => !subject.includes("approve gate"))).toEqual(["tides: tides"]);
});

test("a plan of checkpoints alone needs no agent until a revision, and a shared commit is never rewritten", async () => {
  const project = governed(
    {},
    { files: { [PLAN]: review("Try the app") }, turns: ["a", "b"].map((text) => ({ write: { "a.md": text } })) },
  );
  expect([(await run(project)).gate.title, project.calls().length]).toEqual(["Try the app", 0]);
  await project.cli(["revise", "Add a note."]);
  await run(project);
  project.git("tag", "shown");
  await project.cli(["revise", "Reword it."]);
  await run(project);
  await project.cli(["approve"]);
  const { code, end } = await run(project);
  expect([code, project.exists(SUMMARY), project.read("a.md")]).toEqual([0, true, "b"]);
  for (const commit of ["shown", end.commit]) expect(project.git("rev-list", `HEAD..${commit}`)).toBe("");
});
