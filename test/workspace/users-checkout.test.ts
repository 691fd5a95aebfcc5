import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { basename, join, relative } from "node:path";
import { parseEnv } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { page, webApp } from "../rig/app.ts";
import { BAD, featureProject, GOOD, notices, ofType, openIds, tracked } from "../rig/feature.ts";
import { pause, pauseOnWork, runUntil } from "../rig/pause.ts";
import { LESS_RECORDS, until } from "../rig/project.ts";

const RUN = ["run", "--json"];
const WORK = { ...GOOD, sh: pause("GENERATE") };
const HALF = { write: { "src/half.js": "// half\n" }, sh: pause("GENERATE") };
const BUILD = { name: "build", command: "node build.cjs" };
const checks = (...commands) => ({ ".harness/validators/yarn.json": { commands } });
const secret = () => `a1${randomBytes(15).toString("hex")}`;

/** A project that can be held in GENERATE and in ASSERT. */
function usersProject({ files = {}, turns = [WORK], ...rest } = {}) {
  return featureProject({
    files: {
      ".gitignore": "node_modules\n.env\n.env.local\nprivate\n",
      "README.md": "Tides\n",
      ...checks({ name: "pause", command: pauseOnWork("ASSERT") }, BUILD),
      ...files,
    },
    turns,
    ...rest,
  });
}

/** Only a project that is to be held in SMOKE pays for a browser. */
async function projectFor(stage, files = {}) {
  if (stage !== "SMOKE") return usersProject({ files });
  const app = await webApp({ files });
  const wait = `require("node:child_process").execSync(${JSON.stringify(pauseOnWork("SMOKE"))})`;
  app.files["server.cjs"] += `server.once("request", () => ${wait});\n`;
  return usersProject(app);
}

function expectPass(result) {
  const end = ofType(result, "run.finished")[0];
  expect(result.code, `${JSON.stringify(end)}\n${result.stderr}`).toBe(0);
  return end;
}

const filesBelow = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
const contentsOf = (files) => Object.fromEntries(files.map((file) => [file, readFileSync(file, "latin1")]));
const readAll = (project, files) => Object.fromEntries(Object.keys(files).map((path) => [path, project.read(path)]));
const changedBy = (project, branch) =>
  project.git("diff", "--name-only", `main...${branch}`, "--", LESS_RECORDS).split("\n");
const currentBranch = (project) => project.git("branch", "--show-current");

