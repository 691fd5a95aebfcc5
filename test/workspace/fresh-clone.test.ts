import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { page, webApp } from "../rig/app.ts";
import { ofType, openIds } from "../rig/feature.ts";
import { createProject, LESS_RECORDS, ROOT } from "../rig/project.ts";

const RUN = ["run", "--json"];
const ONCE = [...RUN, "--max-attempts", "1"];
const NPM_INSTALL = "npm install --offline --no-audit --no-fund --no-update-notifier";
const FEATURE = { write: { "src/tide.js": "// high\n" } };

/** Runs a command as the user. */
const sh = (project, script) =>
  execFileSync("sh", ["-ec", script], { cwd: project.dir, env: project.env, encoding: "utf8", stdio: "pipe" });

/** A project with one check. `baseline` holds commands by name, and `setUp` is a script whose result is committed. */
function checkedProject({ check = "node src/tide.js", baseline = {}, ignore = [], files, setUp = "", ...rest }) {
  const commands = Object.entries({ install: "true", ...baseline }).map(([name, command]) => ({ name, command }));
  const project = createProject({
    files: {
      ".gitignore": ["node_modules", ...ignore, ""].join("\n"),
      ".harness/validators/yarn.json": { commands: [{ name: "test", command: check }] },
      ...files,
    },
    recipe: { baseline: { commands } },
    ...rest,
  });
  // The submodules here are local folders, which git refuses by default.
  sh(project, `git config --global protocol.file.allow always\n${setUp}`);
  project.commit();
  return project;
}

async function expectPass(project, args = ONCE) {
  const result = await project.cli(args);
  expect(result.code, result.output).toBe(0);
  expect(project.git("status", "--porcelain")).toBe("");
  return result;
}

async function expectFindings(project) {
  const result = await project.cli(ONCE);
  expect(result.code, result.output).toBe(1);
  return result;
}

const inFreshClone = (project, script) =>
  sh(project, `git clone -q --recurse-submodules . "$OUTSIDE/clone"; cd "$OUTSIDE/clone"; ${script}`);
const wordsOf = (findings) => findings.map(({ message, details = "" }) => `${message}\n${details}`).join("\n");
const openByAttempt = (result) => ofType(result, "attempt.finished").map(({ open }) => open.map(({ id }) => id));

/** Names files for the workspaces in each of the two ways. */
const NAME_IN = {
  ".worktreeinclude": (project, path) => project.commit({ ".worktreeinclude": `${path}\n` }),
  "the recipe": (project, path) =>
    project.commit({
      ".harness/spec.yaml": `${project.read(".harness/spec.yaml")}workspace:\n  include: ["${path}"]\n`,
    }),
};

describe("work that git would not carry", () => {
  test("a patched package is a finding that names it, and the repair holds in a fresh clone", async () => {
    const project = checkedProject({
      baseline: { install: NPM_INSTALL },
      files: {
        "package.json": { name: "app", dependencies: { almanac: "file:almanac.tgz" } },
        "../package/package.json": { name: "almanac", version: "1.0.0" },
        "../package/index.js": "exports.low = () => 1;\n",
      },
      setUp: `tar -czf almanac.tgz -C .. package; ${NPM_INSTALL}`,
      turns: [
        {
          write: { "src/tide.js": 'require("almanac").high();\n' },
          sh: "echo 'exports.high = () => 9;' >> node_modules/almanac/index.js; node src/tide.js",
        },
        { write: { "src/tide.js": 'require("almanac").low() + 8;\n' } },
      ],
    });
    const [patched, repaired] = ofType(await expectPass(project, RUN), "attempt.finished");
    expect([patched.passed, repaired?.passed]).toEqual([false, true]);
    expect(wordsOf(patched.open)).toContain("node_modules/almanac");
    expect(project.calls()[1].prompt).toContain("node_modules/almanac");
    expect(project.read("node_modules/almanac/index.js")).not.toContain("high");
    inFreshClone(project, `${NPM_INSTALL}; node src/tide.js`);
  });

  test.each([
    ["a package that no manifest lists", "node_modules/ports"],
    ["the folder that the build fills", "dist/ports.js"],
    ["a tool's cache folder", ".cache/ports.js"],
    ["a file that the agent's own rule ignores", "src/ports.js", "echo src/ports.js >> .gitignore"],
  ])("relying on %s is a finding that names it", async (_, path, script) => {
    const file = path.endsWith(".js") ? path : `${path}/index.js`;
    const build = "mkdir -p dist; echo > dist/app.js";
    const project = checkedProject({
      ignore: ["dist", ".cache"],
      baseline: { build },
      check: `${build}; node src/tide.js`,
      setUp: build,
      turns: [{ write: { "src/tide.js": `require("../${path}");\n`, [file]: "" }, sh: script }],
    });
    const { open } = await expectFindings(project);
    expect(wordsOf(open.filter(({ id }) => id === "hidden-from-git"))).toContain(path);
  });

  test("an edit to the user's own ignored file is named, though the failure does not mention it", async () => {
    const project = checkedProject({
      ignore: ["local.txt"],
      files: { "local.txt": "low\n", ".worktreeinclude": "local.txt\n", "check.sh": "grep -q high local.txt\n" },
      check: "sh check.sh",
      turns: [{ ...FEATURE, sh: "echo high >> local.txt" }],
    });
    expect(wordsOf((await expectFindings(project)).open)).toContain("local.txt");
    expect(project.read("local.txt")).toBe("low\n");
  });
});

