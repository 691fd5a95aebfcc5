import { existsSync, globSync, mkdirSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, extname, isAbsolute, join, resolve } from "node:path";
import { PRESETS } from "../agents/registry.ts";
import { cacheFolder, isInside, unlessMissing } from "../core/files.ts";
import { packageFile } from "../core/package-root.ts";
import type { Mount } from "../process/sandbox.ts";
import { isEnvFile } from "./env-files.ts";
import { hideWallets, homeOf } from "./home-secrets.ts";
import { POOL_NAME, slotStateFile } from "./pool.ts";
import type { OpenSandbox } from "./sandbox.ts";
import { stampFiles } from "./user-files.ts";
import type { WorkspaceParts, WorkspaceRole } from "./workspace.ts";

/** Below the home folder. */
const CACHES = [
  ...[".cache", ".npm", ".yarn", ".pnpm-store", ".local/share/pnpm", ".local/state/pnpm", ".bun/install/cache"],
  ...[".foundry/cache", ".svm", ".config/nextjs-nodejs", ".local/share/hardhat-nodejs"],
];
/** Variables that move a cache, or an agent's own files. */
const FOLDER_VARIABLE =
  /cache|store_dir$|^(TMPDIR|XDG_(DATA|STATE)_HOME|CLAUDE_CONFIG_DIR|(CODEX|COPILOT|COREPACK)_HOME)$/i;
/** Each entry is a mount, which takes time. */
const MOST_LISTED = 200;

const all = (as: Exclude<Mount, { of: string }>["as"], paths: string[]): Mount[] =>
  [...new Set(paths)].map((path) => ({ path, as }));

/** Bubblewrap cannot mount on a link, or on what is not there. */
const real = (paths: string[]): string[] => paths.filter(existsSync).map((path) => realpathSync(path));

/** What a process in one of the workspaces sees. It is worked out for each, since the user's files may change. */
export function mountsFor(parts: WorkspaceParts, sandbox: OpenSandbox, role: WorkspaceRole): Mount[] {
  const { session, repo, slot } = parts;
  const { env, runStateDir } = session;
  const { checkouts } = sandbox;
  const moved = Object.entries({ ...env, ...sandbox.env }).flatMap(([name, value = ""]) =>
    FOLDER_VARIABLE.test(name) && isAbsolute(value) ? resolve(value) : [],
  );
  // Some CI jobs keep their caches, or their home, in the checkout.
  const inCheckout = [homeOf(env), ...moved].filter(
    (path) => !checkouts.includes(path) && checkouts.some((top) => isInside(top, path)),
  );
  const envFiles = [...envFilesOf(parts), ...sandbox.otherEnvFiles];
  const stateFolders = globSync("{.,worktrees/*}/hedera-harness", { cwd: repo.commonDir }).map((path) =>
    join(repo.commonDir, path),
  );
  const state = real(
    stateFolders.some((folder) => isInside(folder, session.stateDir)) ? stateFolders : [session.stateDir],
  );
  const pools = poolsBeside(slot, !!env.HARNESS_WORKSPACE_DIR);
  const turnFolders =
    role === "agent" ? globSync("governance/*", { cwd: runStateDir }).map((path) => join(runStateDir, path)) : [];
  const olderSigners = globSync(".harness/runs/*/chain-signer.json", { cwd: repo.workspace });

  made(inCheckout);
  const listed = listedFolders([...checkouts, repo.workspace, ...envFiles.map((file) => dirname(file))], checkouts);
  const isUnlisted = (file: string): boolean => !listed.includes(dirname(file)) || !isEnvFile(file);
  return [
    ...all("writable", sandbox.mode === "strict" ? real(made([...strictlyWritable(parts, role), ...moved])) : []),
    ...all("read-only", real([cacheFolder(env), packageFile("dist"), ...checkouts, repo.commonDir])),
    ...listed.flatMap(withoutEnvFiles),
    ...all("writable", real(inCheckout)),
    ...all("empty folder", [...state, ...pools]),
    ...hideWallets(env, role === "agent", join(slot, `${role}.keystores`)),
    ...all("read-only", [runStateDir]),
    // The hook notes there what needs a person, and a custom command its questions.
    ...all("writable", [join(slot, role), ...turnFolders]),
    ...all(
      "read-only",
      turnFolders.flatMap((folder) => ["policy.json", "bin"].map((name) => join(folder, name))),
    ),
    ...all("read-only", role === "agent" ? [slotStateFile(slot)] : []),
    ...all(
      "unreadable file",
      real([...envFiles, ...olderSigners.map((path) => join(repo.workspace, path))]).filter(isUnlisted),
    ),
    ...sandbox.mounts,
    ...all("now read-only", [...state, ...pools, ...listed]),
  ];
}

function envFilesOf({ userFiles, repo }: WorkspaceParts): string[] {
  const named = [...stampFiles(repo.root, [...userFiles.included, ...userFiles.outside]).keys()].filter(isEnvFile);
  return [...userFiles.env, ...named].map((path) => join(repo.root, path));
}

/** Every project's check workspace has that project's env files. A folder of the user's choosing may hold more. */
function poolsBeside(slot: string, isChosen: boolean): string[] {
  const folder = dirname(dirname(slot));
  if (!isChosen) return [folder];
  return real(readdirSync(folder).flatMap((name) => (POOL_NAME.test(name) ? join(folder, name) : [])));
}

/** Those of the folders that are shown entry by entry, outer ones first. */
function listedFolders(folders: string[], checkouts: string[]): string[] {
  const isListed = (folder: string): boolean =>
    checkouts.some((top) => isInside(top, folder)) && readdirSync(folder).length <= MOST_LISTED;
  return [...new Set(real(folders))].filter(isListed).sort();
}

/** A mount over an env file would be lost when an editor saves it by renaming, and would miss a new one. */
function withoutEnvFiles(folder: string): Mount[] {
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry): Mount[] => {
    const path = join(folder, entry.name);
    if (isEnvFile(path) && !unlessMissing(() => statSync(path))?.isDirectory()) return [];
    return [entry.isSymbolicLink() ? { path, as: "link", of: readlinkSync(path) } : { path, as: "read-only" }];
  });
  return [{ path: folder, as: "empty folder" }, ...entries];
}

function strictlyWritable({ session: { env, recipe } }: WorkspaceParts, role: WorkspaceRole): string[] {
  const agents = role === "agent" ? [...recipe.agents, ...(recipe.evaluator?.agents ?? [])] : [];
  const names = [...CACHES, ...agents.flatMap((name) => PRESETS[name].home)];
  return ["/tmp", ...names.map((name) => join(homeOf(env), name))];
}

/** Inside, a tool could not make its own folder. */
function made(paths: string[]): string[] {
  for (const folder of paths.filter((path) => !extname(path) && !existsSync(path))) {
    try {
      mkdirSync(folder, { recursive: true });
    } catch {
      // Then the tool could not have made it either.
    }
  }
  return paths;
}
