import { relative, resolve } from "node:path";
import { FaultError } from "../../core/errors.ts";
import { EXIT_CODES } from "../../core/events.ts";
import { DEFAULT_RECIPE } from "../../recipe/defaults.ts";
import { portableWord } from "../../recipe/project.ts";
import { print } from "../../report/terminal/printer.ts";
import { type InitOptions, type InitResult, initProject } from "../../setup/init/init.ts";
import { interruptSignal } from "../interrupt.ts";

type Flags = Omit<InitOptions, "skills"> & { skills?: string };

function nextSteps(target: string, { recipe, brief, isRepository }: InitResult): string[] {
  const folder = relative(process.cwd(), target);
  const argument = recipe === DEFAULT_RECIPE ? "" : ` ${recipe}`;
  return [
    ...(folder ? [`cd ${portableWord(folder)}`] : []),
    ...(isRepository ? [] : ['git init && git add -A && git commit -m "Start"']),
    recipe === DEFAULT_RECIPE ? `hedera-harness new "<idea>"    # or write ${brief} yourself` : `$EDITOR ${brief}`,
    `hedera-harness doctor${argument}`,
    `hedera-harness run${argument}`,
  ];
}

export default async function init(dir: string | undefined, flags: Flags): Promise<number> {
  const target = resolve(dir ?? ".");
  const skills = [...new Set(flags.skills?.split(/[,\s]+/).filter(Boolean))];
  const say = (...lines: string[]): void => print(lines.map((text) => ({ text })));
  const signal = interruptSignal();

  try {
    const context = { cwd: process.cwd(), env: process.env, signal, say };
    const result = await initProject(target, { ...flags, skills }, context);
    say("", "Next:", ...nextSteps(target, result).map((step) => `  ${step}`));
    if (result.fault) throw new FaultError(result.fault);
    return 0;
  } catch (error) {
    if (!signal.aborted) throw error;
    say("Interrupted. Run init again to finish.");
    return EXIT_CODES.interrupted;
  }
}
