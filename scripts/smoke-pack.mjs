// Installs the package outside the checkout, from a tarball and from a git URL, and runs the demo from each.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

const root = join(import.meta.dirname, "..");
const scratch = mkdtempSync(join(tmpdir(), "harness-pack-"));
// The PATH of `npm run` would let the checkout's programs stand in for missing ones, and a real agent costs money.
const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));
const env = { ...process.env, PATH: folders.join(delimiter), HARNESS_AGENT: undefined };

function run(cwd, file, ...args) {
  const shell = file === "npm" && process.platform === "win32";
  const stdio = ["ignore", "pipe", "inherit"];
  return execFileSync(file, shell ? args.map((arg) => `"${arg}"`) : args, { cwd, env, shell, stdio, encoding: "utf8" });
}

function tarball() {
  run(root, "npm", "pack", "--silent", "--pack-destination", scratch);
  return join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith(".tgz")),
  );
}

/** A repository of the working tree as it is, so that uncommitted changes are tried too. */
function gitUrl() {
  const repo = join(scratch, "source");
  const files = run(root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((name) => name && existsSync(join(root, name))))
    cpSync(join(root, file), join(repo, file));
  run(repo, "git", "init", "--quiet");
  run(repo, "git", "add", "--all");
  const identity = ["-c", "user.name=smoke-pack", "-c", "user.email=smoke-pack@local"];
  run(repo, "git", ...identity, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Snapshot");
  return `git+${pathToFileURL(repo)}`;
}

function tryInstall(name, source) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true }\n');
  run(project, "npm", "install", "--no-audit", "--no-fund", source);
  run(project, "npm", "exec", "--no", "--", "hedera-harness", "demo", "app");
  const proofs = run(join(project, "app"), "git", "ls-files", ".harness/proofs");
  if (!proofs) throw new Error(`The demo from the ${name} install committed no proofs.`);
  run(project, process.execPath, "--input-type=module", "--eval", 'import { createHarness } from "hedera-harness";');
  if (!existsSync(join(project, "node_modules/hedera-harness/dist/types/index.d.ts"))) {
    throw new Error(`The ${name} install has no type declarations.`);
  }
  console.log(`ok  ${name}: installed, passed the demo, and imports as a library`);
}

try {
  tryInstall("tarball", tarball());
  tryInstall("git", gitUrl());
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
} catch (error) {
  console.error(`${error.stdout ?? ""}\n${error.message}\nThe files are kept in ${scratch}.`);
  process.exitCode = 1;
}
