// Explains a failure by what a commit cannot carry from the agent's workspace, or from the user's checkout.
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, posix } from "node:path";
import type { WorkDiff } from "../core/check.ts";
import type { Fault } from "../core/errors.ts";
import { relativePath, unlessMissing } from "../core/files.ts";
import type { Finding } from "../core/outcome.ts";
import { listSome } from "../core/text.ts";
import { isToolFile, OUTPUT_FOLDER } from "../frameworks/generated-files.ts";
import { ignoredAmong } from "../git/repo.ts";
import { type AgentWorkspace, leavesRepository } from "../workspace/agent-workspace.ts";
import { INCLUDE_FILE, stampFiles } from "../workspace/user-files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { readPackage } from "./assert/integrity/packages.ts";
import { workingTree } from "./assert/project-files.ts";

const MOST_COMPARED_BYTES = 2 ** 20;
const PACKAGE_SOURCE = /\.([cm]?[jt]sx?|json|css|sol)$/;

/** Work in the agent's workspace that a clone of the commit would lack, whatever the checks make of it. */
export async function uncommittableWork(
  agent: AgentWorkspace,
  diff: WorkDiff,
  behindLinks: string[],
): Promise<Finding[]> {
  const { repo, root, unstageable, misnamed } = agent.files;
  const findings: Finding[] = [];
  const add = (kind: string, repoPath: string, problem: string): void => {
    const file = repo.toWorkspacePath(repoPath);
    findings.push({
      id: `${kind}:${file}`,
      category: "integrity",
      message: `${file} ${problem}`,
      file,
      withhold: [file],
    });
  };
  const changed = (wanted: string): string[] =>
    diff.changes
      .filter(({ kind, status }) => kind === wanted && status !== "deleted")
      .map(({ path }) => repo.toRepoPath(path));

  const modules = join(root, ".gitmodules");
  const listed =
    existsSync(modules) && (await repo.tryGit(["config", "-z", "-f", modules, "--get-regexp", "\\.path$"]));
  const declared = listed
    ? listed.stdout
        .toString()
        .split("\0")
        .map((entry) => entry.split("\n")[1])
    : [];
  for (const path of [...changed("submodule"), ...unstageable]) {
    const published = ["for-each-ref", "--count=1", "--contains=HEAD", "refs/remotes", "refs/tags"];
    if (!declared.includes(path)) {
      add(
        "nested-repository",
        path,
        "is a git repository of its own, so no commit would hold its files. Remove its .git folder, or add it as a submodule.",
      );
    } else if ((await repo.tryGit(published, { cwd: join(root, path) })).stdout.length === 0) {
      add(
        "nested-repository",
        path,
        "is a submodule at a commit that its remote lacks, so no clone could fetch it. Put it back, and do the work outside it.",
      );
    }
  }
  for (const path of declared.filter((each) => each !== undefined && existsSync(join(root, each, ".git")))) {
    const status = await repo.tryGit(["status", "--porcelain"], { cwd: join(root, path ?? "") });
    const edited = status.stdout
      .toString()
      .split("\n")
      .filter(Boolean)
      .map((line) => line.slice(3));
    if (edited.length > 0)
      add(
        "nested-repository",
        path ?? "",
        `is a submodule, so no commit would hold your changes in it (${listSome(edited)}). Undo them.`,
      );
  }

  for (const path of changed("symlink")) {
    const isPortable =
      !leavesRepository(root, path) && !isAbsolute(unlessMissing(() => readlinkSync(join(root, path))) ?? "");
    if (!isPortable)
      add(
        "outside-link",
        path,
        "is a link that leads out of the repository, so no clone would have what is behind it.",
      );
  }
  for (const path of behindLinks) {
    add(
      "outside-link",
      path,
      "is a link that leads out of the repository, so no commit would hold what you wrote behind it. Undo that, and do the work inside the repository.",
    );
  }
  for (const file of misnamed.map(repo.toWorkspacePath)) {
    const message = `The name of ${file} is not UTF-8, so no commit would hold it. Rename it.`;
    findings.push({ id: `file-name:${file}`, category: "files", message, file });
  }
  return findings;
}

/** The user's ignored files that the work's own ignore rules no longer cover. Once it is merged, `git add` would take them. */
export async function exposedFiles(workspace: Workspace, diff: WorkDiff): Promise<string[]> {
  const { files, userFiles } = workspace;
  const { repo } = files;
  if (!diff.changes.some(({ path }) => posix.basename(path) === ".gitignore")) return [];
  const before = await ignoredAmong(repo, [...userFiles.env, ...userFiles.included, ...userFiles.others]);
  const after = new Set(await ignoredAmong(repo, before, files.root));
  return before.filter((path) => !after.has(path)).map(repo.toWorkspacePath);
}

const ADVICE =
  "If the app needs one, move it to a path that git does not ignore (git check-ignore -v <path> shows the rule), or have a script make it.";

/**
 * Adds to a failure the files that the agent has and that the checks went without. `given` are ignored files of the
 * user's that it edited. `ranCode` says that the failure may come from a file that it does not mention.
 */