describe("what earlier commands left", () => {
  test("the baseline's build output does not hide a renamed module", async () => {
    const build = "mkdir -p dist && cp src/*.js dist && node dist/tide.js";
    const project = checkedProject({
      ignore: ["dist"],
      files: { "src/tide.js": 'require("./ports.js");\n', "src/ports.js": "" },
      baseline: { build },
      check: build,
      setUp: build,
      turns: [{ sh: "mv src/ports.js src/harbours.js" }],
    });
    expect(wordsOf((await expectFindings(project)).open)).toContain("Cannot find module './ports.js'");
  });

  test("the data of attempt 1's journey does not make attempt 2's dead button look alive", async () => {
    const server = `
      const fs = require("node:fs");
      const server = require("node:http").createServer(({ url, method }, response) => {
        if (method === "POST") fs.writeFileSync("saved.db", "Saved Brest");
        const file = url === "/about" ? "pages/about.html" : "pages/index.html";
        response.writeHead(fs.existsSync(file) ? 200 : 404, { "content-type": "text/html" });
        response.end([file, "saved.db"].filter(fs.existsSync).map((path) => fs.readFileSync(path)).join(""));
      });
      server.listen(process.env.PORT ?? 0, "127.0.0.1", () => console.log("Local: http://127.0.0.1:" + server.address().port));`;
    const routes = [
      { name: "save", path: "/", steps: [{ click: "Save" }, { see: "Saved Brest" }] },
      { name: "about", path: "/about" },
    ];
    const project = createProject({
      ...(await webApp({
        smoke: { routes, defaults: { timeoutMs: 4000, failOnConsoleError: false } },
        files: { "server.cjs": server, ".gitignore": "*.db\n" },
      })),
      turns: [
        { write: { "pages/index.html": page('<form method="post"><button>Save</button></form>') } },
        { write: { "pages/index.html": page("<button>Save</button>"), "pages/about.html": page("<p>About us</p>") } },
      ],
    });
    expect(openByAttempt(await project.cli([...RUN, "--max-attempts", "2"]))).toEqual([
      [expect.stringContaining(":about:")],
      [expect.stringContaining(":save:steps")],
    ]);
  });

  test("postinstall generates code again when its schema changes, and that code is there for later attempts", async () => {
    const generate = `
      const fs = require("node:fs");
      for (const folder of ["generated", "node_modules/.client"]) {
        fs.rmSync(folder, { recursive: true, force: true });
        fs.mkdirSync(folder, { recursive: true });
        for (const model of fs.readdirSync("schema")) fs.writeFileSync(folder + "/" + model + ".js", "");
      }`;
    const uses = (model) => `require("../generated/${model}");\nrequire("../node_modules/.client/${model}");\n`;
    const project = checkedProject({
      ignore: ["generated"],
      files: {
        "package.json": { name: "app", scripts: { postinstall: "node generate.cjs" } },
        "generate.cjs": generate,
        "schema/port": "",
        "src/tide.js": uses("port"),
      },
      baseline: { install: NPM_INSTALL },
      setUp: NPM_INSTALL,
      turns: [{ sh: "mv schema/port schema/harbour" }, { write: { "src/tide.js": uses("harbour") } }],
    });
    expect(openByAttempt(await expectPass(project, RUN))).toEqual([expect.arrayContaining(["command:test"]), []]);
  });

  test("what only the baseline generates is there for the checks of every attempt", async () => {
    const project = checkedProject({
      ignore: ["generated"],
      baseline: { codegen: "mkdir -p generated && echo 'exports.high = () => 9;' > generated/abi.js" },
      turns: ["hihg", "high"].map((name) => ({
        write: { "src/tide.js": `require("../generated/abi.js").${name}();` },
      })),
    });
    const [misspelt, repaired] = ofType(await expectPass(project, RUN), "attempt.finished");
    expect([wordsOf(misspelt.open), repaired.passed]).toEqual([
      expect.stringContaining("hihg is not a function"),
      true,
    ]);
  });
});

