import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Emit } from "../../core/events.ts";
import { ifMissing, writeArtifact } from "../../core/files.ts";
import { count, oneLine } from "../../core/text.ts";
import { trailerValue } from "../../git/commits.ts";
import { ignoredAmong, type Repo, splitZ } from "../../git/repo.ts";
import type { RunBranch } from "../../git/run-branch.ts";
import type { GovernanceConfig } from "../../recipe/schema/governance.ts";
import { decisionsIn } from "../gates/decisions.ts";
import { type History, isAttemptAt } from "../history.ts";
import { namesPlan } from "../plan/names.ts";
import type { WorkPlan } from "../work.ts";
import { withBlock } from "./blocks.ts";
import { artifactMatcher } from "./templates.ts";

/** Names and answers stay text: they cannot end a table cell or a block. */
const cell = (text: string): string => oneLine(text, 400).replace(/[\\|<`]/g, "\\$&");
const asBytes = (text: string): string => Buffer.from(text).toString("latin1");
const section = (title: string, items: string[]): string[] =>
  items.length === 0 ? [] : ["", `### ${title}`, "", ...items.map((item) => `- ${cell(item)}`)];

/** Reads a file as the run has it, one character a byte, so that the user's text comes back the same in any encoding. */
type Reader = (path: string) => Promise<string | undefined>;

const isIgnored = async (repo: Repo, path: string): Promise<boolean> =>
  (await ignoredAmong(repo, [repo.toRepoPath(path)])).length > 0;

/** Some projects keep .planning out of git, and then the user's checkout is the only place that has it. */
function readerOf(repo: Repo, tip: string): Reader {
  return async (path) => {
    const { ok, stdout } = await repo.tryGit(["cat-file", "--filters", `${tip}:${repo.toRepoPath(path)}`]);
    if (ok) return stdout.toString("latin1");
    return (await isIgnored(repo, path)) ? readFile(join(repo.workspace, path), "latin1").catch(ifMissing) : undefined;
  };
}

/** The nearest file of this name at or above the summary, or else in `.planning`. */
async function nearest(read: Reader, summary: string, name: string): Promise<string | undefined> {
  const parts = summary.split("/").slice(0, -1);
  const folders = [...parts.map((_, up) => parts.slice(0, parts.length - up).join("/")), ".planning", "."];
  for (const path of new Set(folders.map((folder) => posix.join(folder, name)))) {
    if ((await read(path)) !== undefined) return path;
  }
  return undefined;
}

/** Ticks `- [ ] 15-05-PLAN.md …`, the one edit that is made outside the harness's own blocks. */
function ticked(roadmap: string, plan: string): string {
  return roadmap.replace(/^([ \t]*[-*] \[) (\] \**)([\w.-]*\w)/gm, (line, box, gap, name) =>
    namesPlan(name, plan) ? `${box}x${gap}${name}` : line,
  );
}

async function summaryOf(plan: WorkPlan, history: History): Promise<{ lines: string[]; files: string[] }> {
  const rows: string[] = [];
  const files = new Set<string>();
  for (const { step, checkedBy } of plan.tasks) {
    const commits = history.commits.filter((commit) => isAttemptAt(commit, step.id));
    for (const commit of commits) for (const path of await history.changedBy(commit)) files.add(path);
    const sha = commits.findLast(({ trailers }) => trailers.Kind !== "recheck")?.sha.slice(0, 7) ?? "earlier";
    rows.push(`| ${cell(step.title)} | ${sha} | ${cell(checkedBy ?? "unverified")} |`);
  }
  const decisions = decisionsIn(history)
    .filter((decision) => plan.tasks.some(({ step }) => step.id === decision.step))
    .map(({ title, kind, choice, text }) => `${title}: ${kind}${(choice ?? text) ? ` (${choice ?? text})` : ""}`);
  const table = ["<!-- biome-ignore format: generated -->", "| Task | Commit | Checked by |", "|---|---|---|", ...rows];
  const lines = [`## Plan ${cell(plan.id)}: complete`, "", ...table, ...section("Decisions", decisions)];
  return { lines, files: [...files].sort() };
}

/** Files that git ignores are written here, and the rest are returned for the commit. */
async function committable(repo: Repo, edits: Map<string, string>): Promise<[string, Buffer][]> {
  const files: [string, Buffer][] = [];
  for (const [path, text] of edits) {
    if (await isIgnored(repo, path)) await writeArtifact(join(repo.workspace, path), Buffer.from(text, "latin1"));
    else files.push([path, Buffer.from(text, "latin1")]);
  }
  return files;
}

/** Writes a finished plan's summary, and its place in STATE.md and ROADMAP.md, as one commit. A second call does nothing. */
export async function finishPlan(
  plan: WorkPlan,
  { branch, history, config, emit }: { branch: RunBranch; history: History; config: GovernanceConfig; emit: Emit },
): Promise<void> {
  const { repo } = branch;
  const read = readerOf(repo, history.tip);
  const { id, summary } = plan;
  const record = trailerValue(`plan ${id}`);
  const last = history.commits.findLast(
    (commit) => commit.trailers.Record === record || plan.tasks.some(({ step }) => isAttemptAt(commit, step.id)),
  );
  if (!summary || (last?.trailers.Record && (await read(summary)) !== undefined)) return;

  const { lines, files } = await summaryOf(plan, history);
  const atTip = new Set(splitZ(await repo.git(["ls-tree", "-r", "-z", "--name-only", history.tip])));
  const present = files.filter((path) => atTip.has(repo.toRepoPath(path)));
  const edits = new Map<string, string>();
  const put = async (
    path: string,
    block: string,
    content: string[],
    prepare = (text: string) => text,
  ): Promise<void> => {
    const text = edits.get(path) ?? (await read(path)) ?? "";
    edits.set(path, withBlock(prepare(text), asBytes(block), content.map(asBytes)));
  };

  const artifacts = present.filter(artifactMatcher(config.artifacts));
  const removed = files.filter((path) => !present.includes(path));
  lines.push(...section("Artifacts", artifacts), ...section("Files", present), ...section("Removed", removed));
  await put(summary, id, lines);

  const home = summary.includes(".planning/") ? summary.replace(/(?<=\.planning)\/.*/, "") : posix.dirname(summary);
  const position = [
    ...(plan.phase ? [`Phase: ${plan.phase}`] : []),
    `Plan: ${id}`,
    "Status: complete",
    `Last activity: ${new Date().toISOString().slice(0, 10)}`,
    `Summary: ${summary}`,
  ];
  const state = (await nearest(read, summary, "STATE.md")) ?? posix.join(home, "STATE.md");
  await put(state, "position", section("Current position", position).slice(1));
  const roadmap = await nearest(read, summary, "ROADMAP.md");
  const progress = `- [x] Plan ${cell(id)} is complete: ${count(plan.tasks.length, "task")}, see ${cell(summary)}`;
  if (roadmap) await put(roadmap, `progress ${id}`, [progress], (text) => ticked(text, id));

  for (const artifact of config.artifacts) {
    const made = [...present, summary].filter(artifactMatcher([artifact]));
    const message = `Plan ${id} made nothing that matches the declared artifact ${artifact.path}.`;
    if (made.length === 0) emit({ type: "notice", kind: "warning", message });
    if (made.length === 0 || !artifact.trackedIn || artifact.trackedIn.endsWith("SUMMARY.md")) continue;
    const register = (await nearest(read, summary, artifact.trackedIn)) ?? posix.join(home, artifact.trackedIn);
    const listed = section(`Artifacts of plan ${cell(id)}`, made).slice(1);
    await put(register, `${id} ${artifact.path}`, listed);
  }

  const text = { subject: `harness: complete plan ${id}`, trailers: { Record: record } };
  await branch.commitFiles(text, await committable(repo, edits));
}