export async function explainByMissingFiles(
  findings: Finding[],
  { agent, check, given, ranCode }: { agent: AgentWorkspace; check: Workspace; given: string[]; ranCode: boolean },
): Promise<Finding[]> {
  const { repo, root } = agent.files;
  // A finding about a secret names a file that must stay out of the commit.
  const failures = findings.filter(({ withhold }) => !withhold);
  const said = failures.map(({ message, details }) => `${message} ${details}`).join(" ");
  const isAbsent = (path: string): boolean => !existsSync(join(check.files.root, path));
  const differs = (path: string): boolean =>
    isAbsent(path) ||
    (statSync(join(root, path)).size < MOST_COMPARED_BYTES &&
      !readFileSync(join(check.files.root, path)).equals(readFileSync(join(root, path))));
  const isMentioned = (path: string): boolean => {
    const { base, name } = posix.parse(path);
    // What tools make has the same stems as the sources that a compiler complains about.
    return said.includes(OUTPUT_FOLDER.test(path) || isToolFile(path) || name.length < 3 ? base : name);
  };
  const written = [
    ...stampFiles(root, await agent.ignoredPaths([".yarn", "*.log", ".agents/skills", ".claude"])).keys(),
  ];
  const missing = written.filter((path) => !isToolFile(path) && isAbsent(path));
  const edited = ranCode ? [...given, ...editedPackages(agent, check, said).filter(differs)] : [];
  const named = [...edited, ...written.filter(isMentioned).filter(differs)].map(repo.toWorkspacePath);

  if (named.length > 0) {
    const message = `Git ignores ${listSome(named, 10)}, so the commit lacks your version and the checks ran without it.`;
    return [...findings, { id: "hidden-from-git", category: "integrity", message, details: ADVICE, file: named[0] }];
  }
  const [first, ...rest] = findings;
  if (!first || !ranCode || missing.length === 0) return findings;
  const note = `The checks ran on the commit, which lacks these ignored files of yours: ${listSome(missing.map(repo.toWorkspacePath), 10)}. ${ADVICE}`;
  return [{ ...first, details: [first.details, note].filter(Boolean).join("\n\n") }, ...rest];
}

/**
 * Source files written since the install, in the packages that the project declares or the failure mentions; and a
 * mentioned package that only the agent has. The rest of node_modules is too large to look through.
 */
function editedPackages(agent: AgentWorkspace, check: Workspace, said: string): string[] {
  const { root } = agent.files;
  const mentioned = [...said.matchAll(/(?:node_modules\/|['"])((?:@[\w.-]+\/)?\w[\w.-]*)/g)].map(
    ([, name = ""]) => name,
  );
  const names = new Set([...dependenciesIn(agent).map(({ name }) => name), ...mentioned]);
  const packages = agent
    .packageFolders()
    .flatMap((folder) => [...names].map((name) => posix.join(folder, "node_modules", name)));
  return packages.flatMap((path) => {
    const folder = unlessMissing(() => realpathSync(join(root, path)));
    // A link to one of the project's own packages leads back to its sources.
    if (!folder || !relativePath(root, folder).includes("node_modules/") || !statSync(folder).isDirectory()) return [];
    const sources = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
      PACKAGE_SOURCE.test(name),
    );
    const isUnlisted = mentioned.some((name) => path.endsWith(`/${name}`)) && !existsSync(join(check.files.root, path));
    const isNew = (name: string): boolean => lstatSync(join(folder, name)).ctimeMs > agent.packagesSince();
    return (isUnlisted ? sources.slice(0, 1) : sources.filter(isNew)).map((name) => posix.join(path, name));
  });
}

/** Every dependency that a manifest of the workspace declares. */
function dependenciesIn(workspace: Workspace): { folder: string; name: string; range: string }[] {
  return workspace.packageFolders().flatMap((folder) => {
    const manifest = readPackage(workingTree(workspace.files.root), folder);
    const declared = Object.entries({ ...manifest?.dependencies, ...manifest?.devDependencies });
    return declared.map(([name, range]) => ({ folder, name, range }));
  });
}

/** Adds to a failed baseline what the user's checkout has and the workspace lacks, and how to name it. */
export function explainByUsersFiles(fault: Fault, check: Workspace): Fault {
  const { others } = check.userFiles;
  const { repo, root } = check.files;
  const linked = dependenciesIn(check).flatMap(({ folder, range }) => {
    const target = /^(?:file:|link:|portal:|(?=\.\.\/))(.+)/.exec(range)?.[1];
    return target && !isAbsolute(target) ? posix.join(folder, target) : [];
  });
  const said = `${fault.cause} ${fault.details}`;
  const isMentioned = (path: string): number => Number(said.includes(posix.parse(path).name));
  // Git lists a folder that it carries nothing of as one path.
  const itsFewFiles = (path: string): string[] => {
    const files = [...stampFiles(repo.root, [path]).keys()];
    return files.length > 0 && files.length <= 3 ? files : [path];
  };
  const lacking = [...new Set([...linked.filter((path) => path.startsWith("../")), ...others.flatMap(itsFewFiles)])]
    .filter((path) => !isToolFile(path) && existsSync(join(repo.root, path)) && !existsSync(join(root, path)))
    .sort((a, b) => isMentioned(b) - isMentioned(a))
    .map(repo.toWorkspacePath);
  if (lacking.length === 0) return fault;
  return {
    ...fault,
    cause: `${fault.cause} It ran in a clean copy of your commit, which lacks these files of yours that git does not carry: ${listSome(lacking, 15)}.`,
    remedy: `If it needs one of them, name that in ${INCLUDE_FILE} or in the recipe (workspace: { include: [${JSON.stringify(lacking[0])}] }), and run again. If not: ${fault.remedy}`,
  };
}
