import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { EXIT_CODES } from "../core/events.ts";
import { NETWORKS } from "../recipe/networks.ts";

function positive(whole: boolean): (value: string) => number {
  return (value) => {
    const amount = Number(value);
    if (amount > 0 && (whole ? Number.isInteger(amount) : Number.isFinite(amount))) return amount;
    throw new InvalidArgumentError(`Expected a positive ${whole ? "whole " : ""}number.`);
  };
}

/** Declares the command line. Each subcommand's code is in `commands/` and loads only when it is called. */
export function createProgram(): Command {
  const program = new Command("hedera-harness")
    .description("Turn a product brief into a verified feature on a git branch.")
    .version(manifest.version)
    .showHelpAfterError("(add --help for usage)")
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : EXIT_CODES.refused));

  const command = (usage: string, description: string, hidden = false): Command => {
    const declared = program.command(usage, { hidden }).description(description);
    return declared.action(async (...args: unknown[]) => {
      const { dispatch } = await import("./dispatch.ts");
      await dispatch(declared.name(), args.slice(0, -1));
    });
  };
  const inWorkspace = (usage: string, description: string): Command =>
    command(usage, description).option("--workspace <path>", "the project's folder (default: the current one)");
  const withRecipe = (name: string, description: string): Command =>
    inWorkspace(name, description).argument(
      "[spec]",
      "a feature's name or a recipe (default: the feature in hand, or .harness/spec.yaml)",
    );
  const network = (): Option =>
    new Option("--network <name>", "use this chain, whatever the recipe says").choices(NETWORKS);
  const judging = (name: string, description: string): Command =>
    withRecipe(name, description)
      .addOption(network())
      .option("--json", "print one JSON event a line, and nothing else")
      .option("--junit <file>", "also write the result as JUnit XML");
  const agent = (): Option =>
    new Option("--agent <name>", "use this agent, whatever the recipe says. With a,b the second is a fallback");

  command("init [dir]", "set up .harness/ in a project, or clone scaffold-hbar into an empty folder")
    .option("--repo <url>", "clone this repository")
    .option("--ref <branch>", "clone this branch")
    .option("--template <name>", "clone this scaffold-hbar template, such as blank")
    .option("--skip-install", "do not install a clone's dependencies")
    .option("--skills <a,b>", "fetch these skills now and list them in the recipe")
    .addOption(
      new Option("--preset <kind>", "write a governed set-up").choices(["content", "code", "analysis", "deployment"]),
    );
  inWorkspace("new <idea...>", "have an agent write a feature's brief and checks, for you to review").addOption(
    agent(),
  );
  withRecipe("draft", "have an agent propose checks from the brief, for you to review").addOption(agent());
  withRecipe("doctor", "check the set-up before a run")
    .addOption(agent())
    .addOption(network())
    .option("--recipe-only", "check only the recipe and its check files")
    .option("--no-browser", "do not launch the browser")
    .option("--json", "print the result as JSON");
  judging("run", "build the brief on a run branch, or continue the current one")
    .addOption(agent())
    .option("--max-attempts <n>", "attempts per increment, counting the first", positive(true))
    .option("--max-cost <usd>", "stop once this much is spent", positive(false))
    .addOption(new Option("--new", "start a new branch even when on a run branch").conflicts("continue"))
    .option("--continue <branch>", "check out this run branch and continue it");
  judging("validate", "run ASSERT, SMOKE and the proofs on the project as it is, with no agent")
    .option("--chain", "also deploy and check on a Hedera network; the local EVM needs no flag")
    .option("--base <ref>", "the branch or commit to compare with (default: the one that this branch grew from)");
  judging("validate-semantic", "run EVALUATE on the project as it is").addOption(agent());
  inWorkspace("status", "show the running or the latest runs, and list earlier ones").option("--json", "print JSON");
  inWorkspace("report [run]", "locate or open a run's report (default: the latest)")
    .option("--open", "open it in a browser")
    .option("--markdown", "print the summary for a pull request")
    .option("--playwright [file]", "export the proofs as a @playwright/test file");
  inWorkspace("open [commit]", "serve the app as it was judged, until Ctrl-C").option(
    "--no-browser",
    "only print its address",
  );
  inWorkspace("squash", "write the passed run to a new branch, with one commit per increment").option(
    "--branch <name>",
    "the new branch's name",
  );
  inWorkspace("approve", "approve the gate at which the run paused").option("--choose <option>", "answer a decision");
  inWorkspace("revise <text>", "ask for a change: at a gate, or after a run has passed or failed");
  inWorkspace("reject [reason]", "reject the gate and stop the run");
  withRecipe("skills", "list the skills that the recipe resolves to").option("--json", "print JSON");
  withRecipe("sweep", "return test funds that a crashed run left behind");
  inWorkspace("prune", "delete idle workspaces, and old runs' logs, screenshots and traces")
    .option("--keep <n>", "leave this many of the newest runs whole", "3")
    .option("--dry-run", "only say what would go");
  command("migrate [spec]", "bring a recipe with no version to schema 2").option("--dry-run", "show the diff only");
  command("demo [dir]", "run all four stages on a small example app, with a replayed agent").addOption(agent());
  command("check", "for the agent, during a run: run the checks on its work as it stands");
  command("look <route>", "for the agent, during a run: open a route of its work and describe the page");
  command("hook <policy>", "answer an agent's question before a tool call", true).allowExcessArguments();
  return program;
}
