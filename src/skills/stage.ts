import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { ifMissing, isInside, readState, relativePath, writeState } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import type { Pin } from "./cache.ts";
import { ENTRY, type SkillFiles } from "./files.ts";
import { isOurs, writeFolder } from "./folders.ts";
import type { ResolvedSkill } from "./metadata.ts";
import { resolveSkills } from "./resolve.ts";
import { type SkillOptions, skillSettings, tokensOf } from "./settings.ts";

export interface StagedSkills {
  /** For the prompt. `path` is the SKILL.md, relative to the workspace. */
  skills: { name: string; description: string; path: string }[];
  /** The workspace-relative folders that staging makes. They are never committed. */
  paths: string[];
  /** For the user, about each skill that is not in its usual place. */
  notes: string[];
}

const SHARED_FOLDER = ".agents/skills";
const CLAUDE_FOLDER = ".claude/skills";
/** For a skill whose place is taken by the project's own. */
const SPARE_FOLDER = ".harness/runtime/skills";

/** Puts the skills where the agent looks for them in its workspace. `checkout` is the user's project folder. */
export async function stageSkills(
  session: Session,
  resolved: ResolvedSkill[],
  checkout: string,
): Promise<StagedSkills> {
  const { recipe, workspace } = session;
  const forClaude = recipe.agents.includes("claude") || basename(recipe.generator?.command ?? "").startsWith("claude");
  const folders = new Map<string, SkillFiles>();
  const skills: StagedSkills["skills"] = [];
  const notes: string[] = [];
  for (const { name, description, files, source, harnessDir } of resolved) {
    const claim = async (path: string): Promise<string | undefined> => {
      const dir = await resolveLinks(join(workspace, path));
      const taken = (await lstat(dir).catch(ifMissing)) && !(await isOurs(dir));
      if (taken && (await resolveLinks(join(checkout, path))) === source) return path;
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
      notes.push(
        `${harnessDir ?? `${SHARED_FOLDER}/${name}`} is the project's own, so the skill ${name} is at ${path}.`,
      );
    }
    skills.push({ name, description, path: `${path}/${ENTRY}` });
  }

  await Promise.all([...folders].map(([dir, files]) => writeFolder(dir, files)));
  return { skills, notes, paths: [...folders.keys()].map((dir) => relativePath(workspace, dir)) };
}

export async function resolveForRun(session: Session, extra: SkillOptions): Promise<ResolvedSkill[]> {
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