describe("what an install or the baseline makes", () => {
  test("a local package that the install copies is copied again when it changes", async () => {
    const project = checkedProject({
      baseline: { install: `${NPM_INSTALL} --install-links` },
      files: {
        "package.json": { name: "app", dependencies: { lib: "file:lib" } },
        "lib/package.json": { name: "lib", version: "1.0.0" },
        "lib/index.js": "",
      },
      turns: [{ write: { "src/tide.js": 'require("lib");', "lib/index.js": 'throw new Error("low water");' } }],
    });
    expect(wordsOf((await expectFindings(project)).open)).toContain("low water");
  });

  test("what a dependency's install script wrote into the project is there for every candidate", async () => {
    const postinstall = 'mkdir -p "$INIT_CWD/public" && echo > "$INIT_CWD/public/worker.js"';
    const project = checkedProject({
      ignore: ["public"],
      baseline: { install: NPM_INSTALL },
      files: {
        "package.json": {
          name: "app",
          dependencies: { worker: "file:worker.tgz" },
          scripts: { postinstall: "mkdir -p public && cp schema/* public" },
        },
        "schema/port.js": "",
        "../package/package.json": { name: "worker", version: "1.0.0", scripts: { postinstall } },
      },
      setUp: `tar -czf worker.tgz -C .. package; ${NPM_INSTALL}`,
      check: "node public/worker.js && node public/harbour.js && test ! -e public/port.js",
      turns: [{ sh: "mv schema/port.js schema/harbour.js" }],
    });
    await expectPass(project);
  });

  test("a baseline command that writes among the packages runs again, after what it followed, in a clone too", async () => {
    const project = checkedProject({
      ignore: ["dist"],
      files: { schema: "port" },
      baseline: {
        install: "mkdir -p node_modules",
        test: "mkdir -p dist; cp schema dist",
        client: "mkdir -p node_modules/.client && cp dist/schema node_modules/.client",
        unrelated: "test ! -e src",
      },
      turns: [{ write: { ...FEATURE.write, schema: "harbour" } }],
    });
    const commands = [
      { name: "test", command: "mkdir -p dist; cp schema dist" },
      { name: "uses", command: "cmp schema node_modules/.client/schema" },
    ];
    project.commit({ ".harness/validators/yarn.json": { commands } });
    await expectPass(project);

    project.git("clone", "-q", ".", "../clone");
    project.dir = join(project.outside, "clone");
    project.commit({ ".harness/spec.yaml": project.read(".harness/spec.yaml").replace("test ! -e src", '"true"') });
    await expectPass(project);
    expect(project.calls()).toHaveLength(1);
  });
});

describe("an agent that builds to check its work", () => {
  test.each([
    ["incremental tsc", `node "$TSC" --incremental --tsBuildInfoFile app.tsbuildinfo --outDir lib --lib es5 tide.ts`],
    ["a generator that skips what it has done", "test -d .cache || { mkdir .cache lib; echo > lib/tide.js; }"],
  ])("passes after %s", async (_, build) => {
    const project = checkedProject({
      ignore: ["lib", ".cache", "*.tsbuildinfo"],
      check: `${build} && node lib/tide.js`,
      env: { TSC: join(ROOT, "node_modules/typescript/bin/tsc") },
      turns: [{ write: { "tide.ts": "const high: number = 9;\n" }, sh: `${build} && node lib/tide.js` }],
    });
    await expectPass(project);
  });

  test("passes with a virtual environment of 20,000 files, which is neither copied nor moved", async () => {
    const project = checkedProject({
      ignore: ["venv"],
      check: 'test ! -e venv && test -f "$(cat "$OUTSIDE/venv-path")/20000"',
      turns: [{ ...FEATURE, sh: 'mkdir venv; cd venv; seq 20000 | xargs touch; pwd > "$OUTSIDE/venv-path"' }],
    });
    await expectPass(project);
    expect(project.exists("venv")).toBe(false);
  });
});

