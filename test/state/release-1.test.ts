// Each sample is a project as the first release left it. Users hold such data, so a sample is never edited or remade.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { gradesOf } from "../rig/evaluation.ts";
import { fakeCursor } from "../rig/fake-cursor.ts";
import { BAD, GOOD, ofType, subjects } from "../rig/feature.ts";
import { signerFiles, startHedera } from "../rig/hedera.ts";
import { createProject, LESS_RECORDS, ROOT } from "../rig/project.ts";

/** The samples' recipes start the scripted agent through `sh` and `$RIG`, so its log of calls has no prompts. */
const SAVE_PROMPT = 'cp "$HARNESS_PROMPT_FILE" "$OUTSIDE/prompt"';

/** Fills in each `<name>`, which stands for what differs between machines. */
function readSample(name, values) {
  const text = readFileSync(join(import.meta.dirname, "release-1", `${name}.yaml`), "utf8");
  return parse(text.replace(/<(\w+)>/g, (placeholder, key) => values[key] ?? placeholder));
}

/** A sample holds `files`, the times of those that a ledger names, git's `indexes`, and its `objects` by type and id. */
function openSample(name, { turns, env } = {}) {
  const project = createProject({ turns, env: { RIG: join(ROOT, "test/rig"), ...env } });
  const {
    files,
    modifiedAt = {},
    indexes,
    objects,
  } = readSample(name, { outside: project.outside.replaceAll("\\", "/") });
  const git = (args, input = "", more = {}) =>
    execFileSync("git", args, { cwd: project.dir, env: { ...project.env, ...more }, input, encoding: "utf8" }).trim();

  rmSync(project.dir, { recursive: true });
  mkdirSync(project.dir);
  git(["init", "-q", "--template="]);
  project.write(files);
  for (const [path, ms] of Object.entries(modifiedAt)) utimesSync(join(project.dir, path), ms / 1000, ms / 1000);
  for (const [type, byId] of Object.entries(objects)) {
    const store = type === "tree" ? ["mktree", "--missing"] : ["hash-object", "-w", "-t", type, "--stdin"];
    for (const [id, content] of Object.entries(byId)) expect(git(store, content)).toBe(id);
  }
  for (const [path, entries] of Object.entries(indexes)) {
    git(["update-index", "--index-info"], entries, { GIT_INDEX_FILE: join(project.dir, path) });
    git(["update-index", "-q", "--refresh"], "", { GIT_INDEX_FILE: join(project.dir, path) });
  }
  return project;
}

/** Continues the sample's run, which must pass on its own branch and leave a clean checkout. */
async function runToPass(project) {
  const branch = project.git("branch", "--show-current");
  const main = project.git("rev-parse", "main");
  const result = await project.cli(["run", "--json"]);
  expect(result.code, result.output).toBe(0);
  expect(project.git("status", "--porcelain", "--branch")).toBe(`## ${branch}`);
  expect(project.git("rev-parse", "main")).toBe(main);
  return result;
}

const changes = (project) =>
  project.git("diff", "--name-status", "--no-renames", "main", "HEAD", "--", LESS_RECORDS).split("\n");
const openByAttempt = (result) => ofType(result, "attempt.finished").map(({ open }) => open.map(({ id }) => id));

test("a failed run is shown, reported and continued with its open findings", async () => {
  const project = openSample("failed", { turns: [{ ...GOOD, sh: SAVE_PROMPT }] });
  const failed = project.git("rev-parse", "HEAD");
  const status = JSON.parse((await project.cli(["status", "--json"])).stdout);
  expect(status).toMatchObject({ state: "finished", run: { result: "failed", commit: failed } });
  const report = (await project.cli(["report"])).stdout.trim();
  expect(readFileSync(report, "utf8")).toContain("the tide is not high");

  const result = await runToPass(project);
  expect(ofType(result, "run.started")).toMatchObject([{ runId: status.run.runId, cycle: 1 }]);
  expect(ofType(result, "attempt.finished")).toMatchObject([{ attempt: 2, fixed: ["command:build"] }]);
  expect(project.read("../prompt")).toContain("the tide is not high");
  expect(project.git("rev-parse", "HEAD~")).toBe(failed);
  expect(changes(project)).toEqual(["A\tsrc/ports.js", "A\tsrc/tide.js"]);
});

