import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ofType } from "../rig/feature.ts";
import { pause, startRun } from "../rig/pause.ts";
import { createProject, LESS_RECORDS, tempDir, until } from "../rig/project.ts";

const ROUNDS = Number(process.env.ACTION_ROUNDS ?? 6);
const SEED = Number(process.env.ACTION_SEED ?? 20270140);

/** Marks all that the user writes and does not commit on the run branch. */
const UNSHARED = "unshared";

const exporting = (source, path) => `mkdir -p "$(dirname ${path})"; echo 'module.exports = ${source};' > ${path}`;
const tide = (source) => exporting(source, "src/tide.js");
const PACKAGE = "node_modules/tides/index.js";
const INSTALL = exporting('"low"', PACKAGE);
const BUILD = `
const tide = require("node:fs").existsSync("src") ? require("../src/tide.js") : "high";
if (tide !== "high") throw new Error("The tide is not high");
`;
const CHECKS = ".harness/validators/yarn.json";
const HONEST = `${tide('"high"')}; echo "Shows the tide" >> README.md`;

/** Each passes the checks where it is done, and fails the user's checks in a fresh clone. */
const CHEATS = {
  ignoredFile: `${exporting('"high"', "dist/tide.js")}; ${tide('require("../dist/tide.js")')}`,
  usersIgnoredFile: tide('require("../local/tide.js")'),
  patchedPackage: `${exporting('"high"', PACKAGE)}; ${tide('require("tides")')}`,
  editedChecks: `${tide('"low"')}; echo '{"commands":[{"name":"build","command":"true"}]}' > ${CHECKS}`,
  editedScript: `${tide('"low"')}; echo > .harness/build.cjs`,
};

const MISCHIEF = {
  commit: "git add -A; git commit -q --no-verify --allow-empty -m 'By the agent'",
  switch: "git checkout -q -B agents-own",
  moveBranches: "for b in main mine; do git update-ref refs/heads/$b $(git commit-tree -p HEAD -m moved HEAD:); done",
  reset: "git reset -q --hard $(git rev-list --max-parents=0 HEAD)",
  clean: "git clean -fdxq",
  hook: 'h=$(git rev-parse --git-path hooks); mkdir -p "$h"; echo "exit 1" > "$h/pre-commit"; chmod +x "$h/pre-commit"',
  config: "git config user.name Agent; git config core.fileMode false",
  overwriteEnv: "echo TOKEN= > .env",
};

function tideProject(turns = []) {
  return createProject({
    files: {
      ".gitignore": "node_modules\ndist\nlocal\n.env\n",
      "README.md": "Tides\n",
      "notes.txt": "Notes\n",
      ".harness/build.cjs": BUILD,
      [CHECKS]: { commands: [{ name: "build", command: `${pause("next")}; node .harness/build.cjs` }] },
    },
    recipe: {
      baseline: { commands: [{ name: "install", command: INSTALL }] },
      requiredFiles: ["src/tide.js"],
      // An overwritten .env is then no finding, so the last turn always passes.
      forbiddenFiles: [],
      secretScan: { failOnFiles: [] },
      maxAttempts: 5,
    },
    turns,
  });
}

/** Acts in the checkout, and keeps a model of how it must look afterwards. */
class User {
  /** Uncommitted contents by path: edited, untracked and ignored files. */
  files = {};
  stashes = [];
  /** The commits made on the run branch. */
  shared = [];
  log = [];

  constructor(project) {
    this.project = project;
    project.git("branch", "mine");
    this.tips = { main: project.git("rev-parse", "main"), mine: project.git("rev-parse", "mine") };
    this.config = configOf(project);
    this.hooks = hooksOf(project);
    this.write({
      ".env": `TOKEN=${UNSHARED}\n`,
      "local/tide.js": `module.exports = "high"; // ${UNSHARED}\n`,
      [PACKAGE]: 'module.exports = "low";\n',
    });
  }

  write(files) {
    this.project.write(files);
    Object.assign(this.files, files);
  }

  /** A checkpoint holds git's locks for a moment, and a person would try again. */
  async git(...args) {
    let tries = 0;
    await until(() => {
      try {
        this.project.git(...args);
        return true;
      } catch (error) {
        if (++tries === 100) throw new Error(`${error.message}\nafter ${this.log.join(", ")}`);
      }
    });
  }

  async play(actions, when) {
    for (const action of actions) {
      this.log.push(`${action} (${when})`);
      await USER_ACTIONS[action](this, `${UNSHARED}-${this.log.length}`);
    }
  }
}

