import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createAppHost } from "../browser/app.ts";
import type { BrowserHost } from "../browser/browser-host.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import { type NextShortcuts, typeCheckCommand } from "../frameworks/next.ts";
import { withRoutesOf } from "../recipe/routes.ts";
import type { Command } from "../recipe/types.ts";
import { earlyTypesCheck } from "../stages/assert/early-types.ts";
import { isInstall } from "../stages/assert/install.ts";
import { runCommand } from "../stages/assert/run-command.ts";
import { smokeOnBuild } from "../stages/smoke/on-build.ts";
import type { CheckWorkspace } from "../workspace/check-workspace.ts";
import type { RunChecks } from "./checks.ts";

/** A compiler writes its cache only once it has been idle: webpack for a minute, and Turbopack for two seconds. */
const CACHE_WRITTEN_MS = { webpack: 75_000, turbopack: 10_000 };

/** Uses the agent's time to make a wrong attempt at a Next.js app fail in seconds. Nothing here can make one pass. */
export class Shortcuts {
  private typesPassedBefore = false;
  private isWarm = false;

  constructor(
    readonly plan: NextShortcuts,
    private readonly check: CheckWorkspace,
    private readonly browser: BrowserHost,
  ) {}

  /** Call it on a clean checkout of the user's version. A type check that fails there would blame the agent for it. */
  async tryOnBase(session: Session): Promise<void> {
    const passes = async (command: Command): Promise<boolean> =>
      typeof (await runCommand({ ...session, emit: () => {} }, command, { phase: "baseline", attempt: 0 })) ===
      "string";
    for (const command of session.recipe.baseline.filter(isInstall)) if (!(await passes(command))) return;
    this.typesPassedBefore =
      !!this.plan.typeCheck && (await passes(await typeCheckCommand(this.plan, session.workspace)));
  }

  /** Has the recipe's development server compile the routes, so that the next one finds them in its cache. */
  async warmUp(session: Session): Promise<void> {
    const { smoke } = session.recipe;
    const { devCompiler } = this.plan;
    if (this.isWarm || !devCompiler || !smoke) return;
    const quiet = { ...session, emit: () => {}, runDir: join(session.runDir, "logs", "warm-up") };
    const host = createAppHost(quiet, this.browser, { onSparePort: true });
    const { signal } = session;
    try {
      const server = await host.serve();
      if ("result" in server) return;
      for (const { path } of smoke.routes)
        await (await fetch(new URL(path, server.url), { signal, redirect: "manual" })).text();
      await sleep(CACHE_WRITTEN_MS[devCompiler], undefined, { signal });
      this.isWarm = true;
    } finally {
      await host.stopServer();
    }
  }

  checksFor(steps: Step[]): RunChecks["shortcuts"] {
    const { plan, check, browser } = this;
    const { session } = check;
    const recipe = withRoutesOf(session.recipe, steps);
    return {
      build: plan.build.name,
      beforeBuild: this.typesPassedBefore ? [earlyTypesCheck(session, plan)] : [],
      beforeSmoke:
        plan.builtServer && recipe.smoke?.routes.length
          ? [smokeOnBuild({ ...session, recipe }, browser, plan.builtServer)]
          : [],
    };
  }
}