/** The failed run as release 1 would have left it for a recipe named 潮汐, in the same project or in a clone. */
function openChineseSample({ isClone, turns }) {
  const project = openSample("failed", { turns });
  const old = project.git("branch", "--show-current");
  const branch = old.replace("tides", "feature");
  project.write({ ".harness/spec.yaml": project.read(".harness/spec.yaml").replace("name: tides", "name: 潮汐") });
  project.git("commit", "-qa", "--amend", "-m", project.git("log", "-1", "--format=%B").replace(old, branch));
  project.git("branch", "-m", branch);
  const runs = ".git/hedera-harness/root/runs";
  const [runId] = readdirSync(join(project.dir, runs));
  for (const path of ["run.json", "journal.jsonl"].map((name) => `${runs}/${runId}/${name}`)) {
    project.write({ [path]: project.read(path).replaceAll(old, branch).replaceAll('"name":"tides"', '"name":"潮汐"') });
  }
  if (isClone) project.write({ ".git/hedera-harness": null });
  return project;
}

test.each([false, true])(
  "a run on harness/run-feature-* belongs to its own name alone (clone: %s)",
  async (isClone) => {
    const project = openChineseSample({ isClone, turns: [GOOD] });
    const branch = project.git("branch", "--show-current");
    project.commit({ ".harness/moon.yaml": project.read(".harness/spec.yaml").replace("潮汐", "月相") });
    const other = await project.cli(["run", ".harness/moon.yaml", "--continue", branch]);
    expect([other.code, other.output]).toEqual([2, expect.stringContaining("made from another recipe")]);

    await runToPass(project);
    const again = await project.cli(["run", "--new"]);
    expect([again.code, project.calls().length]).toEqual([0, 1]);
  },
);

test("a paused gate can be approved, and the run goes on with the next task", async () => {
  const project = openSample("paused", { turns: [{ sh: `${SAVE_PROMPT}; cp draft.md published.md` }] });
  expect((await project.cli(["status"])).stdout).toMatch(/paused.*Read the draft/s);
  expect((await project.cli(["approve"])).stdout).toContain("Approved: Read the draft");

  await runToPass(project);
  expect([project.calls().length, project.read("../prompt")]).toEqual([1, expect.stringContaining("Do it: Publish")]);
  expect(subjects(project).filter((subject) => subject.startsWith("feat"))).toEqual([
    "feat(15-05): Draft",
    "feat(15-05): Publish",
  ]);
  expect(project.git("show", "HEAD:published.md")).toBe("Tides");
});

test("a gate that asks whose version of a file stays can be answered", async () => {
  const project = openSample("paused-on-conflict");
  expect((await project.cli(["status"])).stdout).toMatch(/paused.*report\.md/s);
  expect((await project.cli(["approve", "--choose", "theirs"])).code).toBe(0);

  await runToPass(project);
  expect([project.calls().length, project.git("show", "HEAD:report.md")]).toEqual([0, "theirs"]);
});

test("a recorded proof replays, and a passed run passes again with no attempt", async () => {
  const project = openSample("passed");
  const passed = project.git("rev-parse", "HEAD");
  const validation = await project.cli(["validate", "--json"]);
  expect([validation.code, gradesOf(validation)], validation.output).toEqual([0, [{ lookup: "replayed pass" }]]);

  expect(ofType(await runToPass(project), "attempt.started")).toEqual([]);
  expect([project.calls(), project.git("rev-parse", "HEAD")]).toEqual([[], passed]);
});

