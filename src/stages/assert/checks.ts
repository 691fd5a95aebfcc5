import type { Candidate, Check, WorkDiff } from "../../core/check.ts";
import { type Finding, outcomeOf } from "../../core/outcome.ts";
import type { Session } from "../../core/session.ts";
import type { Step } from "../../core/step.ts";
import { listSome } from "../../core/text.ts";
import type { StaticChecks } from "../../recipe/types.ts";
import { forbiddenFindings } from "./forbidden-files.ts";
import { isDeletedByScaffolding, jsonFindings } from "./json.ts";
import { noticeOnce } from "./notice.ts";
import { workingTree } from "./project-files.ts";
import { scanForSecrets, scanProject, scanUnchangedFiles } from "./secrets.ts";
import { requiredFindings, textFindings, unchangedFindings } from "./static.ts";

/**
 * The checks of the ASSERT stage that only read files, for the last of `steps`. The checks of the steps before it must go on holding.
 */
export function fileChecks(session: Session, steps: Step[]): Check[] {
  const assertions = mergeStatic(session, steps);
  const { secretPatterns } = assertions;
  const secretFiles = assertions.forbidden.filter(({ origin }) => origin === "secretScan");
  return [
    instant("static", async ({ diff }) => {
      reportSkipped(session, assertions, diff);
      return staticFindings(session, assertions, diff);
    }),
    instant("secrets", async ({ diff }) => [
      ...(await forbiddenFindings(session, secretFiles, diff)),
      ...(await (diff ? scanForSecrets(session, diff, secretPatterns) : scanProject(session, secretPatterns))),
      ...(diff ? await scanUnchangedFiles(session, diff) : []),
    ]),
  ];
}

/** Whether the static assertions hold before any work on the step, and so cannot tell the feature from its absence. */
export async function alreadyHolds(session: Session, step: Step): Promise<boolean> {
  return (await staticFindings(session, mergeStatic(session, [step]), undefined)).length === 0;
}

function instant(id: string, find: (candidate: Candidate) => Promise<Finding[]>): Check {
  return {
    id,
    stage: "assert",
    cost: "instant",
    async run(candidate) {
      const findings = await find(candidate);
      const firstOfId = new Map(findings.toReversed().map((finding) => [finding.id, finding]));
      return outcomeOf(findings.filter((finding) => firstOfId.get(finding.id) === finding));
    },
  };
}

async function staticFindings(session: Session, checks: StaticChecks, diff: WorkDiff | undefined): Promise<Finding[]> {
  const tree = workingTree(session.workspace);
  const forbidden = checks.forbidden.filter(({ origin }) => origin !== "secretScan");
  return [
    ...requiredFindings(session.workspace, checks.required, diff !== undefined),
    ...(await forbiddenFindings(session, forbidden, diff)),
    ...checks.json
      .filter((entry) => !isDeletedByScaffolding(entry, tree))
      .flatMap((entry) => jsonFindings(entry, tree)),
    ...checks.text.flatMap((entry) => textFindings(entry, tree)),
    ...(diff ? unchangedFindings(checks.unchanged, diff) : []),
  ];
}

function reportSkipped(session: Session, { json, unchanged }: StaticChecks, diff: WorkDiff | undefined): void {
  for (const { file } of json.filter((entry) => isDeletedByScaffolding(entry, workingTree(session.workspace)))) {
    noticeOnce(session, "skipped", `The JSON assertions on ${file} were skipped: scaffolding removes that file.`);
  }
  if (!diff && unchanged.length > 0) {
    noticeOnce(session, "skipped", `Only a run can tell whether ${listSome(unchanged)} changed, so that was skipped.`);
  }
}

function mergeStatic({ recipe }: Session, steps: Step[]): StaticChecks {
  const all = [recipe.static, ...steps.flatMap((step) => step.static ?? [])];
  return {
    required: all.flatMap(({ required }) => required),
    forbidden: all.flatMap(({ forbidden }) => forbidden),
    // "Leave this alone" is said of one step's work; a later step may be meant to change the file.
    unchanged: [...recipe.static.unchanged, ...(steps.at(-1)?.static?.unchanged ?? [])],
    json: all.flatMap(({ json }) => json),
    text: all.flatMap(({ text }) => text),
    secretPatterns: all.flatMap(({ secretPatterns }) => secretPatterns),
  };
}
