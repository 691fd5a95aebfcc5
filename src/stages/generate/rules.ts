import type { Step } from "../../core/step.ts";
import { withRoutesOf } from "../../recipe/routes.ts";
import type { Recipe, Route, StaticChecks } from "../../recipe/types.ts";
import { listedCommands } from "../assert/command-list.ts";

const code = (items: readonly string[]): string => items.map((item) => `\`${item}\``).join(", ");
const quoted = (items: readonly string[]): string => items.map((item) => JSON.stringify(item)).join(", ");

type Line = string | false | undefined;
const bulleted = (lines: Line[]): string => lines.flatMap((line) => (line ? [`- ${line}`] : [])).join("\n");

const PRECEDENCE =
  "Where the brief disagrees with a rule or a check, the rule or check wins: build the rest, and say in your last message what you left out.";

/** The rules that the harness enforces, so that the agent breaks none by ignorance. */
export function describeConstraints({ project, allow, ...recipe }: Recipe, steps: readonly Step[]): string {
  const checks = [recipe.static, ...steps.flatMap((step) => step.static ?? [])];
  const forbiddenFiles = [...new Set(checks.flatMap(({ forbidden }) => forbidden.map(({ path }) => path)))];
  const unchanged = [...new Set(checks.flatMap((each) => each.unchanged))];
  const except = (allowed: string[]): string => (allowed.length > 0 ? ` (allowed: ${code(allowed)})` : "");
  return `## Rules\n\n${PRECEDENCE}\n\n${bulleted([
    project.packageManager && `This project uses ${project.packageManager}. Use it for every install and script.`,
    recipe.forbiddenCommands.length > 0 && `Never run ${code(recipe.forbiddenCommands)}.`,
    recipe.forbiddenWorkspaces.length > 0 && `Do not create or use ${code(recipe.forbiddenWorkspaces)}.`,
    forbiddenFiles.length > 0 && `These files are forbidden, so do not create them: ${code(forbiddenFiles)}.`,
    unchanged.length > 0 && `Do not change ${code(unchanged)}.`,
    "Write no private key, mnemonic or API token into any file, not even a made-up one. Name new settings in an `.env.example`, with no values.",
    "This folder is your own clone, and secret values in its env files are left empty on purpose. The checks run elsewhere, on a fresh checkout of what git would commit, with the real values.",
    "Leave `.harness/` alone. Edits there are undone before the checks run.",
    !allow.scriptChanges.includes("*") &&
      `Do not weaken the scripts that the checks call${except(allow.scriptChanges)}. New steps, scripts and dependencies are fine.`,
    !allow.testRemovals.includes("*") &&
      `The existing tests are run on your code as they are now, whatever you do to them${except(allow.testRemovals)}. If the brief changes what one expects, update it and say why in your last message: a person will decide.`,
    "Fix errors; do not silence the compiler or the linter.",
    "Do not commit, push or switch branch. The harness commits your work, less any file that git ignores.",
  ])}`;
}

/** What will be measured, in the order in which it runs. */
export function describeChecks(recipe: Recipe, steps: readonly Step[]): string {
  const commands = listedCommands(recipe, steps).filter(({ deferred }) => !deferred);
  const { smoke, server } = withRoutesOf(recipe, steps);
  return bulleted([
    ...[recipe.static, ...steps.flatMap((step) => step.static ?? [])].flatMap(describeStatic),
    ...commands.map(({ command, expectOutput }) => {
      const printed = [...(expectOutput?.contains ?? []), ...(expectOutput?.matches ?? []).map((each) => `/${each}/`)];
      return `\`${command}\` succeeds${printed.length > 0 ? ` and prints ${quoted(printed)}` : ""}.`;
    }),
    ...describeChain(recipe),
    smoke &&
      `With \`${server?.command}\` running, each of these opens in a browser with no uncaught exception${smoke.failOnConsoleError ? " or new console error" : ""}:${smoke.routes.map(describeRoute).join("")}`,
    !!smoke?.forbiddenText.length && `No page shows ${quoted(smoke.forbiddenText)}.`,
  ]);
}

function describeChain({ chain }: Recipe): Line[] {
  if (!chain) return [];
  const { network, deploy, assertions } = chain;
  const deploys = deploy.commands.map(({ command }) => command);
  const where = network === "evm" ? "a fresh local EVM with Hedera testnet's chain id" : `Hedera (${network})`;
  return [
    deploys.length > 0 &&
      `${code(deploys)} deploys to ${where}${deploy.after ? `, straight after the command "${deploy.after}"` : ""}, with a funded key. It must send a transaction, and none may revert. Do not deploy by yourself, and write no contract address by hand: the checks see those that this deploy generates.`,
    "Through Hedera's relay a wallet sends one HBAR as 10^18, but a contract sees it as 10^8, in `msg.value`, in balances and in what it sends.",
    network === "evm" &&
      "The local EVM has no mirror node, no topics and no native SDK. Of Hedera's system contracts it has only the token service, and only if the project has `@hashgraph/system-contracts-forking`.",
    ...assertions.map(
      ({ name: _name, from, ...assertion }) =>
        `${from ? `From ${from} on, the` : "The"} chain shows ${JSON.stringify(assertion)}.`,
    ),
  ];
}

function describeStatic({ json, text }: StaticChecks): Line[] {
  return [
    ...json.map(({ file, path, equals }) => `In \`${file}\`, \`${path}\` equals ${JSON.stringify(equals)}.`),
    ...text.flatMap(({ file, contains, notContains, matches }) => [
      contains.length > 0 && `\`${file}\` contains, exactly: ${quoted(contains)}.`,
      notContains.length > 0 && `\`${file}\` does not contain ${quoted(notContains)}.`,
      matches.length > 0 && `\`${file}\` matches ${code(matches)}.`,
    ]),
  ];
}

function describeRoute({ path, visibleText, selectors, steps }: Route): string {
  const demands = [
    visibleText.length > 0 && `shows ${quoted(visibleText)}`,
    selectors.length > 0 && `has ${code(selectors)}`,
    steps.length > 0 && `passes these steps: ${JSON.stringify(steps)}`,
  ].filter(Boolean);
  return `\n  - \`${path}\`${demands.length > 0 ? ` ${demands.join("; ")}` : ""}`;
}
