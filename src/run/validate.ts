import { availableParallelism } from "node:os";
import { createAgent } from "../agents/create.ts";
import { createBrowserHost } from "../browser/browser-host.ts";
import { bareCandidate } from "../core/check.ts";
import { FaultError, Refusal } from "../core/errors.ts";
import { runChecks } from "../engine/checks.ts";
import { verdictOf } from "../engine/ledger.ts";
import type { CheckRun } from "../engine/ports.ts";
import { findBase } from "../git/base.ts";
import { resolveRevision } from "../git/repo.ts";
import { openGovernance } from "../governance/open.ts";
import { readProofs } from "../proofs/store.ts";
import { preflight } from "../setup/preflight/preflight.ts";
import { commandsOf } from "../stages/assert/command-list.ts";
import { commandsForCleanCheckout } from "./app-commands.ts";
import { listChecks } from "./checks.ts";
import type { HarnessResult } from "./harness-result.ts";
import type { Target, ValidateOptions } from "./options.ts";
import { copyProject } from "./project-copy.ts";
import { concluded, createFinisher, sessionFacts } from "./result.ts";
import { openServices } from "./services.ts";
import { openLightSession } from "./session.ts";
import { checkOutProject } from "./spare-workspace.ts";
import { BaseComparison } from "./validate-base.ts";

/** Judges the files as they are, where they are: a run's checks, with no baseline or generator. */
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
  const isLocalEvm = recipe.chain?.network === "evm";
  const chain =
    !!recipe.chain && (semantic || isLocalEvm || !!options.chain || !!(target.network ?? recipe.chain.writtenNetwork));

  const head = repo && !semantic ? await resolveRevision(repo, "HEAD") : undefined;
  if (options.base !== undefined && !head) throw new Refusal("--base needs a git repository with a commit.");
  const base = repo && head ? await findBase(repo, session.env, options.base) : undefined;

  const proofs = semantic ? [] : await readProofs(session.workspace);

  const finisher = createFinisher(session, []);
  const facts = { ...sessionFacts(session, steps), ...(!chain && { network: undefined }) };
  stream.open({ type: "run.started", ...facts, runId: mode, maxAttempts: 0, cycle: 0 }, finisher.onEvent);
  const skipped = (message: string): void => session.emit({ type: "notice", kind: "skipped", message });
  if (recipe.chain && !chain) skipped("Deploy commands and mirror assertions were skipped. Add --chain to run them.");
  if (recipe.evaluator && !semantic)
    skipped("No agent judged the contract: only its proofs are replayed. validate-semantic judges it.");

  const ending = await concluded(session, async (defer) => {
    const fault = await preflight(session, { generator: false, evaluator: semantic, chain });
    if (fault) throw new FaultError(fault);
    const copy = semantic ? await copyProject(session, repo, !!recipe.evaluator?.command) : undefined;
    if (copy) defer(copy.close);
    const evaluator = copy && createAgent(copy.session, "evaluator");
    const browser = createBrowserHost(session);
    // A deploy to the local EVM would write its addresses over the user's own.
    const site = isLocalEvm ? await checkOutProject(session, repo, defer) : session;
    const services = await openServices(site, { evaluator, chain, proofs }, browser);
    defer(services.close);
    await services.chain?.beginAttempt();

    const comparison =
      repo && head
        ? await BaseComparison.open({ session, repo, head, base, steps, services, browser, defer })
        : undefined;
    const commands = isLocalEvm
      ? await commandsForCleanCheckout(site, steps, repo, await repo?.branch())
      : commandsOf(session, steps, []);
    const checks = await listChecks(site, steps, {
      governance,
      services,
      commands,
      integrity: comparison?.integrity,
    });

    const candidate = bareCandidate();
    const run: CheckRun = {
      checks: comparison?.adapt(checks) ?? checks,
      cores: availableParallelism,
      // The files are the user's, so nothing that the checks or the app do to them is undone.
      candidate: () => ({ ...candidate, watchEvaluator: copy ? async () => copy.undoEdits : candidate.watchEvaluator }),
      // What a deploy rewrote is not known here, so the build is always repeated after one.
      keepOrRevert: async (check, keep) => keep && check.rewrites === "keep-once" && !semantic,
      close: services.app.stopServer,
    };
    const { passed, open } = verdictOf([], await runChecks(run, session), run.checks);
    return { result: passed ? "passed" : "failed", open };
  });
  return finisher.finish(ending, { next: [] });
}