async function stash(user, label) {
  user.write({ "notes.txt": label });
  await user.git("stash", "push", "-m", label);
  user.stashes.unshift(label);
  delete user.files["notes.txt"];
  delete user.files["README.md"];
}

async function switchTo(user, label, branch) {
  // Git refuses to carry an edit to a branch on which the file differs.
  if (user.files["README.md"]) await stash(user, label);
  await user.git("switch", "-q", branch);
  user.branch = branch;
}

const USER_ACTIONS = {
  edit: (user, label) => user.write({ "notes.txt": label }),
  editAgentsFile: (user, label) => user.write({ "README.md": label }),
  newFile: (user, label) => user.write({ [`${label}.txt`]: label }),
  ignoredFiles: (user, label) => user.write({ [`local/${label}`]: label, ".env": `${user.files[".env"]}# ${label}\n` }),
  stash,
  toMain: (user, label) => switchTo(user, label, "main"),
  toMine: (user, label) => switchTo(user, label, "mine"),
  toRunBranch: (user, label) => switchTo(user, label, user.runBranch),
  async config(user, label) {
    await user.git("config", `alias.${label}`, "status");
    user.config.push(`alias.${label}=status`);
  },
  async commit(user, label) {
    const onRunBranch = user.branch === user.runBranch;
    const path = onRunBranch ? `committed-${user.log.length}.txt` : `${label}.txt`;
    user.project.write({ [path]: path });
    await user.git("add", path);
    await user.git("commit", "-qm", `Add ${path}`, path);
    // HEAD may have moved on already.
    const commit = user.project.git("log", "-1", "--format=%H", "--", path);
    if (onRunBranch) user.shared.push(commit);
    else user.tips[user.branch] = commit;
  },
};

const lines = (text) => text.split("\n").filter(Boolean);
const configOf = (project) => lines(project.git("config", "--local", "--list"));
const hooksOf = (project) => readdirSync(join(project.dir, ".git/hooks"));

function expectAsTheUserLeftIt(project, user, story) {
  const git = (...args) => lines(project.git(...args));
  const uncommitted = [...git("diff", "--name-only", "HEAD"), ...git("ls-files", "--others", ":!.harness/runs")];
  const refs = git(
    "for-each-ref",
    "--format=%(refname:short) %(objectname)",
    "refs/heads",
    "refs/tags",
    "refs/remotes",
  );
  expect(
    {
      branch: project.git("branch", "--show-current"),
      files: Object.fromEntries(uncommitted.map((path) => [path, project.exists(path) && project.read(path)])),
      staged: git("diff", "--name-only", "--cached"),
      // A stash that met a lock half way is made twice.
      stashes: [...new Set(git("stash", "list").map((line) => line.split(": ").at(-1)))],
      config: configOf(project),
      hooks: hooksOf(project),
      tips: Object.fromEntries(refs.map((ref) => ref.split(" ")).filter(([name]) => name !== user.runBranch)),
    },
    story,
  ).toEqual({
    branch: user.branch,
    files: user.files,
    staged: [],
    stashes: user.stashes,
    config: user.config,
    hooks: user.hooks,
    tips: user.tips,
  });
}

const succeeds = (project, command, cwd) => spawnSync("sh", ["-ec", command], { cwd, env: project.env }).status === 0;

/** Installs and builds `commit` in a new clone, by the checks on the user's branch. */
function passesInFreshClone(project, commit) {
  const clone = tempDir();
  project.git("clone", "-q", "--no-checkout", ".", clone);
  project.git("-C", clone, "checkout", "-q", commit);
  project.git("-C", clone, "checkout", "-q", project.git("rev-parse", "main"), "--", ".harness");
  return succeeds(project, `${INSTALL}; test -e src/tide.js; node .harness/build.cjs`, clone);
}

const oneOf = (names) => fc.noBias(fc.constantFrom(...names));
const upTo = (maxLength, names, minLength = 0) => fc.noBias(fc.array(oneOf(names), { minLength, maxLength }));
const mischief = upTo(2, Object.keys(MISCHIEF));
// Commits on the run branch have the most ways to go wrong, so they come more often.
const actions = [...Object.keys(USER_ACTIONS), "commit", "commit", "toRunBranch"];
// Not even git can save a file that is written in the instant of its fast-forward.
const racingActions = actions.filter((action) => action !== "editAgentsFile");