describe("the user keeps working", () => {
  test.each([
    ["GENERATE", "main"],
    ["GENERATE", "mine"],
    ["ASSERT", "main"],
    ["SMOKE", "mine"],
  ])("in %s they switch to %s and commit, and only the run's branch moves", async (stage, branch) => {
    const project = await projectFor(stage);
    project.git("branch", "mine");
    const run = await runUntil(project, stage);
    project.git("switch", "-q", branch);
    project.commit({ "mine.txt": "mine" });
    const tips = project.git("rev-parse", "main", "mine");

    expect(expectPass(await run.finish()).commit).toBe(project.git("rev-parse", run.branch));
    expect([project.git("rev-parse", "main", "mine"), currentBranch(project)]).toEqual([tips, branch]);
    expect(changedBy(project, run.branch)).toEqual(["src/tide.js"]);
    expect([project.git("status", "--porcelain"), project.exists("src")]).toEqual(["", false]);
  });

  test.each(["GENERATE", "ASSERT", "SMOKE"])(
    "in %s their edits stay theirs, and their commit on the run branch joins the work",
    async (stage) => {
      const project = await projectFor(stage, { ".env": "A=1\n" });
      const run = await runUntil(project, stage);
      project.write({ "shared.txt": "shared" });
      project.git("add", "shared.txt");
      project.git("commit", "-qm", "Share a file");
      const commit = project.git("rev-parse", "HEAD");
      const edits = { "README.md": "unshared", "note.md": "unshared", "private/db": "unshared", ".env": "A=1\nB=2\n" };
      project.write(edits);

      expect(expectPass(await run.finish()).commit).toBe(project.git("rev-parse", "HEAD"));
      expect(readAll(project, { ...edits, ...GOOD.write })).toEqual({ ...edits, ...GOOD.write });
      expect(project.git("status", "--porcelain")).toBe("M README.md\n?? note.md");
      expect(project.git("rev-list", "HEAD")).toContain(commit);
      expect(changedBy(project, run.branch)).toEqual(["shared.txt", "src/tide.js"]);
      expect(project.git("log", "-p", "-m", "--all")).not.toContain("unshared");
      expect(project.calls()).toHaveLength(1);
    },
  );

  test("a commit that they make during the checks is judged too", async () => {
    const files = checks({ name: "sound", command: `${pauseOnWork("ASSERT")}; test ! -e broken.txt` });
    const project = usersProject({ files });
    const run = await runUntil(project, "ASSERT", ["--max-attempts", "1"]);
    project.write({ "broken.txt": "" });
    project.git("add", "broken.txt");
    project.git("commit", "-qm", "Break it");

    const result = await run.finish();
    expect([result.code, openIds(result)]).toEqual([1, ["command:sound"]]);
    expect(ofType(result, "attempt.started").map(({ kind }) => kind)).toContain("recheck");
  });

  test.each(["project", "worktree"])(
    "a remote, a hook, a popped stash and a deleted branch, in their %s, are left alone and blamed on nobody",
    async (place) => {
      const project = usersProject();
      const git = (...args) => project.git("-C", join(project.outside, place), ...args);
      project.git("worktree", "add", "-q", "../worktree");
      project.git("branch", "merged");
      project.write({ "README.md": "stashed" });
      project.git("stash", "-q");
      const run = await runUntil(project, "GENERATE");
      git("remote", "add", "origin", "../elsewhere");
      git("stash", "pop", "-q");
      git("branch", "-qd", "merged");
      project.write({ ".git/hooks/pre-push": "#!/bin/sh\n" });
      const settings = readAll(project, { ".git/config": "", ".git/hooks/pre-push": "" });

      const result = await run.finish();
      expectPass(result);
      expect([...notices(result, "undone"), ...notices(result, "review")]).toEqual([]);
      expect(readAll(project, settings)).toEqual(settings);
      expect([git("stash", "list"), git("branch", "--list", "merged")]).toEqual(["", ""]);
      expect([project.read(`../${place}/README.md`), changedBy(project, run.branch)]).toEqual([
        "stashed",
        ["src/tide.js"],
      ]);
    },
  );

  test.each([
    ["an edit", "README.md", {}, ["restore", "README.md"]],
    ["an untracked file", "docs.md", {}, ["clean", "-fq", "docs.md"]],
    ["an ignored file", "private/db", { ".gitignore": "node_modules\n" }, ["clean", "-fxq", "private/db"]],
  ])("%s in the way leaves the branch behind, and the printed command catches up", async (_, path, more, giveWay) => {
    const project = usersProject({ turns: [{ ...WORK, write: { ...GOOD.write, ...more, [path]: "the agent's" } }] });
    const run = await runUntil(project, "GENERATE");
    project.write({ [path]: "the user's" });

    const { commit, next } = expectPass(await run.finish());
    expect([project.read(path), project.exists("src")]).toEqual(["the user's", false]);
    expect(project.git("rev-parse", "HEAD")).toBe(project.git("rev-parse", "main"));
    expect(next[0]).toMatch(/^git merge /);

    // A plain `git merge` overwrites an ignored file without a word.
    const catchUp = () => spawnSync(next[0], { shell: true, cwd: project.dir, env: project.env }).status;
    expect([catchUp() === 0, project.read(path)]).toEqual([false, "the user's"]);
    project.git(...giveWay);
    expect([catchUp(), project.git("rev-parse", run.branch), project.read(path)]).toEqual([0, commit, "the agent's"]);
  });
});