test("killed during GENERATE: all the work is kept, the .env goes back, and the user's checks decide", async () => {
  const project = openSample("killed-in-generate", { turns: [BAD, GOOD] });
  expect(project.exists(".env")).toBe(false);

  expect(openByAttempt(await runToPass(project))).toEqual([["command:build"], []]);
  expect(project.read(".env")).toBe("NETWORK=testnet\n");
  expect(changes(project)).toEqual(["A\tsrc/committed.js", "A\tsrc/tide.js", "A\tsrc/uncommitted.js"]);
  expect(subjects(project)).toEqual(["harness: run attempt 1 failed", "harness: run attempt 2 passed"]);
});

test("killed during a check: the hidden file goes back, and GENERATE is not paid for twice", async () => {
  const project = openSample("killed-in-check");
  expect(project.exists("notes.tmp")).toBe(false);

  const result = await runToPass(project);
  expect(ofType(result, "command.finished")).toContainEqual(expect.objectContaining({ name: "build", exitCode: 0 }));
  expect([project.read("notes.tmp"), project.calls()]).toEqual(["Ask about Brest\n", []]);
  expect(changes(project)).toEqual(["A\tsrc/tide.js"]);
});

test("killed while the work was shelved: it comes back, and the baseline is still checked", async () => {
  const project = openSample("killed-while-shelved", { turns: [{ ...GOOD, sh: "test -f src/ports.js" }] });
  expect(project.git("status", "--porcelain")).toBe("");

  expect(ofType(await runToPass(project), "baseline.finished")).toMatchObject([{ passed: true }]);
  expect(changes(project)).toEqual(["M\tREADME.md", "D\told.txt", "A\tsrc/ports.js", "A\tsrc/tide.js"]);
});

test("killed under Cursor's overlay: the user's file goes back, and the overlay is not taken for work", async () => {
  const grading = [
    { tool: "browser_navigate", input: { url: "/tides" } },
    { tool: "expect", input: { assertion: "C1", see: "High tide" } },
    { tool: "report_assertion", input: { assertion: "C1", passed: true, summary: "It is shown." } },
  ].map((step) => ({ mcp: "playwright", ...step }));
  const project = openSample("killed-under-overlay", { env: fakeCursor({ evaluator: [grading] }).env });
  expect(project.read(".cursor/mcp.json")).not.toContain("docs-server");

  expect(gradesOf(await runToPass(project))).toEqual([{ C1: "judged pass" }]);
  expect(project.read(".cursor/mcp.json")).toBe('{ "mcpServers": { "docs": { "command": "docs-server" } } }\n');
  expect([".cursor/hooks.json", ".cursor/cli.json"].filter(project.exists)).toEqual([]);
  expect(changes(project).filter((change) => !change.includes(".harness/proofs/"))).toEqual(["A\tpages/tides.html"]);
  expect(project.calls().map(({ role }) => role)).toEqual(["evaluator"]);
});

test("interrupted with uncommitted work: the agent carries on in the same files, and the checkout follows", async () => {
  const sh = "echo '// high' >> src/tide.js; echo 'second half' >> README.md";
  const project = openSample("interrupted", { turns: [{ sh }] });

  await runToPass(project);
  expect(project.read("src/tide.js")).toBe("// first half\n// high\n");
  expect(project.read("README.md")).toBe("Tides\nfirst half\nsecond half\n");
  expect(subjects(project)).toEqual(["harness: run attempt 1 passed"]);
});

test("a saved signer is used again, and its funds are swept back", async () => {
  const hedera = await startHedera();
  const signer = hedera.addAccount();
  const project = createProject({
    env: hedera.env,
    recipe: { chainValidation: hedera.chainValidation() },
    turns: [GOOD],
  });
  project.write(readSample("signer", signer).files);

  const { code, output } = await project.cli(["run"]);
  expect([code, output]).toEqual([0, expect.stringContaining(`Reusing the signer ${signer.id}`)]);
  expect(output).not.toContain(signer.secret);
  expect([hedera.signers(), hedera.stranded(), signerFiles(project.dir)]).toEqual([[], -10, []]);
  expect(project.git("status", "--porcelain", "--branch")).toMatch(/^## harness\/run-tides-\w+$/);
});