describe("submodules", () => {
  /** Two repositories beside the project: `library`, and `inner`, which is its submodule. */
  const PUBLISH = `(
    for name in inner library; do
      git init -q -b main "$OUTSIDE/$name"; cd "$OUTSIDE/$name"; echo "// $name" > index.js
      test $name = inner || git submodule add -q "$OUTSIDE/inner" inner
      git add -A; git commit -qm Start
    done
  )`;
  const ADD = 'git submodule add -q "$OUTSIDE/library" lib; git submodule update -q --init --recursive';
  const EDIT = "echo '// high' >> lib/index.js";
  const COMMIT = `${EDIT}; git -C lib commit -qam High`;

  test.each([
    ["an edit in the user's submodule", ADD, EDIT],
    ["a new file in the user's submodule", ADD, "echo '// high' > lib/tide.js"],
    ["a commit in the user's submodule that its remote lacks", ADD, COMMIT],
    ["an edit in a nested submodule", ADD, "echo '// high' >> lib/inner/index.js"],
    ["an edit in a submodule that the agent added", "", `${ADD}; ${EDIT}`],
    ["a commit in a submodule that the agent added", "", `${ADD}; ${COMMIT}`],
  ])("%s is a finding", async (_, user, agent) => {
    const project = checkedProject({
      check: "grep -rq '// high' lib",
      setUp: `${PUBLISH}; ${user}`,
      turns: [{ ...FEATURE, sh: agent }],
    });
    const ids = openIds(await expectFindings(project));
    expect(ids).toContainEqual(expect.stringMatching(/^nested-repository:lib(\/inner)?$/));
  });

  test.each([
    ["adds a submodule", "", ADD],
    ["moves a submodule to a published commit", ADD, "git -C lib fetch -q; git -C lib checkout -q origin/main"],
  ])("an agent that %s passes, and so does a fresh clone", async (_, user, agent) => {
    const check = "node lib/tide.js && node lib/inner/index.js";
    const release = 'cd "$OUTSIDE/library"; echo > tide.js; git add -A; git commit -qm Release';
    const project = checkedProject({ check, setUp: `${PUBLISH}; ${user}\n${release}`, turns: [{ sh: agent }] });
    const result = await project.cli(ONCE);
    expect(result.code, result.output).toBe(0);
    inFreshClone(project, check);
  });

  test("the agent and the checks have the user's submodules, nested or left out, with no remote in reach", async () => {
    const check = "node lib/index.js && node lib/inner/index.js";
    const unused = 'git submodule add -q "$OUTSIDE/inner" unused; git commit -qm Add; git submodule deinit -q unused';
    const project = checkedProject({
      check,
      baseline: { build: check },
      setUp: `${PUBLISH}; ${ADD}; ${unused}; rm -rf .git/modules/unused "$OUTSIDE/library" "$OUTSIDE/inner"`,
      turns: [{ ...FEATURE, sh: check }],
    });
    await expectPass(project);
    expect(project.git("diff", "--name-only", "main", "--", LESS_RECORDS)).toBe("src/tide.js");
  });
});

describe("links", () => {
  const SHARED = { "../shared/ports.js": "" };
  const LINK = 'ln -s "$OUTSIDE/shared" shared';
  const WORK = "echo > shared/tide.js";

  test.each([
    ["the agent's link out of the repository", "", `${LINK}; ${WORK}`],
    ["the agent's relative link out of the repository", "", `mkdir ../beside; ln -s ../beside shared; ${WORK}`],
    ["the agent's absolute link to its own folder", "", `mkdir inside; ln -s "$PWD/inside" shared; ${WORK}`],
    ["the user's link out of the repository", LINK, WORK],
  ])("work behind %s is a finding", async (_, setUp, agent) => {
    const turns = [{ ...FEATURE, sh: agent }];
    const project = checkedProject({ check: "node shared/tide.js", files: SHARED, setUp, turns });
    expect(openIds(await expectFindings(project))).toContain("outside-link:shared");
  });

  test("the user's link that the agent only reads, and the agent's link within the repository, pass", async () => {
    const project = checkedProject({
      check: "node shared/ports.js && node app/tide.js",
      files: SHARED,
      setUp: LINK,
      turns: [{ ...FEATURE, sh: "node shared/ports.js; mkdir app; ln -s ../src/tide.js app/tide.js" }],
    });
    await expectPass(project);
  });
});

