import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { loadRecipe } from "../../../src/recipe/load.ts";
import { isInitEdit } from "../../../src/setup/init/own-edits.ts";
import { createProject, ROOT, writeFiles } from "../../rig/project.ts";

/** The scripts of scaffold-hbar that matter here: `start` is the development server, and `lint` needs Foundry. */
const SCAFFOLD = {
  ".harness": null,
  "package.json": {
    packageManager: "yarn@3.2.3",
    workspaces: { packages: ["packages/*"] },
    scripts: {
      lint: "yarn next:lint && yarn workspace @sh/foundry lint",
      test: "yarn workspace @sh/hardhat test",
      ...Object.fromEntries(
        ["build", "check-types", "lint", "start", "serve"].map((name) => [
          `next:${name}`,
          `yarn workspace @sh/nextjs ${name}`,
        ]),
      ),
    },
  },
  "packages/nextjs/package.json": {
    name: "@sh/nextjs",
    scripts: { build: "next build", "check-types": "tsc", lint: "next lint", start: "next dev", serve: "next start" },
  },
  "packages/hardhat/package.json": { name: "@sh/hardhat", scripts: { test: "hardhat test" } },
  "packages/nextjs/app/page.tsx": "",
  "packages/nextjs/app/(shop)/cart/page.tsx": "",
  "packages/nextjs/app/account/[id]/page.tsx": "",
  "packages/nextjs/app/api/health/route.ts": "",
};

