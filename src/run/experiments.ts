import { delimiter, join, posix } from "node:path";
import { type AppHost, createAppHost, type RunningApp } from "../browser/app.ts";
import type { BrowserHost } from "../browser/browser-host.ts";
import { withScratchChain } from "../chain/scratch.ts";
import type { Chain } from "../core/chain-access.ts";
import { bareCandidate, type Check } from "../core/check.ts";
import type { Finding } from "../core/outcome.ts";
import type { Session } from "../core/session.ts";
import { listScripts } from "../recipe/scripts.ts";
import { findServers } from "../recipe/server.ts";
import type { Command } from "../recipe/types.ts";
import { isInstall, noteCleaning } from "../stages/assert/install.ts";
import { findLinters } from "../stages/assert/linters.ts";
import { commandChecks, DEPLOY } from "../stages/deploy.ts";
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

export interface AppServices {
  session: Session;
  app: AppHost;
  chain?: Chain;
}

/** By the check's id. */
type Failures = Map<string, Finding[]>;

const EMPTY_PROJECT_TIMEOUT_MS = 60_000;

/** Runs checks on another tree than the candidate, in the check workspace. Nothing that it does is an event of the run. */
export class Experiments {
  constructor(readonly parts: ExperimentParts) {}

  /**
   * The findings of each `wanted` check that fails on `tree`, by its id. The commands before it run too, since it may
   * read their files. If the install fails, that is the only result. `name` is the folder of the logs.
   */
  run(name: string, tree: string, wanted: readonly string[]): Promise<Failures> {
    return this.withServices(name, async (services) => {
      const { session, app, chain } = services;
      const smoke = smokeCheck(session, app, chain?.access);
      const checks = [...(await this.checkOut(services, tree, this.parts.commands, wanted)), smoke];
      return this.runChecks(checks.slice(0, checks.findLastIndex(({ id }) => wanted.includes(id)) + 1), wanted);
    });
  }

  /** Remembers the console errors that the app has on `tree`. */
  async recordConsoleErrors(tree: string): Promise<void> {
    await this.withServices("base", async (services) => {
      const failures = await this.runChecks(await this.checkOut(services, tree, this.parts.commands));
      if (failures.size === 0) await recordConsoleBaseline(services.session, services.app);
    });
  }

  /** Lends the app as it is on `tree`, unless it does not start. */
  async withApp(tree: string, use: (app: RunningApp) => Promise<void>): Promise<void> {
    await this.withServices("before-the-work", async (services) => {
      const { recipe, workspace } = services.session;
      // A development server needs no build, which may take minutes.
      const isLive = findServers(await listScripts(workspace, recipe.project)).live?.command === recipe.server?.command;
      const commands = this.parts.commands.filter(
        (each) => isInstall(each) || !isLive || !/^(build|test)/.test(each.name),
      );
      const failures = await this.runChecks(await this.checkOut(services, tree, commands));
      const app = failures.size === 0 ? await services.app.open() : undefined;
      if (app && !("result" in app)) await use(app);
    });
  }

  /** Runs every command on `tree`, and then lends the app's host. `failures` are those of the commands. */
  async prepare(tree: string, use: (services: AppServices, failures: Finding[]) => Promise<void>): Promise<void> {
    const prepare = async (services: AppServices): Promise<void> => {
      const checks = await this.checkOut(services, tree, this.parts.commands);
      const failures = await this.runChecks(
        checks,
        checks.map(({ id }) => id),
      );
      await use(services, [...failures.values()].flat());
    };
    await this.withServices("prepare", prepare, false);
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

  private withServices<Result>(
    name: string,
    use: (services: AppServices) => Promise<Result>,
    onSparePort = true,
  ): Promise<Result> {
    const { check, browser } = this.parts;
    const session = { ...check.session, emit: () => {}, runDir: join(check.session.runDir, "logs", name) };
    return withScratchChain(session, (chain) => {
      const app = createAppHost(session, browser, { chain: chain?.access, onSparePort });
      return use({ session, app, chain }).finally(app.stopServer);
    });
  }

  /** Puts `tree` in the workspace, and gives the checks of `commands`, less the linters that are not `wanted`. */
  private async checkOut(
    { session, chain }: AppServices,
    tree: string,
    commands: Command[],
    wanted: readonly string[] = [],
  ): Promise<Check[]> {
    await checkOutClean(this.parts.check, tree, this.parts.parent);
    const linters = await findLinters(session, commands);
    return (
      commandChecks(session, commands, chain, posix.basename(session.runDir))
        .filter(({ id }) => wanted.includes(id) || !linters.has(id))
        // This tree may have nothing to deploy yet, and still have an app.
        .map((each) => (each.id === DEPLOY ? { ...each, blocking: false } : each))
    );
  }

  private async runChecks(checks: Check[], wanted: readonly string[] = []): Promise<Failures> {
    const failures: Failures = new Map();
    for (const each of checks) {
      const outcome = await each.run(bareCandidate(this.parts.attempt));
      this.parts.check.session.signal.throwIfAborted();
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
}
