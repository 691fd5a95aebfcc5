import { z } from "zod";
import { formatDiagnostic } from "../../core/errors.ts";
import { jsonInText } from "../../core/json-in-text.ts";
import { ASSERTION_FLAGS } from "../../recipe/contract.ts";
import { isBlock, parseDocument } from "../../recipe/document.ts";
import { command } from "../../recipe/schema/commands.ts";
import { contractFile } from "../../recipe/schema/contract.ts";
import { list, text } from "../../recipe/schema/fields.ts";
import { routesFile } from "../../recipe/schema/smoke.ts";
import { staticFile } from "../../recipe/schema/static.ts";
import { nearest } from "../../recipe/unknown-keys.ts";

const MOST_QUESTIONS = 4;

/** An agent's checks for one brief, as it wrote them, so that no default is spelled out in the files. */
export interface Checks {
  assertions?: unknown;
  routes?: unknown;
  commands?: unknown;
  static?: unknown;
}

export interface Feature {
  name: string;
  increments: (Checks & { title: string; brief: string; assumptions?: string[] })[];
  /** Earlier features' proofs that this one is meant to break. */
  contradicts?: string[];
}

export interface Question {
  question: string;
  suggestion: string;
}

/** What the project allows an answer to rely on. */
export interface Limits {
  hasServer: boolean;
  hasChain: boolean;
}

/** Lists and blocks with nothing in them, at any depth. */
export const isEmpty = (value: unknown): boolean =>
  value == null || (Array.isArray(value) ? value.length === 0 : isBlock(value) && Object.values(value).every(isEmpty));

const checks = z.strictObject({
  assertions: contractFile.shape.assertions.default([]),
  routes: z.preprocess((routes) => (isEmpty(routes) ? undefined : routes), routesFile.shape.routes.optional()),
  commands: list(command).default([]),
  static: staticFile.pick({ fileAssertions: true, textAssertions: true, jsonAssertions: true }).optional(),
});

/** Catches now what would otherwise be refused by `run`, or fail correct work. */
function review(given: z.output<typeof checks>, brief: string, limits: Limits, context: z.RefinementCtx): void {
  const report = (path: PropertyKey[], message: string): void => context.addIssue({ code: "custom", path, message });
  const { assertions, routes = [], commands } = given;
  if (assertions.length === 0 && commands.length === 0 && isEmpty(given.static)) {
    report([], "needs at least one assertion, or where no browser can see the work, a command or a static check");
  }
  for (const [at, assertion] of assertions.entries()) {
    const { id, statement, executableWithTestSigner } = assertion;
    const place = ["assertions", at];
    if (!id || !statement?.trim()) report(place, "needs an id and a statement");
    else if (assertions.findIndex((each) => each.id?.toLowerCase() === id.toLowerCase()) < at)
      report([...place, "id"], "needs an id of its own");
    if (executableWithTestSigner && !limits.hasChain)
      report([...place, "executableWithTestSigner"], "this project has no test signer");
    for (const key of Object.keys(assertion).filter((key) => !ASSERTION_FLAGS.includes(key))) {
      const meant = nearest(key, ASSERTION_FLAGS);
      if (meant) report([...place, key], `did you mean "${meant}"?`);
    }
  }
  for (const [at, { path }] of routes.entries()) {
    if (!/^\/(?!\/)/.test(path) || /\/[[:]/.test(path))
      report(["routes", at], "needs a path that starts with / and has no placeholder");
  }
  if (!limits.hasServer && assertions.length + routes.length > 0)
    report([assertions.length > 0 ? "assertions" : "routes"], "this project has no web app for a browser to open");
  // A command will be run, so it must be where the person who reads the brief sees it.
  for (const [at, each] of commands.entries()) {
    if (!brief.includes(each.command)) report(["commands", at], "the brief must name this command, word for word");
  }
}

export function checksSchema(brief: string, limits: Limits): z.ZodType {
  return checks.superRefine((given, context) => review(given, brief, limits, context));
}

export function featureSchema(limits: Limits, proofs: readonly string[]): z.ZodType {
  const words = z.string().regex(/\S/, "must not be empty");
  const increment = checks
    .extend({ title: words, brief: words, assumptions: z.array(words).optional() })
    .superRefine((given, context) => review(given, given.brief, limits, context));
  return z.strictObject({
    name: words,
    increments: z.array(increment).min(1, "needs at least one increment"),
    contradicts: z.array(text.refine((path) => proofs.includes(path), "is not one of the listed proofs")).optional(),
  });
}

export const questionsSchema = z.strictObject({
  questions: z
    .array(z.strictObject({ question: z.string().min(1), suggestion: z.string().min(1) }))
    .min(1)
    .max(MOST_QUESTIONS),
});

/** `text` is what the lines and columns of `problems` count in. */
export type Reading = { value: unknown; problems?: undefined } | { text: string; problems: string[] };

const TOP_KEYS = ["increments", "questions", "assertions", "commands", "static"];

/** Finds the JSON object in an agent's words, and checks it against the schema that `choose` gives for it. */
export function readAnswer(words: string, choose: (found: Record<string, unknown>) => z.ZodType): Reading {
  const found = [...jsonInText(words)].filter(isBlock).find((value) => TOP_KEYS.some((key) => key in value));
  if (!found) {
    const broken = /^```json\s*\n([\s\S]*)\n```/m.exec(words)?.[1];
    const located = broken ? parseDocument(broken, "answer.json", z.unknown()).diagnostics.map(formatDiagnostic) : [];
    const problem = "there is no valid JSON object of the form that was asked for";
    return { text: broken ?? words, problems: [...located, problem] };
  }
  const json = JSON.stringify(found, null, 2);
  const { data, diagnostics } = parseDocument(json, "answer.json", choose(found));
  if (diagnostics.length === 0) return { value: data };
  return { text: json, problems: diagnostics.map((each) => formatDiagnostic({ ...each, severity: "error" })) };
}