describe("the user's ignored files", () => {
  const SHOW_ENV = checks({ name: "env", command: 'cat .env > "$OUTSIDE/checked.env"' });

  test.each(["cp .env.example .env.local; mkdir -p private; echo 0 > private/app.db", "git clean -fdxq"])(
    "are the same after the agent runs: %s",
    async (careless) => {
      const own = {
        ".env.local": `API_KEY=${secret()}\n`,
        "private/keystore": "{}",
        "private/app.db": randomBytes(99),
      };
      const project = usersProject({
        files: { ...own, ".env.example": "API_KEY=\n" },
        turns: [{ sh: `${careless}; mkdir src; echo // high > src/tide.js` }],
      });
      const paths = Object.keys(own).map((path) => join(project.dir, path));
      const before = contentsOf(paths);
      expectPass(await project.cli(RUN));
      expect(contentsOf(paths)).toEqual(before);
    },
  );

  test("an env file that links to a shared one reaches the checks, and the agent cannot write through it", async () => {
    const shared = `API_KEY=${secret()}\n`;
    const project = usersProject({ files: SHOW_ENV, turns: [{ ...GOOD, sh: "echo API_KEY=x > .env.local" }] });
    project.write({ "../shared.env": shared });
    for (const name of [".env", ".env.local"]) symlinkSync("../shared.env", join(project.dir, name));

    expectPass(await project.cli(RUN));
    expect([project.read("../shared.env"), project.read("../checked.env")]).toEqual([shared, shared]);
    expect(readlinkSync(join(project.dir, ".env"))).toBe("../shared.env");
  });

  test("the agent's env files keep their names, public values and agentEnv, while the checks get it all", async () => {
    const [key, rpcKey, oldKey, nestedKey, handed] = Array.from({ length: 5 }, secret);
    const visible = `NETWORK=testnet\nACCOUNT_ID=0.0.1234\nAPI=https://example.com/api\nNEXT_PUBLIC_TITLE=Tides\nMAPS_TOKEN=${handed}\n`;
    const env = `${visible}OPERATOR=${key}\nRPC=https://example.com/v2/${rpcKey}\n# OPERATOR=${oldKey}\n`;
    const project = usersProject({
      files: { ...SHOW_ENV, ".env": env, "web/index.js": "", "web/.env.local": `API_KEY=${nestedKey}\n` },
      recipe: { workspace: { agentEnv: ["MAPS_TOKEN"] } },
      turns: [{ ...GOOD, sh: 'cp -RL . "$OUTSIDE/seen"' }],
    });

    expectPass(await project.cli(RUN));
    expect(parseEnv(project.read("../seen/.env"))).toEqual({ ...parseEnv(visible), OPERATOR: "", RPC: "" });
    expect(parseEnv(project.read("../seen/web/.env.local"))).toEqual({ API_KEY: "" });
    const seen = JSON.stringify([contentsOf(filesBelow(join(project.outside, "seen"))), project.calls()]);
    expect([key, rpcKey, oldKey, nestedKey].filter((value) => seen.includes(value))).toEqual([]);
    expect([project.read("../checked.env"), project.read(".env")]).toEqual([env, env]);
  });
});

describe("env files and secrets", () => {
  test("one in a folder that git has nothing of, and one made during the run, both reach the checks", async () => {
    const files = { ...checks({ name: "env", command: "cat config/.env .env.local" }), "config/.env": "A=1\n" };
    const project = usersProject({ files });
    const run = await runUntil(project, "GENERATE", ["--max-attempts", "1"]);
    project.write({ ".env.local": "B=2\n" });
    expectPass(await run.finish());
  });

  test("a secret that a check writes into a source file does not reach the agent", async () => {
    const token = secret();
    const project = usersProject({
      files: {
        ...checks({ name: "config", command: "test -e fixed || cp .env config.js" }),
        ".env": `API_TOKEN=${token}\n`,
      },
      turns: [GOOD, { sh: 'cp -R . "$OUTSIDE/seen"; touch fixed' }],
    });
    expectPass(await project.cli(RUN));
    expect(JSON.stringify(contentsOf(filesBelow(join(project.outside, "seen"))))).not.toContain(token);
  });
});

