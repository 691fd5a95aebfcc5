import type { BrowserHost } from "../browser/browser-host.ts";
import type { Session } from "../core/session.ts";
import { type NextShortcuts, previewServer, typeCheckCommand } from "../frameworks/next.ts";
import type { Command } from "../recipe/types.ts";
import { earlyTypesCheck } from "../stages/assert/early-types.ts";
import { isInstall } from "../stages/assert/install.ts";
import { runCommand } from "../stages/assert/run-command.ts";
import { SmokePreview } from "../stages/smoke/preview.ts";
import type { CheckWorkspace } from "../workspace/check-workspace.ts";
import type { RunChecks } from "./checks.ts";

/** Uses the agent's time to make a wrong attempt at a Next.js app fail in seconds. Nothing here can make one pass. */
export class Shortcuts {
  private typesPassedBefore = false;
  private preview: SmokePreview | undefined;

  constructor(
    private readonly plan: NextShortcuts,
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

  /** `free` settles when the check workspace is. */
  agentStarts(free: Promise<unknown>): void {
    const { plan, check, browser } = this;
    if (plan.devServer)
      this.preview ??= new SmokePreview(
        check,
        browser,
        free.then(() => previewServer(plan, check.session.workspace)),
      );
  }

  /** Call it before the check workspace is cleaned for `tree`. */
  async checksFor(tree: string): Promise<RunChecks["shortcuts"]> {
    const { plan, check, preview } = this;
    this.preview = undefined;
    const checks = [
      this.typesPassedBefore ? earlyTypesCheck(check.session, plan) : undefined,
      await preview?.finish(tree),
    ];
    return { before: plan.build.name, checks: checks.filter((each) => each !== undefined) };
  }

  async stop(): Promise<void> {
    await this.preview?.stop();
  }
}
