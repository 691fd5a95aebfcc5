import { type PromptVariables, renderPrompt } from "../../agents/prompts.ts";
import type { Finding, OpenFinding } from "../../core/outcome.ts";
import type { Step } from "../../core/step.ts";
import { bullets, oneLine } from "../../core/text.ts";
import type { Attempt } from "../../engine/ports.ts";
import type { Assertion, Recipe } from "../../recipe/types.ts";
import { describeChecks, describeConstraints } from "./rules.ts";

export interface PromptContext {
  recipe: Recipe;
  steps: readonly Step[];
  cycle: number;
  /** Workspace-relative copies for the agent to read. */
  prdPath: string;
  contractPath?: string;
  skills: readonly { name: string; description: string; path: string }[];
  /** Check files that the agent edited last time. */
  undone: readonly string[];
  briefChanges?: string;
}

const MOST_FINDINGS = 40;

/** `carryingOn`: an earlier invocation began this attempt and left work in the tree. */
export async function generatorPrompt(context: PromptContext, attempt: Attempt, carryingOn: boolean): Promise<string> {
  const variables = variablesOf(context, attempt);
  const isNew = attempt.kind === "first" && !carryingOn && !context.briefChanges;
  const task = isNew ? "generator" : "generator-continue";
  const names = attempt.kind === "repair" ? ["repair-preamble", repairPromptFor(attempt.open)] : [task];
  // A prompt of its own, so that it leads a project's override of the others too.
  const rendered = ["generator-request", ...names].map((name) => renderPrompt(context.recipe, name, variables));
  return (await Promise.all(rendered)).filter(Boolean).join("\n\n");
}

function repairPromptFor(open: readonly OpenFinding[]): string {
  if (open.every(({ category }) => category === "semantic")) return "repair-semantic";
  const atRuntime = ["commands", "playwright", "semantic", "chain"];
  return open.every(({ category }) => atRuntime.includes(category)) ? "repair-runtime" : "repair-broad";
}

function variablesOf(context: PromptContext, { step, number, kind, open }: Attempt): PromptVariables {
  const { recipe, steps, skills, contractPath } = context;
  const index = steps.indexOf(step);
  const required = [recipe.static, ...steps.slice(0, index + 1).map((each) => each.static)].flatMap(
    (checks) => checks?.required.map(({ path }) => path) ?? [],
  );
  const metadata = Object.entries(recipe.templateMetadata).map(([key, value]) => `${key}: ${value}`);
  const semantic = open.filter(({ category }) => category === "semantic");
  const revisions = step.revisions ?? [];
  // The newest request is this turn's task, unless the turn is for a whole brief or an edit to it.
  const leads = kind === "revision" || (kind !== "first" && !context.briefChanges);
  const newest = leads ? revisions.findLast((revision) => revision.step === step.id) : undefined;
  const tagged = revisions
    .filter((each) => each !== newest)
    .map(({ request }) => `<request>\n${request.trim()}\n</request>`);
  return {
    request: newest?.request.trim(),
    earlierRequests: tagged.join("\n"),
    hasRequests: revisions.length > 0,
    briefChanges: context.briefChanges,
    isRepair: kind === "repair",
    isRework: (kind === "revision" && newest !== undefined) || context.briefChanges !== undefined,
    isGraded: recipe.evaluator !== undefined,
    canAsk: recipe.governance.governed,
    attempt: kind === "first" ? 1 : number,
    cycle: context.cycle,
    prd: step.brief,
    prdPath: context.prdPath,
    contractPath,
    hasContract: contractPath !== undefined,
    hasSemanticContract: contractPath !== undefined,
    hardConstraints: describeConstraints(recipe, steps.slice(0, index + 1)),
    checks: describeChecks(recipe, steps.slice(0, index + 1)),
    hasRequiredFiles: required.length > 0,
    requiredFiles: bullets([...new Set(required)]),
    skillsRoot: ".agents/skills",
    hasSkills: skills.length > 0,
    skillSummaries: skills
      .map(({ name, path, description }) => `### ${name}\n${path}\n${oneLine(description, 1024)}`)
      .join("\n\n"),
    hasSlices: steps.length > 1,
    sliceNumber: index + 1,
    sliceCount: steps.length,
    hasCompletedSlices: index > 0,
    completedSlices: index,
    findingsList: listFindings(open),
    failures: listFindings(open, step),
    hasSemantic: semantic.length > 0,
    semanticTargets: semantic.map((finding) => describeTarget(finding, step)).join("\n\n"),
    hasMetadata: metadata.length > 0,
    metadata: bullets(metadata),
    undoneEdits: context.undone.join(", "),
  };
}

function assertionOf(finding: Finding, step: Step | undefined): Assertion | undefined {
  return step?.contract?.assertions.find(({ id }) => id.toLowerCase() === finding.assertion?.toLowerCase());
}

/**
 * Everything from the app is indented under its finding, so that none of it can pass for a heading of ours. With a
 * `step`, a failed assertion is given in the same place.
 */
export function listFindings(open: readonly (Finding & { unchecked?: boolean })[], step?: Step): string {
  const described = open.slice(0, MOST_FINDINGS).map((finding) => {
    const { category, message, details, file, line, screenshot, log, unchecked } = finding;
    const { statement, howToVerify } = assertionOf(finding, step) ?? {};
    const lines = [
      statement && `What must hold: ${statement}`,
      howToVerify && `How it is checked: ${howToVerify}`,
      unchecked && "From an earlier attempt and not checked since, so it may be fixed already.",
      file && `Where: ${file}${line ? `:${line}` : ""}`,
      details,
      screenshot && `Screenshot: ${screenshot}`,
      log && `Full log: ${log}`,
    ];
    const below = lines.flatMap((text) => (text ? text.split(/\r\n?|\n/) : [])).map((text) => `\n    ${text}`);
    return `- [${category}] ${oneLine(message, 1000)}${below.join("")}`;
  });
  const rest = open.length - MOST_FINDINGS;
  return [...described, ...(rest > 0 ? [`- And ${rest} more, which will be listed once these are fixed.`] : [])].join(
    "\n",
  );
}

function describeTarget(finding: OpenFinding, step: Step): string {
  const assertion = assertionOf(finding, step);
  const { severity, journey, statement, howToVerify } = assertion ?? {};
  const facts = {
    route: finding.route ?? assertion?.route,
    severity,
    journey,
    statement,
    howToVerify,
    message: finding.message,
  };
  const known = Object.entries(facts).flatMap(([key, value]) => (value ? [`${key}: ${oneLine(value, 2000)}`] : []));
  return `### ${oneLine(finding.assertion ?? finding.id)}\n${bullets(known)}`;
}
