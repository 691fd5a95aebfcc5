import { posix } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { simpleCommands } from "../../core/shell.ts";
import type { Step } from "../../core/step.ts";
import type { Recipe } from "../../recipe/types.ts";
import { purposeOf, TEST_FILE } from "./programs.ts";

const ABOUT_TESTS = /\b(tests?|specs?|suites?|stubs?)\b/i;
const RED_TITLE = /\bRED\b|\b[Ff]ailing\b.*\b([Tt]ests?|[Ss]pecs?|[Ss]tubs?)\b|\b[Tt]ests? (that|which) fails?\b/;
const GOES_GREEN = /\bGREEN\b|\b(implement|fix|repair|remove|pass(es|ing)?|green)\b/i;
const ENDS_GREEN =
  /\bRED\b.{0,30}(then|->|→|to) ?GREEN|\b(all|every) (?!(\d+ )?(pre-|existing|other|old|prior|previous))(\w+ ){0,2}(tests?|assertions?) pass/i;
const RED_RESULT =
  /\bRED\b|\b(currently|should|must|expected to) fail\b(?! (if|when|on|for)\b)|\bfail(s|ing)? (as expected|because|until|before)|\b(tests?|and) fails?\W*$/m;

/** Whether a task's own words say that it ends with failing tests. `result` is its `<done>` and `<verify>`. */
export function saysTestsFail(title: string, result: string): boolean {
  if (GOES_GREEN.test(title) || ENDS_GREEN.test(result)) return false;
  if (RED_TITLE.test(title)) return /fail|\bred\b/i.test(result) || !/\b(pass(es)?|green)\b/i.test(result);
  return ABOUT_TESTS.test(title) && RED_RESULT.test(result);
}

const wordsOf = ({ commands = [] }: Pick<Step, "commands">): string[][] =>
  commands.flatMap(({ command }) => simpleCommands(command) ?? []);
const testRuns = (step: Pick<Step, "commands">): string[][] =>
  wordsOf(step).filter((words) => purposeOf(words) === "tests");
const testFiles = (step: Step): string[] =>
  testRuns(step).flatMap((words) => words.filter((word) => TEST_FILE.test(word)).map((file) => posix.basename(file)));
const isRed = ({ endsRed, commands = [] }: Step): boolean =>
  !!endsRed || commands.some(({ mustFail }) => mustFail?.length);

/** `! node cli.js --bad-flag` is a lasting check, and no red test, unless something later needs that very command to pass. */
function keepOnlyTests(step: Step, others: Pick<Step, "commands">[]): void {
  if (step.endsRed || ABOUT_TESTS.test(step.title)) return;
  const passing = others.flatMap(({ commands = [] }) => commands.filter(({ mustFail }) => !mustFail?.length));
  const needed = new Set(wordsOf({ commands: passing }).map((words) => words.join(" ")));
  for (const command of step.commands ?? []) {
    command.mustFail = command.mustFail?.filter((words) => purposeOf(words) === "tests" || needed.has(words.join(" ")));
  }
}

/** The step that makes a red step's tests pass: the one that runs them again, or else the end of the plan. */
function greenStep(red: Step, later: Step[]): Step | undefined {
  const builders = later.filter((step) => !isRed(step));
  const planOf = (step?: Step): string | undefined => step?.id.slice(0, step.id.lastIndexOf("#"));
  const runsAll = builders.find((step) => testRuns(step).length > 0 && testFiles(step).length === 0);
  const otherwise = runsAll ?? builders.findLast((step) => planOf(step) === planOf(builders[0]));
  const ofFiles = testFiles(red).map((file) => builders.find((step) => testFiles(step).includes(file)) ?? otherwise);
  return ofFiles.length > 0 ? builders.findLast((step) => ofFiles.includes(step)) : otherwise;
}

/**
 * A new test that fails also fails the recipe's own test command, and often its type check. Those wait for the step that
 * makes the test pass. The last step never waits, so the run's verdict rests on every check.
 */
export function deferChecks(steps: Step[], recipe: Recipe): void {
  for (const [at, step] of steps.entries()) keepOnlyTests(step, [recipe, ...steps.slice(at + 1)]);
  for (const [at, step] of steps.entries()) {
    if (!isRed(step)) continue;
    const green = greenStep(step, steps.slice(at + 1)) ?? steps.at(-1);
    if (!green) continue;
    if (green === step && testRuns(recipe).length > 0) {
      throw new Refusal(
        `The last task, "${step.title}" (${step.id.split("#")[0]}), leaves tests failing, so the recipe's own tests could never pass. Run it together with the plan that makes them pass: set plan: to their folder.`,
      );
    }
    for (const waiting of steps.slice(at, steps.indexOf(green))) waiting.defersChecks = true;
  }
}