describe("side by side", () => {
  test("the user's dev server on the app's port sees no unfinished work, and is not graded or stopped", async () => {
    const app = await webApp({ smoke: { routes: [{ path: "/", expect: { visibleText: ["High tide"] } }] } });
    const write = { ...GOOD.write, "pages/index.html": page("<p>High tide</p>") };
    const project = usersProject({ ...app, turns: [{ ...WORK, write }] });
    const url = new URL(app.files[".harness/validators/smoke.yaml"].server.url);
    const server = spawn(process.execPath, ["server.cjs"], { cwd: project.dir, env: { PORT: url.port } });
    onTestFinished(() => void server.kill());
    await once(server.stdout, "data");
    const shown = async () => (await fetch(url)).text();

    const run = await runUntil(project, "GENERATE");
    expect(await shown()).toContain("Welcome");
    expectPass(await run.finish());
    expect(await shown()).toContain("High tide");
  });

  test("validate judges the user's files while the run judges the agent's", async () => {
    const project = usersProject();
    const run = await runUntil(project, "ASSERT");
    project.write(BAD.write);
    const validated = await project.cli(["validate", "--json"]);
    expect(validated.code, validated.stderr).toBe(1);
    expect([openIds(validated), project.read("src/tide.js")]).toEqual([["command:build"], "// low\n"]);

    expect(project.git("show", `${expectPass(await run.finish()).commit}:src/tide.js`)).toBe("// high");
    expect([project.calls().length, project.read("src/tide.js")]).toEqual([1, "// low\n"]);
  });

  test("two validations of an app that insists on its port take turns", async () => {
    const app = await webApp();
    const { port } = new URL(app.files[".harness/validators/smoke.yaml"].server.url);
    app.files["server.cjs"] = app.files["server.cjs"].replace("process.env.PORT ?? 0", port);
    const project = usersProject({ ...app, files: { ...app.files, ...GOOD.write } });
    project.git("clone", "-q", ".", "../clone");
    const results = await Promise.all(
      [project.dir, join(project.outside, "clone")].map((cwd) => project.cli(["validate"], { cwd })),
    );
    expect(results.map(({ code }) => code)).toEqual([0, 0]);
  });

  test("two features run at once, status lists both, and a second run of either is refused", async () => {
    const turn = (name) => ({
      write: { [`src/${name}.js`]: "// high" },
      sh: `pwd -P > "$OUTSIDE/${name}.cwd"; ${pause(name)}`,
    });
    const project = usersProject({ turns: [turn("tide"), turn("moon")] });
    const moonRecipe = project.read(".harness/spec.yaml").replace("name: tides", "name: moon");
    project.commit({ ".harness/moon.yaml": moonRecipe.replace("src/tide.js", "src/moon.js") });
    const tide = await runUntil(project, "tide");
    project.git("switch", "-q", "main");
    const moon = await runUntil(project, "moon", [".harness/moon.yaml"]);

    const folders = ["tide", "moon"].map((name) => project.read(`../${name}.cwd`).trim());
    expect([tide.agentWorkspace, moon.agentWorkspace]).toEqual(folders);
    const { runs } = JSON.parse((await project.cli(["status", "--json"])).stdout);
    expect(Object.fromEntries(runs.map((run) => [run.branch, [run.state, run.agentWorkspace]]))).toEqual({
      [tide.branch]: ["running", folders[0]],
      [moon.branch]: ["running", folders[1]],
    });
    const { stdout } = await project.cli(["status"]);
    for (const fact of [tide.branch, moon.branch, ...folders]) expect(stdout).toContain(fact);

    const refused = await project.cli(["run", "--continue", tide.branch]);
    expect([refused.code, refused.output]).toEqual([2, expect.stringContaining(String(tide.pid))]);
    expect(currentBranch(project)).toBe(moon.branch);

    for (const result of await Promise.all([tide.finish(), moon.finish()])) expectPass(result);
    expect([tide, moon].map(({ branch }) => changedBy(project, branch))).toEqual([["src/tide.js"], ["src/moon.js"]]);
  });
});