/** Puts stand-in programs first on the PATH. */
function withPrograms(project, programs) {
  const bin = join(project.outside, "bin");
  for (const [name, script] of Object.entries(programs)) {
    writeFiles(bin, { [name]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(bin, name), 0o755);
  }
  return { PATH: bin + delimiter + process.env.PATH };
}

const commandsOf = (recipe) => recipe.commands.map(({ command }) => command);

describe("cloning", () => {
  function createRemote() {
    const remote = createProject({ files: SCAFFOLD });
    remote.git("checkout", "-qb", "templates/blank-template");
    remote.write({ "DEMO.md": "demo", "node_modules/tracked.txt": "kept although ignored" });
    remote.git("add", "-f", ".");
    remote.git("update-index", "--add", "--cacheinfo", `160000,${"a".repeat(40)},lib/forge-std`);
    remote.git("commit", "-qm", "Demo");
    const target = join(remote.outside, "my app");
    return { remote, target, git: (...args) => remote.git("-C", target, ...args) };
  }

  test("a template becomes one clean commit with a recipe that suits it", async () => {
    const { remote, target, git } = createRemote();
    const env = withPrograms(remote, { yarn: 'echo "$1" > yarn.lock', claude: "" });
    const { code, stdout } = await remote.cli(["init", "my app", "--repo", "project", "--template", "blank"], {
      env,
      cwd: remote.outside,
    });
    expect([code, git("log", "--format=%s"), git("branch", "--show-current")]).toEqual([
      0,
      "Initial scaffold from scaffold-hbar",
      "main",
    ]);
    expect([git("status", "--porcelain"), git("remote"), git("show", "HEAD:yarn.lock")]).toEqual(["", "", "install"]);
    expect(git("ls-files").split("\n")).toEqual(
      expect.arrayContaining(["DEMO.md", "lib/forge-std", "node_modules/tracked.txt", "skills-index.json"]),
    );
    expect(stdout).toMatch(/no burner wallet.*cd "my app"/s);

    const { recipe, warnings } = await loadRecipe({ workspace: target });
    expect([warnings, recipe.agents, recipe.server.command]).toEqual([[], ["claude"], "yarn next:serve"]);
    expect(commandsOf(recipe)).toEqual(["yarn install", "yarn next:check-types", "yarn next:lint", "yarn next:build"]);
    expect(recipe.smoke.routes.map(({ path }) => path)).toEqual(["/", "/cart"]);
  });

  test("a wrong template or remote leaves nothing behind", async () => {
    const { remote, target } = createRemote();
    const unknown = await remote.cli(["init", target, "--repo", remote.dir, "--template", "balnk"]);
    expect([unknown.code, unknown.stderr]).toEqual([2, expect.stringContaining("--template blank ")]);
    const unreachable = await remote.cli(["init", target, "--repo", join(remote.outside, "nowhere")]);
    expect([unreachable.code, unreachable.stderr]).toEqual([3, expect.stringContaining("Could not clone")]);
    expect(existsSync(target)).toBe(false);
  });

  test("--ref outranks --template, --skip-install installs nothing, and a failed install keeps the project", async () => {
    const { remote, target, git } = createRemote();
    const env = withPrograms(remote, { yarn: "echo the registry is down; exit 1" });
    const args = ["--repo", remote.dir, "--ref", "main", "--template", "blank"];
    expect((await remote.cli(["init", `${target}2`, ...args, "--skip-install"], { env })).code).toBe(0);
    const { code, stderr } = await remote.cli(["init", target, ...args], { env });
    expect([code, stderr]).toEqual([3, expect.stringMatching(/registry is down.*run `yarn install`/s)]);
    expect([existsSync(join(target, "DEMO.md")), git("status", "--porcelain")]).toEqual([false, ""]);
  });
});

describe("adopting", () => {
  test.each([
    {
      manager: "npm",
      files: {
        "package-lock.json": {},
        "package.json": {
          scripts: {
            build: "next build",
            dev: "next dev",
            start: "next start -p 4000",
            typecheck: "tsc",
            test: "node --test",
          },
        },
        "src/pages/index.tsx": "",
        "src/pages/_app.tsx": "",
        "src/pages/about.tsx": "",
      },
      commands: ["npm install", "npm run typecheck", "npm run build", "npm run test"],
      server: { command: "npm run start", url: "http://localhost:4000" },
      routes: ["/", "/about"],
    },
    {
      manager: "pnpm",
      files: {
        "pnpm-lock.yaml": "",
        "pnpm-workspace.yaml": { packages: ["apps/*"] },
        "package.json": { scripts: { test: 'echo "Error: no test specified" && exit 1' } },
        "apps/web/package.json": {
          scripts: { build: "vite build", dev: "vite", preview: "vite preview", lint: "eslint ." },
        },
        "apps/web/index.html": "",
      },
      commands: ["pnpm install", "pnpm -C apps/web run lint", "pnpm -C apps/web run build"],
      server: { command: "pnpm -C apps/web run preview", url: "http://localhost:4173" },
      routes: ["/"],
    },
    {
      manager: "yarn",
      files: {
        "yarn.lock": "",
        "package.json": { scripts: { build: "next build", dev: "next dev", start: "next start" } },
        "next.config.js": 'module.exports = {\n  output: "export",\n};',
        "app/page.js": "",
      },
      commands: ["yarn install", "yarn build"],
      server: { command: "yarn dev" },
      routes: ["/"],
    },
    {
      manager: "bun",
      files: {
        "bun.lock": "",
        "package-lock.json": {},
        "package.json": { workspaces: ["web"], scripts: { test: "bun test", start: "bun run --cwd web dev" } },
        "web/package.json": { scripts: { build: "vite build", dev: "vite", preview: "vite preview" } },
        "web/index.html": "",
      },
      commands: ["bun install", "bun run --cwd web build", "bun run test"],
      server: { command: "bun run --cwd web preview", url: "http://localhost:4173" },
      routes: ["/"],
    },
  ])(
    "a project that uses $manager gets its own scripts, and no commit",
    async ({ files, commands, server, routes }) => {
      const project = createProject({ files: { ".harness": null, ...files } });
      expect((await project.cli(["init"])).code).toBe(0);
      const { recipe, warnings } = await loadRecipe({ workspace: project.dir });
      expect([warnings, commandsOf(recipe), recipe.baseline]).toEqual([[], commands, recipe.commands]);
      expect(recipe.server).toMatchObject(server);
      expect(recipe.smoke.routes.map(({ path }) => path)).toEqual(routes);
      expect(project.git("log", "--format=%s")).toBe("Start");
    },
  );

  test.each([
    [{ "bun.lockb": "" }, "bun install"],
    [{ "package.json": { packageManager: "bun@1.2.0" }, "yarn.lock": "" }, "bun install"],
    [{ "bun.lockb": "", "package-lock.json": {} }, "npm install"],
  ])("%j is installed by %s", async (files, install) => {
    const project = createProject({ files: { ".harness": null, ...files } });
    expect((await project.cli(["init"])).stdout).toContain(`Checks: ${install}`);
  });

  test("the commented defaults are the real ones, and the schemas that the files point at exist", async () => {
    const project = createProject({ files: SCAFFOLD });
    await project.cli(["init"]);
    const before = await loadRecipe({ workspace: project.dir });
    const [live, comments] = project.read(".harness/spec.yaml").split(/^## Defaults.*/m);
    const uncommented = comments.split("## Off by default")[0].replace(/^# /gm, "");
    expect(parse(uncommented)).toHaveProperty("maxAttempts");
    project.write({ ".harness/spec.yaml": live + uncommented });
    expect(await loadRecipe({ workspace: project.dir })).toEqual(before);

    for (const file of before.recipe.files.filter((file) => !file.endsWith(".md"))) {
      const [, schema] = /\$schema(?:=|": ")([^"\s]+)/.exec(readFileSync(file, "utf8"));
      expect(existsSync(join(dirname(file), schema)), file).toBe(true);
    }
  });

  test("nothing is overwritten, no check is added beside an existing recipe, and a second init changes nothing", async () => {
    const project = createProject({ files: { "skills-index.json": "{}" } });
    const { stdout } = await project.cli(["init", "--template", "demo"]);
    expect(stdout).toMatch(/no effect.*kept +.harness\/spec.yaml.*kept +.harness\/prd.md/s);
    expect(project.git("status", "--porcelain").split(/\s+/)).toEqual(["M", ".gitignore", "M", "package.json"]);
    project.commit();
    await project.cli(["init"]);
    expect(project.git("status", "--porcelain")).toBe("");
  });

  test("a folder that is not a project, a file, a broken package.json and an unknown skill are refused", async () => {
    const project = createProject({ files: { "notes/a.txt": "", "broken/package.json": "{" } });
    const cases = [
      [["notes"], /not empty/],
      [["build.cjs"], /is a file/],
      [["broken"], /not valid JSON/],
      [["--skills", "no-such"], /no-such/],
    ];
    for (const [args, message] of cases) {
      const { code, stderr } = await project.cli(["init", ...args]);
      expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    }
    expect(project.git("status", "--porcelain", "--ignored")).toBe("");
  });

  test("--skills fetches the skills and lists them in the recipe", async () => {
    const skill = "---\nname: tides\ndescription: About tides.\n---\nRead the moon.\n";
    const index = { skills: [{ name: "tides", path: "./lore/SKILL.md" }] };
    const project = createProject({ files: { ".harness": null, "skills-index.json": index, "lore/SKILL.md": skill } });
    expect((await project.cli(["init", "--skills", "tides"])).code).toBe(0);
    expect(parse(project.read(".harness/spec.yaml")).skills).toEqual(["tides"]);
    expect(project.read(".harness/skills/tides/SKILL.md")).toContain("Read the moon.");
  });

  test("--preset writes a governance file, also where there is no package.json", async () => {
    const project = createProject({ files: { ".harness": null, "package.json": null } });
    const path = ".claude/harness/content.yaml";
    const { code, stdout } = await project.cli(["init", "--preset", "content"]);
    expect([code, stdout]).toEqual([0, expect.stringContaining(`run ${path}`)]);
    const { recipe } = await loadRecipe({ workspace: project.dir, path: join(project.dir, path) });
    expect(recipe.governance.files.allowed).toContain("content/**");
    expect(project.exists(".harness/spec.yaml")).toBe(false);
    for (const file of [path, ".planning/content/PLAN.md"])
      expect(isInitEdit(file, undefined, project.read(file))).toBe(true);
  });
});

test("the quick start works as typed, and the placeholder brief starts no agent", async () => {
  const project = createProject({ files: { ".harness": null }, turns: [{ write: { "tides.txt": "high" } }] });
  await project.cli(["init"]);
  const generator = { command: process.execPath, args: [join(ROOT, "test/rig/agent.mjs"), project.outside] };
  project.write({
    ".harness/spec.yaml": `${project.read(".harness/spec.yaml")}generator: ${JSON.stringify(generator)}\n`,
  });
  expect((await project.cli(["doctor", "--recipe-only"])).code).toBe(0);
  const early = await project.cli(["run"]);
  expect([early.code, early.stderr, project.calls()]).toEqual([2, expect.stringContaining("placeholder"), []]);

  project.write({ ".harness/prd.md": "Add a tide table.\n" });
  expect((await project.cli(["doctor"])).code).toBe(0);
  const { code, output } = await project.cli(["run"]);
  expect([code, project.git("status", "--porcelain")], output).toEqual([0, ""]);
  expect(project.git("ls-files").split("\n")).toEqual(expect.arrayContaining([".harness/spec.yaml", "tides.txt"]));
});
