import { delimiter, join, posix } from "node:path";
import { createAppHost, type RunningApp } from "../browser/app.ts";
import type { BrowserHost } from "../browser/browser-host.ts";
import type { Candidate, Check } from "../core/check.ts";
import type { Finding } from "../core/outcome.ts";
import type { Session } from "../core/session.ts";
import { isLinter } from "../frameworks/tests.ts";
import { listScripts } from "../recipe/scripts.ts";
import { findServers } from "../recipe/server.ts";
import type { Command } from "../recipe/types.ts";
import { commandCheck } from "../stages/assert/command.ts";
import { isInstall, noteCleaning } from "../stages/assert/install.ts";
import { listManifests, packagesOf } from "../stages/assert/integrity/packages.ts";
import { reachOf } from "../stages/assert/integrity/reach.ts";
import { workingTree } from "../stages/assert/project-files.ts";
import { recordConsoleBaseline, smokeCheck } from "../stages/smoke.ts";
import type { CheckWorkspace } from "../workspace/check-workspace.ts";

/** Puts a tree in the check workspace, and has the next install make again what the cleaning took. */
export async function checkOutClean(check: CheckWorkspace, tree: string, parent: string): Promise<void> {
  await check.checkOut(tree, parent);
  await noteCleaning(check.session, () => check.removePackages());
}

export interface ExperimentParts {
  check: CheckWorkspace;
  browser: BrowserHost;
  /** All that the candidate is checked with, the install included. */
  commands: Command[];
  /** The commit that the trees are checked out on. */
  parent: string;
  attempt: number;
}

const EMPTY_PROJECT_TIMEOUT_MS = 60_000;

/** Runs checks on another tree than the candidate, in the check workspace. Nothing that it does is an event of the run. */
export class Experiments {
  constructor(readonly parts: ExperimentParts) {}

  /**
   * The findings of each `wanted` check that fails on `tree`, by its id. The commands before it run too, since it may
   * read their files. If the install fails, that is the only result. `name` is the folder of the logs.
   */
  async run(name: string, tree: string, wanted: readonly string[]): Promise<Map<string, Finding[]>> {
    const session = this.sessionFor(name);
    const app = createAppHost(session, this.parts.browser, { onSparePort: true });
    try {
      return await this.runChecks(session, tree, wanted, smokeCheck(session, app));
    } finally {
      await app.stopServer();
    }
  }

  /** Remembers the console errors that the app has on `tree`. */
  async recordConsoleErrors(tree: string): Promise<void> {
    const session = this.sessionFor("base");
    const app = createAppHost(session, this.parts.browser, { onSparePort: true });
    const run: Check["run"] = () => recordConsoleBaseline(session, app).then(() => ({ kind: "pass" }));
    await this.runChecks(session, tree, ["smoke"], { ...smokeCheck(session, app), run });
  }

  /** Lends the app as it is on `tree`, unless it does not start. */
  async withApp(tree: string, use: (app: RunningApp) => Promise<void>): Promise<void> {
    const session = this.sessionFor("before-the-work");
    const { recipe, workspace } = session;
    const host = createAppHost(session, this.parts.browser, { onSparePort: true });
    const run: Check["run"] = async () => {
      const app = await host.open();
      if (!("result" in app)) await use(app);
      return { kind: "pass" };
    };
    // A development server needs no build, which may take minutes.
    const isLive = findServers(await listScripts(workspace, recipe.project)).live?.command === recipe.server?.command;
    const commands = this.parts.commands.filter(
      (each) => isInstall(each) || !isLive || !/^(build|test)/.test(each.name),
    );
    await new Experiments({ ...this.parts, commands })
      .runChecks(session, tree, ["smoke"], { ...smokeCheck(session, host), run })
      .finally(host.stopServer);
  }

  /** Whether a command line succeeds in a folder of `tree`, with the packages that are installed now. */
  async succeeds(tree: string, dir: string, command: string): Promise<boolean> {
    const { check, parent } = this.parts;
    const { workspace, supervisor, signal } = check.session;
    await check.checkOut(tree, parent);
    const programs = [dir, "."].map((folder) => join(workspace, posix.join(folder, "node_modules/.bin")));
    const env = { PATH: [...programs, supervisor.childEnv.PATH].join(delimiter) };
    const request = { command, cwd: join(workspace, dir), env, timeoutMs: EMPTY_PROJECT_TIMEOUT_MS, signal };
    const { ok } = await supervisor.start(request).result;
    signal.throwIfAborted();
    return ok;
  }

  private async runChecks(
    session: Session,
    tree: string,
    wanted: readonly string[],
    smoke: Check,
  ): Promise<Map<string, Finding[]>> {
    const { check, commands, parent, attempt } = this.parts;
    await checkOutClean(check, tree, parent);
    const files = workingTree(session.workspace);
    const packages = packagesOf(files, await listManifests(session, undefined));
    const onlyLints = ({ command }: Command): boolean => {
      const { calls } = reachOf(command, files, packages);
      return calls.length > 0 && calls.every(isLinter);
    };
    const checks = commands.flatMap((command) => {
      const each = commandCheck(session, command, { phase: "assert", label: posix.basename(session.runDir) });
      return wanted.includes(each.id) || each.blocking || !onlyLints(command) ? [each] : [];
    });
    checks.push(smoke);

    const candidate: Candidate = {
      attempt,
      startedAt: Date.now(),
      open: [],
      restoreFiles: async () => {},
      watchEvaluator: async () => async () => [],
    };
    const failures = new Map<string, Finding[]>();
    for (const each of checks.slice(0, checks.findLastIndex(({ id }) => wanted.includes(id)) + 1)) {
      const outcome = await each.run(candidate);
      session.signal.throwIfAborted();
      if (outcome.kind === "pass" || !(each.blocking || wanted.includes(each.id))) continue;
      // A program that this tree lacks says something of the tree, and nothing of the machine.
      const { cause: message = "", details, log } = outcome.kind === "fault" ? outcome.fault : {};
      const findings: Finding[] =
        outcome.kind === "findings" ? outcome.findings : [{ id: each.id, category: "commands", message, details, log }];
      if (each.blocking) return new Map([[each.id, findings]]);
      failures.set(each.id, findings);
    }
    return failures;
  }

  private sessionFor(name: string): Session {
    const { session } = this.parts.check;
    return { ...session, emit: () => {}, runDir: join(session.runDir, "logs", name) };
  }
}