describe("a baseline that needs more than the commit", () => {
  async function expectAdviceThenPass(project, path, place) {
    const { code, output } = await project.cli(["run"]);
    expect(code, output).toBe(3);
    for (const advice of [path, ".worktreeinclude", /workspace[.:][\s{]*include/]) expect(output).toMatch(advice);
    NAME_IN[place](project, path);
    await expectPass(project);
  }

  const withOutsidePackage = (turns, check) =>
    checkedProject({
      files: {
        "package.json": { name: "app", dependencies: { almanac: "file:../almanac" } },
        "../almanac/package.json": { name: "almanac", version: "1.0.0" },
        "../almanac/index.js": "",
        "build.cjs": 'require("almanac");\n',
      },
      baseline: { install: NPM_INSTALL, build: "node build.cjs" },
      setUp: NPM_INSTALL,
      check,
      turns,
    });

  test.each(Object.keys(NAME_IN))("names an ignored file, and passes once that is in %s", async (place) => {
    const project = checkedProject({
      ignore: ["*.local.json"],
      // The failure does not give the file's name, so only the advice can.
      files: { "config/ports.local.json": ["Brest"], "build.sh": "grep -qrs Brest config\n" },
      baseline: { build: "sh build.sh" },
      check: "sh build.sh",
      turns: [FEATURE],
    });
    await expectAdviceThenPass(project, "config/ports.local.json", place);
    expect(project.git("ls-files", "config")).toBe("");
  });

  test.each(Object.keys(NAME_IN))("names a file: dependency outside, and passes once that is in %s", async (place) => {
    await expectAdviceThenPass(withOutsidePackage([FEATURE], "node build.cjs"), "../almanac", place);
  });

  test("work in a named folder outside the repository reaches neither the checks nor the user's copy", async () => {
    const turn = {
      write: { "src/tide.js": 'require("almanac").high();\n', "../almanac/index.js": "exports.high = Date;" },
    };
    const project = withOutsidePackage([turn]);
    NAME_IN["the recipe"](project, "../almanac");
    await expectFindings(project);
    expect(project.read("../almanac/index.js")).toBe("");
  });
});

describe("kinds of checkout", () => {
  test("LFS files have their content for the agent, the checks and a fresh clone, and are committed as pointers", async () => {
    expect(spawnSync("git", ["lfs", "version"]).status, "Git LFS is missing: node scripts/setup.mjs --tests").toBe(0);
    const check = "grep -qx Brest ports.bin && grep -qx high tides.bin";
    const project = checkedProject({
      check,
      // Some packages of Git LFS turn it on for the whole machine, which would hide a repository's lost settings.
      env: { GIT_CONFIG_NOSYSTEM: "1" },
      setUp: "git lfs install --local; git lfs track '*.bin'; echo Brest > ports.bin",
      turns: [{ sh: `echo high > tides.bin; ${check}` }],
    });
    await expectPass(project);
    expect(project.git("diff", "--name-only", "main", "--", LESS_RECORDS)).toBe("tides.bin");
    expect(project.git("show", "HEAD:tides.bin")).toMatch(/^version https:\/\/git-lfs/);
    expect(project.read("tides.bin")).toBe("high\n");
    inFreshClone(project, `git lfs install --local; git lfs pull; ${check}`);
  });

  test.each([
    ["a shallow clone", "--depth=1"],
    ["a partial clone", "--filter=blob:none"],
    ["a sparse checkout", "--sparse"],
    ["a sparse checkout of a partial clone", "--sparse --filter=blob:none"],
  ])("%s works, and stays what it is", async (_, flags) => {
    const sparse = flags.includes("--sparse");
    const project = checkedProject({
      files: { "docs/guide.md": "First draft\n" },
      setUp: "git config uploadpack.allowFilter true; echo 'Second draft' > docs/guide.md",
      turns: [{ ...FEATURE, sh: "git status --short; git log --oneline" }],
    });
    sh(project, `git clone -q ${flags} "file://$PWD" ../checkout`);
    project.dir = join(project.outside, "checkout");
    if (sparse) project.git("sparse-checkout", "set", ".harness", "src");
    const history = project.git("rev-list", "main");

    await expectPass(project);
    expect(project.git("diff", "--name-only", "--no-renames", "main", "HEAD", "--", LESS_RECORDS)).toBe("src/tide.js");
    expect([project.exists("src/tide.js"), project.exists("docs")]).toEqual([true, !sparse]);
    expect(project.git("rev-list", "main")).toBe(history);
  });
});
