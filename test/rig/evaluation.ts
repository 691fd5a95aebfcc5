import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { launchChromium } from "../../src/browser/chromium.ts";
import { webApp } from "./app.ts";
import { createProject, writeFiles } from "./project.ts";

export const SCRIPTED_EVALUATOR = { command: process.execPath, args: [join(import.meta.dirname, "evaluator.mjs")] };

export const go = (url) => ({ browser_navigate: { url } });
export const fill = (label, text) => ({ browser_type: { target: `getByLabel('${label}')`, text } });
export const click = (name) => ({ browser_click: { target: `getByRole('button', { name: '${name}' })` } });
export const see = (text) => ({ expect: { see: text } });
/** One `browser_steps` call. `rest` is its `pass` or `withdraw`. */
export const steps = (list, rest = {}) => ({ browser_steps: { steps: list, ...rest } });
/** With no argument it is honest: a pass unless one of this assertion's calls failed. */
export const report = (result = {}) => ({ report_assertion: result });

/** A contract file from `{ id: statement }`, or `{ id: { statement, route, … } }`. */
export const contract = (assertions) => ({
  assertions: Object.entries(assertions).map(([id, rest]) => ({
    id,
    ...(typeof rest === "string" ? { statement: rest } : rest),
  })),
});

/**
 * Gives a project `evaluator(...scripts)`, which sets the script of each coming conversation (the last one repeats),
 * and `evaluations()`, which lists them as `{ prompt, asked, tools, calls }`.
 * A script maps each assertion's id, `before` and `after` to steps: `{ <tool>: input }`, `{ sh }` or `{ say }`.
 */
export function withEvaluator(project) {
  const log = join(project.outside, "evaluations.jsonl");
  return Object.assign(project, {
    evaluator: (...scripts) => writeFiles(project.outside, { "evaluator.json": scripts, "evaluations.jsonl": null }),
    evaluations: () =>
      existsSync(log)
        ? readFileSync(log, "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line))
        : [],
  });
}

/** A web app with a contract and the scripted evaluator, and short waits for what will never appear. */
export async function gradedProject({ assertions, files = {}, recipe = {}, smoke = {}, ...rest }) {
  const app = await webApp({
    smoke: { defaults: { timeoutMs: 4000 }, ...smoke },
    files: { ...(assertions && { ".harness/contract.json": contract(assertions) }), ...files },
    recipe: { agent: "claude", contract: ".harness/contract.json", validator: SCRIPTED_EVALUATOR, ...recipe },
  });
  return withEvaluator(createProject({ ...app, ...rest }));
}

/** `{ C1: "judged pass", C2: "replayed fail" }` for each attempt that graded something. */
export function gradesOf({ events }) {
  const attempts = [{}];
  for (const event of events) {
    if (event.type === "attempt.started") attempts.push({});
    if (event.type === "assertion.graded")
      attempts.at(-1)[event.assertion] = `${event.by} ${event.passed ? "pass" : "fail"}`;
  }
  return attempts.filter((grades) => Object.keys(grades).length > 0);
}

/** The program of whichever browser the harness finds on this machine. */
export async function browserPath() {
  const browser = await launchChromium(process.env);
  const { commandLine } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getInfo");
  await browser.close();
  return commandLine.split(" --")[0].replaceAll('"', "");
}
