import { existsSync } from "node:fs";
import { lstat, realpath, rm, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { ifMissing, readState, relativePath, writeState } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import type { Pin } from "./cache.ts";
import { ENTRY, isInside, type SkillFiles } from "./files.ts";
import { isOurs, removeFolder, writeFolder } from "./folders.ts";
import type { ResolvedSkill } from "./metadata.ts";
import { resolveSkills } from "./resolve.ts";
import { type SkillOptions, skillSettings, tokensOf } from "./settings.ts";

export interface StagedSkills {
  /** For the prompt. `path` is the SKILL.md, relative to the workspace. */
  skills: { name: string; description: string; path: string }[];
  /** The workspace-relative folders that staging makes. They are never committed. */
  paths: string[];
  /** Writes the skills afresh, as after `remove` or a `git clean`. */
  ensure(): Promise<void>;
  remove(): Promise<void>;
}

/** What to take away again. It is saved before anything is written, so that a crash leaves nothing unlisted. */
interface StagingRecord {
  folders: string[];
  /** Folders that did not exist before, deepest first. */
  parents: string[];
}

const SHARED_FOLDER = ".agents/skills";
const CLAUDE_FOLDER = ".claude/skills";
/** For a skill whose place is taken by the project's own. */
const SPARE_FOLDER = ".harness/runtime/skills";

const recordFile = (stateDir: string): string => join(stateDir, "staged-skills.json");

/** Resolves the run's skills and puts them where its agent looks for them. */
export async function stageSkills(session: Session, extra: SkillOptions = {}): Promise<StagedSkills> {
  const { recipe, stateDir } = session;
  const workspace = await realpath(session.workspace);
  const forClaude = recipe.agent === "claude" || basename(recipe.generator?.command ?? "").startsWith("claude");
  const folders = new Map<string, SkillFiles>();
  const skills: StagedSkills["skills"] = [];
  for (const { name, description, files, source, harnessDir } of await resolveForRun(session, extra)) {
    const claim = async (path: string): Promise<string | undefined> => {
      const dir = await resolveLinks(join(workspace, path));
      if (dir === source) return path;
      const taken = (await lstat(dir).catch(ifMissing)) && !(await isOurs(dir));
      if (taken || !isInside(workspace, dir) || (folders.get(dir) ?? files) !== files) return undefined;
      folders.set(dir, files);
      return path;
    };
    const shared = await claim(`${SHARED_FOLDER}/${name}`);
    if (forClaude) await claim(`${CLAUDE_FOLDER}/${name}`);
    let path = harnessDir ? await claim(harnessDir) : shared;
    if (!path) {
      path = `${SPARE_FOLDER}/${name}`;
      folders.set(join(workspace, path), files);
      const message = `${harnessDir ?? `${SHARED_FOLDER}/${name}`} is the project's own, so the skill ${name} is at ${path}.`;
      session.emit({ type: "notice", kind: "note", message });
    }
    skills.push({ name, description, path: `${path}/${ENTRY}` });
  }

  const record = { folders: [...folders.keys()], parents: missingParents([...folders.keys()]) };
  const staged: StagedSkills = {
    skills,
    paths: record.folders.map((dir) => relativePath(workspace, dir)),
    async ensure() {
      if (folders.size > 0) await writeState(recordFile(stateDir), record);
      await Promise.all([...folders].map(([dir, files]) => writeFolder(dir, files)));
    },
    remove: () => unstage(stateDir, record),
  };
  await staged.ensure();
  return staged;
}

/** After a crash. A folder that the user has since made their own is left. */
export async function removeStagedSkills(stateDir: string): Promise<void> {
  const record = await readState<StagingRecord>(recordFile(stateDir));
  if (!record) return;
  const ours = await Promise.all(record.folders.map(isOurs));
  await unstage(stateDir, { ...record, folders: record.folders.filter((_, at) => ours[at]) });
}

async function unstage(stateDir: string, { folders, parents }: StagingRecord): Promise<void> {
  await Promise.all(folders.map(removeFolder));
  // A parent in which someone has put files of their own is not empty, and stays.
  for (const parent of parents) await rmdir(parent).catch(() => undefined);
  await rm(recordFile(stateDir), { force: true });
}

async function resolveForRun(session: Session, extra: SkillOptions): Promise<ResolvedSkill[]> {
  const { env, signal, supervisor } = session;
  const settings = skillSettings(session.recipe, env, extra);
  for (const token of tokensOf(settings)) supervisor.addSecret(token);
  const pinsFile = join(session.runStateDir, "skill-pins.json");
  const pins = (await readState<Record<string, Pin>>(pinsFile)) ?? {};
  const { skills, warnings } = await resolveSkills(settings, { env, childEnv: supervisor.childEnv, pins, signal });
  if (Object.keys(pins).length > 0) await writeState(pinsFile, pins);
  for (const message of warnings) session.emit({ type: "notice", kind: "warning", message });
  return skills;
}

/** Where a path that may not exist yet really leads. Projects often link `.claude/skills` to `.agents/skills`. */
async function resolveLinks(path: string): Promise<string> {
  const real = await realpath(path).catch(ifMissing);
  if (real) return real;
  const parent = await resolveLinks(dirname(path));
  const stats = await lstat(parent).catch(ifMissing);
  // Nothing can be made below a file or a dangling link, so the path counts as that, which is taken.
  return stats && !stats.isDirectory() ? parent : join(parent, basename(path));
}

function missingParents(folders: string[]): string[] {
  const missing = new Set<string>();
  for (const folder of folders) {
    for (let dir = dirname(folder); !existsSync(dir); dir = dirname(dir)) missing.add(dir);
  }
  return [...missing].sort((a, b) => b.length - a.length);
}
