// Loads and migrates a copy of every recipe in a folder of projects, or in scaffold-hbar's template branches.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pLimit from "p-limit";

const SCAFFOLD = "https://github.com/hedera-dev/scaffold-hbar.git";
const RECIPE = ".harness/spec.yaml";
const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const exec = promisify(execFile);
const scratch = mkdtempSync(join(tmpdir(), "check-templates-"));

function projectsIn(folder) {
  const folders = [folder, ...readdirSync(folder).map((name) => join(folder, name))];
  return folders
    .filter((project) => existsSync(join(project, RECIPE)))
    .map((project) => ({
      name: basename(project),
      copyTo(copy) {
        for (const part of [".harness", "package.json", "skills-index.json"].filter((name) =>
          existsSync(join(project, name)),
        )) {
          cpSync(join(project, part), join(copy, part), { recursive: true, dereference: true });
        }
      },
    }));
}

async function templatesOf(repo) {
  const { stdout } = await exec("git", ["ls-remote", "--heads", "--", repo, "refs/heads/templates/*"]);
  return [...stdout.matchAll(/\trefs\/heads\/(.+)/g)].map(([, name]) => ({
    name,
    copyTo: (copy) => exec("git", ["clone", "--quiet", "--depth=1", `--branch=${name}`, "--", repo, copy]),
  }));
}

async function check({ copyTo }) {
  const cwd = mkdtempSync(join(scratch, "copy-"));
  await copyTo(cwd);
  if (!existsSync(join(cwd, RECIPE))) return undefined;
  const harness = (...args) => exec(process.execPath, [cli, ...args], { cwd });
  const read = () => readFileSync(join(cwd, RECIPE), "utf8");

  const original = read();
  await harness("doctor", "--recipe-only");
  await harness("migrate");
  const migrated = read();
  if (migrated === original) return "loads";
  await harness("doctor", "--recipe-only");
  await harness("migrate");
  if (read() !== migrated) throw new Error("A second migration changed it again.");
  return "loads, migrates and loads again";
}

try {
  if (!existsSync(cli)) await import("./build.mjs");
  const source = process.argv[2] ?? SCAFFOLD;
  const projects = /^[\w+]+:\/\/|^git@/.test(source) ? await templatesOf(source) : projectsIn(resolve(source));
  if (projects.length === 0) throw new Error(`${source} holds no project with ${RECIPE}.`);
  const limit = pLimit(availableParallelism());
  const results = await Promise.allSettled(projects.map((project) => limit(check, project)));
  for (const [index, { value, reason }] of results.entries()) {
    const { name } = projects[index];
    if (reason) console.log(`FAIL  ${name}  ${reason.message}${reason.stdout ?? ""}`);
    else console.log(value ? `ok    ${name}  ${value}` : `skip  ${name}  has no recipe`);
  }
  const [passed, failed] = ["value", "reason"].map((key) => results.filter((result) => result[key]).length);
  console.log(`${passed} of ${passed + failed} passed`);
  process.exitCode = failed > 0 ? 1 : 0;
} catch (error) {
  console.error(`Error: ${error.message}\nUsage: npm run check:templates -- [folder of projects | git URL]`);
  process.exitCode = 2;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
