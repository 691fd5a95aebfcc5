import { join } from "node:path";
import { createAgent } from "../agents/create.ts";
import type { Check } from "../core/check.ts";
import { FaultError, Refusal } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { judge } from "../engine/checks.ts";
import { verdictOf } from "../engine/ledger.ts";
import type { Trial } from "../engine/ports.ts";
import type { Repo } from "../git/repo.ts";
import { diffTrees } from "../git/trees.ts";
import { openGovernance } from "../governance/open.ts";
import { readProofs } from "../proofs/store.ts";
import { listScripts } from "../recipe/scripts.ts";
import { findServers } from "../recipe/server.ts";
import { preflight } from "../setup/preflight/preflight.ts";
import { assertChecks } from "../stages/assert/checks.ts";
import { commandCheck } from "../stages/assert/command.ts";
import { Worktree } from "../workspace/worktree.ts";
import type { Target, ValidateOptions } from "./options.ts";
import { concluded, createFinisher, type HarnessResult, sessionFacts } from "./result.ts";
import { openServices, type Services } from "./services.ts";
import { openLightSession } from "./session.ts";

/** Judges the project as it is: a run's checks, with no branch, baseline or generator. */
export async function validate(target: Target, options: ValidateOptions): Promise<HarnessResult> {
  const { semantic = false } = options;
  const mode = semantic ? "validate-semantic" : "validate";
  const { session, stream, repo } = await openLightSession({ ...target, ...options, mode });
  const { recipe } = session;
  const governance = await openGovernance(session, {});
  const { steps } = governance;
  if (semantic && !(recipe.evaluator && steps.at(-1)?.contract)) {
    throw new Refusal(
      "validate-semantic needs a contract, and the evaluator on (validator: { enabled: true }), in the recipe.",
    );
  }
  if (options.chain && !recipe.chain)
    throw new Refusal("--chain needs an enabled chainValidation block in the recipe.");
  const chain = !!recipe.chain && (semantic || !!options.chain);

  if (!semantic) await readProofs(session.workspace);

  const finisher = createFinisher(session, []);
  stream.open(
    { type: "run.started", ...sessionFacts(session, steps), runId: mode, maxAttempts: 0, cycle: 0 },
    finisher.onEvent,
  );
  const skipped = (message: string): void => session.emit({ type: "notice", kind: "skipped", message });
  if (recipe.chain && !chain) skipped("Deploy commands and mirror assertions were skipped. Add --chain to run them.");
  if (recipe.evaluator && !semantic)
    skipped("No agent judged the contract: only its proofs are replayed. validate-semantic judges it.");

  const ending = await concluded(session, async (defer) => {
    const fault = await preflight(session, { generator: false, evaluator: semantic, chain });
    if (fault) throw new FaultError(fault);
    const evaluator = semantic ? createAgent(session, "evaluator") : undefined;
    const services = await openServices(session, { evaluator, chain, smoke: !semantic });
    defer(services.close);
    const last = steps.at(-1);
    const asserts = semantic
      ? await buildChecks(session)
      : [...(last ? governance.checks(last) : []), ...assertChecks(session, steps)];
    const checks = [...asserts, ...(await services.liveChecks(steps))];
    const { passed, open } = verdictOf([], await judge(looseTrial(session, repo, services, checks), session), checks);
    return { result: passed ? "passed" : "failed", open };
  });
  return finisher.finish(ending, { next: [] });
}

/** A production server shows the last build, which may be older than the code that is to be judged. */
async function buildChecks(session: Session): Promise<Check[]> {
  const { recipe, workspace } = session;
  const { built } = findServers(await listScripts(workspace, recipe.project));
  const builds =
    built?.command === recipe.server?.command ? recipe.commands.filter(({ name }) => name === "build") : [];
  return builds.map((command) => commandCheck(session, command, { phase: "assert" }));
}

/** The tree is the user's, uncommitted work and all, so only an evaluator's edits are undone. */
function looseTrial(session: Session, repo: Repo | undefined, services: Services, checks: Check[]): Trial {
  const startedAt = Date.now();
  let before: { worktree: Worktree; tree: string } | undefined;
  const guarded = (check: Check): Check => ({
    ...check,
    async run(candidate) {
      const worktree = repo && (await Worktree.open(repo, join(session.runStateDir, "index"), false));
      before = worktree && { worktree, tree: await worktree.snapshot() };
      return check.run(candidate);
    },
  });
  return {
    checks: checks.map((check) =>
      session.mode === "validate-semantic" && check.stage === "evaluate" ? guarded(check) : check,
    ),
    candidate: () => ({
      attempt: 0,
      startedAt,
      open: [],
      async edits() {
        const changes = repo && before ? await diffTrees(repo, before.tree, await before.worktree.snapshot()) : [];
        return changes.map(({ path }) => repo?.toWorkspacePath(path) ?? path);
      },
      async undoEdits(options) {
        const savedAt = join(session.runDir, "undone");
        const paths = (await before?.worktree.revert(before.tree, savedAt)) ?? [];
        if (paths.length > 0 && !options?.quiet) {
          session.emit({
            type: "notice",
            kind: "undone",
            message: `The evaluator changed ${paths.join(", ")}. That was saved aside and undone.`,
            savedAt,
          });
        }
        return paths;
      },
    }),
    // What a deploy rewrote is not known here, so the build is always repeated after one.
    settle: async (check, keep) => keep && check.rewrites === "keep-once" && session.mode === "validate",
    close: () => services.app.stopServer(),
  };
}
