// Makes a fresh clone ready: dependencies, the build and a browser. With --tests, also the agent CLIs, Git LFS and bubblewrap.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const root = join(import.meta.dirname, "..");
const PLAYWRIGHT = "node_modules/playwright-core/cli.js";
const hasApt = process.getuid?.() === 0 && existsSync("/usr/bin/apt-get");

/** Windows can start npm only through a shell. */
function succeeds(file, args, cwd = root) {
  const shell = file === "npm" && process.platform === "win32";
  return spawnSync(file, args, { cwd, shell, stdio: "inherit" }).status === 0;
}

function fail(message) {
  console.error(`Set-up failed: ${message}`);
  process.exit(1);
}

function mustRun(file, args, cwd = root) {
  if (!succeeds(file, args, cwd)) fail(`\`${[file, ...args].join(" ")}\` failed in ${cwd}. Its output is above.`);
}

function aptInstall(name) {
  return succeeds("apt-get", ["update", "-qq"]) && succeeds("apt-get", ["install", "-qqy", name]);
}

/** npm lists what it installed. An optional package may be meant for another platform. */
function isInstalled(folder) {
  const packagesOf = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});
  const installed = packagesOf(join(folder, "node_modules/.package-lock.json"));
  return Object.entries(packagesOf(join(folder, "package-lock.json"))).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

function install(folder) {
  if (isInstalled(folder)) return;
  const modules = join(folder, "node_modules");
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) {
    fail(`${modules} is out of date, and is a link to a folder that others may use. Run npm ci where it leads.`);
  }
  mustRun("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], folder);
}

/** These packages ship a stub, which their own script swaps for the program. */
function installAgentClis() {
  const folder = join(root, "test/agent-clis");
  install(folder);
  for (const [name, program, script] of [
    ["@anthropic-ai/claude-code", "bin/claude.exe", "install.cjs"],
    ["opencode-ai", "bin/opencode.exe", "postinstall.mjs"],
  ]) {
    const cli = join(folder, "node_modules", name);
    if (statSync(join(cli, program)).size < 2 ** 20) mustRun(process.execPath, [script], cli);
  }
}

function installProgram(name, file) {
  const isPresent = () => spawnSync(file, ["--version"]).error === undefined;
  if (!isPresent() && hasApt) aptInstall(name);
  if (!isPresent()) fail(`The tests need ${name}. Install it, then run this again.`);
}

/** The harness's own search for a browser, so that the two cannot disagree. */
async function loadBrowserHealth() {
  const { build } = await import("esbuild");
  const outfile = join(root, "dist/browser-health.js");
  const entryPoints = [join(root, "src/browser/chromium.ts")];
  await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
  const { browserHealth } = await import(pathToFileURL(outfile));
  rmSync(outfile);
  return browserHealth;
}

async function installBrowser() {
  const browserHealth = await loadBrowserHealth();
  const download = () => succeeds(process.execPath, [PLAYWRIGHT, "install", "--only-shell", "chromium"]);
  const apt = () => aptInstall("chromium-headless-shell") || aptInstall("chromium");
  // A browser that the user has named is the only one that the harness would use.
  const sources = process.env.HARNESS_BROWSER_PATH ? [] : hasApt ? [download, apt] : [download];

  let health = await browserHealth(process.env);
  for (const source of sources) {
    if (health.status === "ok") break;
    console.log(`${health.message} Installing one.`);
    if (source()) health = await browserHealth(process.env);
  }
  if (health.status !== "ok") fail(`${health.message} ${health.fix}`);
}

install(root);
mustRun(process.execPath, ["scripts/build.mjs"]);
await installBrowser();
if (process.argv.includes("--tests")) {
  installAgentClis();
  installProgram("git-lfs", "git-lfs");
  if (process.platform === "linux") {
    installProgram("bubblewrap", "bwrap");
    installProgram("openssh-client", "ssh-add");
  }
}