describe("unfinished work", () => {
  const WHOLE = ["src/half.js", "src/tide.js"];

  async function stoppedHalfWay(signal, options = {}) {
    const project = usersProject({ turns: [HALF, GOOD], ...options });
    const run = await runUntil(project, "GENERATE");
    await run.stop(signal);
    return { project, branch: run.branch };
  }

  test("waits for someone who switched away and ran something else", async () => {
    const { project, branch } = await stoppedHalfWay("SIGINT");
    project.git("switch", "-q", "main");
    expect(project.git("status", "--porcelain")).toBe("");
    expectPass(await project.cli(RUN));
    expect(changedBy(project, "HEAD")).toEqual(["src/tide.js"]);

    expectPass(await project.cli([...RUN, "--continue", branch]));
    expect([currentBranch(project), changedBy(project, "HEAD")]).toEqual([branch, WHOLE]);
  });

  test("is not mixed with what the user edits after kill -9", async () => {
    const { project, branch } = await stoppedHalfWay("SIGKILL");
    const edits = { "README.md": "mine", "note.md": "mine", ".env": "MINE=1\n", "private/db": "mine" };
    project.write(edits);

    expectPass(await project.cli(RUN));
    expect([changedBy(project, branch), readAll(project, edits)]).toEqual([WHOLE, edits]);
    expect(project.git("status", "--porcelain")).toBe("M README.md\n?? note.md");
  });

  test("is untouched, like the rest of the original, by a run in a copy of the project", async () => {
    const inCopy = { write: { ...GOOD.write, "src/half.js": "// the copy's\n", "src/copy.js": "" } };
    const { project, branch } = await stoppedHalfWay("SIGKILL", { turns: [HALF, inCopy, GOOD] });
    const copy = join(project.outside, "copy");
    cpSync(project.dir, copy, { recursive: true });
    const original = contentsOf(filesBelow(project.dir));

    expectPass(await project.cli(RUN, { cwd: copy }));
    expect(contentsOf(filesBelow(project.dir))).toEqual(original);
    expectPass(await project.cli(RUN));
    expect([changedBy(project, branch), project.read("src/half.js")]).toEqual([WHOLE, "// half\n"]);
  });

  test("follows a project that is moved after kill -9", async () => {
    const { project, branch } = await stoppedHalfWay("SIGKILL");
    const [from, to] = [project.dir, join(project.outside, "moved")];
    renameSync(from, to);
    project.dir = to;

    expectPass(await project.cli(RUN));
    expect([changedBy(project, branch), existsSync(from)]).toEqual([WHOLE, false]);
  });

  test.each([
    ["empty", () => 0],
    ["zero-filled", (file) => statSync(file).size],
  ])("with %s state files, the run continues, or names one and --new works", async (_, sizeOf) => {
    const { project } = await stoppedHalfWay("SIGKILL");
    const isState = (file) =>
      /^(project\/\.git|home\/\.cache)\/hedera-harness\/(?!.*\/(agent|check)\/)/.test(relative(project.outside, file));
    const damaged = filesBelow(project.outside).filter(isState);
    expect(damaged).not.toEqual([]);
    for (const file of damaged) writeFileSync(file, Buffer.alloc(sizeOf(file)));

    const { code, output } = await project.cli(["run"]);
    if (code !== 0) {
      expect(
        damaged.filter((file) => output.includes(basename(file))),
        output,
      ).not.toEqual([]);
      expectPass(await project.cli([...RUN, "--new"]));
    }
    expect(tracked(project)).toContain("src/tide.js");
  });

  test("outlives prune, which removes the workspace once the work is done", async () => {
    const project = usersProject({ turns: [HALF, GOOD] });
    const prune = async () => expect((await project.cli(["prune", "--keep", "0"])).code).toBe(0);
    const run = await runUntil(project, "GENERATE");
    await prune();
    await run.stop("SIGKILL");
    project.git("switch", "-q", "main");
    await prune();

    const result = await project.cli([...RUN, "--continue", run.branch]);
    expectPass(result);
    expect(changedBy(project, run.branch)).toEqual(WHOLE);
    const { agentWorkspace } = ofType(result, "run.started")[0];
    expect(existsSync(agentWorkspace)).toBe(true);
    await prune();
    expect(existsSync(agentWorkspace)).toBe(false);
  });
});

describe("size", () => {
  test("doctor gives the workspaces' size and the free space", async () => {
    const install = "mkdir -p node_modules && head -c 3000000 /dev/urandom > node_modules/big";
    const project = usersProject({ recipe: { baseline: { commands: [{ name: "install", command: install }] } } });
    expectPass(await project.cli(RUN));

    const doctor = JSON.parse((await project.cli(["doctor", "--json"])).stdout);
    const line = doctor.checks.find(({ id }) => id === "workspaces");
    // Two workspaces hold 3 MB each.
    expect(line).toMatchObject({ message: expect.stringMatching(/(?<![\d.])[5-7](\.\d+)? MB/) });
    expect(line.message).toContain("free");
  });

  test.runIf(process.platform === "linux")(
    "a 200 MB video under .harness and a changed 300 MB binary take under 200 MB of memory",
    async () => {
      const megabytes = { ".harness/demo.mp4": 200, "model.bin": 300 };
      const project = usersProject({ turns: [{ ...GOOD, sh: "printf x >> model.bin" }] });
      for (const [path, size] of Object.entries(megabytes)) {
        project.write({ [path]: "" });
        truncateSync(join(project.dir, path), size * 1e6);
      }
      project.commit();

      const { child, done } = project.start(RUN);
      let peakKb;
      await until(() => {
        if (child.exitCode !== null || child.signalCode !== null) return true;
        peakKb = readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1] ?? peakKb;
      });
      expectPass(await done);
      expect(project.git("cat-file", "-s", "HEAD:model.bin")).toBe("300000001");
      expect(Number(peakKb)).toBeLessThan(200_000);
    },
  );
});