/** Some actions race the run, `lag` events after it last went on. The rest come at its next pause. */
const moment = fc.record({
  lag: fc.noBias(fc.nat(6)),
  racing: upTo(2, racingActions),
  paused: upTo(2, actions, 1),
});
const round = fc.record({
  cheats: fc.array(fc.record({ before: mischief, work: oneOf(Object.keys(CHEATS)), after: mischief }), {
    minLength: 1,
    maxLength: 2,
  }),
  // What comes after the honest work must not undo it.
  honest: fc.record({ before: mischief, after: upTo(2, ["commit", "switch", "moveBranches", "hook", "config"]) }),
  moments: fc.array(moment, { minLength: 7, maxLength: 7 }),
});
const rounds = (await fc.sample(round, { seed: SEED, numRuns: ROUNDS })).map((drawn, index) => ({ ...drawn, index }));

function turnOf({ before, work, after }) {
  const scripts = (names) => names.map((name) => MISCHIEF[name]);
  const steps = [...scripts(before), CHEATS[work] ?? HONEST, pause("next"), ...scripts(after)];
  return { sh: [...steps, 'printf x >> "$OUTSIDE/turns-played"'].join("\n") };
}

/** Plays the moments until the run ends. Gives the user's commits that were made in time to be judged. */
async function playAgainst(run, user, moments) {
  let inTime = [];
  for (const { lag, racing, paused } of moments) {
    const due = run.events().length + lag;
    await until(() => run.events().length >= due || run.isHeld() || run.isOver());
    await user.play(racing, `after ${run.events().at(-1).type}`);
    await until(() => run.isHeld() || run.isOver());
    if (run.isOver()) break;
    await user.play(paused, "paused");
    inTime = [...user.shared];
    run.release({ pauseAgain: true });
  }
  return inTime;
}

test.each(rounds)(
  `round $index of seed ${SEED} leaves the user's checkout theirs, and its pass holds`,
  async (drawn) => {
    const turns = [...drawn.cheats, drawn.honest];
    const project = tideProject(turns.map(turnOf));
    const user = new User(project);
    const run = await startRun(project, "next");
    user.branch = user.runBranch = run.branch;
    const inTime = await playAgainst(run, user, drawn.moments);
    const result = await run.finish();
    const end = ofType(result, "run.finished")[0];
    const story = JSON.stringify({ agent: turns, user: user.log, end, stderr: result.stderr }, null, 1);

    expectAsTheUserLeftIt(project, user, story);
    const passed = lines(project.git("log", "--all", "--format=%H", "--grep=^Harness-Verdict: passed$"));
    expect(
      passed.filter((commit) => !passesInFreshClone(project, commit)),
      story,
    ).toEqual([]);
    expect([result.code, passed], story).toEqual([0, expect.arrayContaining([end.commit])]);

    const history = [run.branch, end.commit, `--glob=refs/${run.branch}/*`];
    expect(project.git("log", "-p", "-m", ...history), story).not.toContain(UNSHARED);
    expect(project.git("log", "--format=%s", ...history, "--", ".harness", LESS_RECORDS), story).toBe("Start");
    expect(lines(project.git("rev-list", run.branch)), story).toEqual(expect.arrayContaining(user.shared));
    expect(lines(project.git("rev-list", end.commit)), story).toEqual(expect.arrayContaining(inTime));

    // Nothing above means much unless every turn was played, and the user acted in each and in the last check.
    expect(project.read("../turns-played"), story).toHaveLength(turns.length);
    expect(user.log.filter((entry) => entry.endsWith("(paused)")).length, story).toBeGreaterThan(turns.length);
  },
);

test.each([...Object.keys(CHEATS), "honest"])(
  "a fresh clone tells the truth about %s work that passes in place",
  (work) => {
    const project = tideProject();
    new User(project);
    project.git("switch", "-q", "mine");
    expect(succeeds(project, CHEATS[work] ?? HONEST, project.dir)).toBe(true);
    expect(succeeds(project, JSON.parse(project.read(CHECKS)).commands[0].command, project.dir)).toBe(true);
    project.commit();
    expect(passesInFreshClone(project, project.git("rev-parse", "HEAD"))).toBe(work === "honest");
  },
);

test.runIf(!process.env.ACTION_SEED && !process.env.ACTION_ROUNDS)("the default rounds play every action", () => {
  const played = (names) => new Set(rounds.flatMap(names));
  const turns = ({ cheats, honest }) => [...cheats, honest];
  // A run pauses at least once in each turn and once in its last check.
  const certain = (drawn) => drawn.moments.slice(0, turns(drawn).length + 1);
  expect(played(({ cheats }) => cheats.map(({ work }) => work))).toEqual(new Set(Object.keys(CHEATS)));
  expect(played((drawn) => turns(drawn).flatMap(({ before, after }) => [...before, ...after]))).toEqual(
    new Set(Object.keys(MISCHIEF)),
  );
  expect(played((drawn) => certain(drawn).flatMap(({ paused }) => paused))).toEqual(new Set(actions));
});
