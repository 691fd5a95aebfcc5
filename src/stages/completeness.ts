import { join, posix } from "node:path";
import type { Check } from "../core/check.ts";
import { readText } from "../core/files.ts";
import { type Finding, outcomeOf } from "../core/outcome.ts";
import { listSome } from "../core/text.ts";
import type { Custody } from "../workspace/custody.ts";

/** Work that is on disk for the checks, yet would be missing from a clone. */
export function completenessCheck({ repo, worktree }: Custody): Check {
  const finding = (path: string, problem: string): Finding => ({
    id: `nested-repository:${path}`,
    category: "integrity",
    message: `${path} ${problem}`,
    file: path,
    withhold: [path],
  });
  return {
    id: "submodules",
    stage: "assert",
    cost: "instant",
    async run({ diff }) {
      const modules = (await readText(join(repo.root, ".gitmodules"))) ?? "";
      const declared = [...modules.matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm)].map(([, path = ""]) =>
        repo.toWorkspacePath(path),
      );
      const added = (diff?.changes ?? []).filter(({ kind, status }) => kind === "submodule" && status === "added");
      const loose = [...added.map(({ path }) => path), ...worktree.unstageable.map(repo.toWorkspacePath)];
      const edited = modules ? (await worktree.editedSubmodules()).map(repo.toWorkspacePath) : [];
      return outcomeOf([
        ...loose
          .filter((path) => !declared.includes(path))
          .map((path) =>
            finding(
              path,
              "is a git repository of its own, so no commit would hold its files. Remove its .git folder, or add it as a submodule.",
            ),
          ),
        ...edited.map((path) =>
          finding(path, "is a submodule with uncommitted edits, which no commit would hold. Undo them."),
        ),
        ...worktree.misnamed.map(repo.toWorkspacePath).map((path): Finding => {
          const message = `The name of ${path} is not UTF-8, so no commit would hold it. Rename it.`;
          return { id: `file-name:${path}`, category: "files", message, file: path };
        }),
      ]);
    },
  };
}

/** Adds the likely cause when a check fails while files that the agent hid from git are set aside. */
export function explainingHidden(check: Check, hidden: readonly string[]): Check {
  if (hidden.length === 0) return check;
  return {
    ...check,
    async run(candidate) {
      const outcome = await check.run(candidate);
      if (outcome.kind !== "findings") return outcome;
      const said = outcome.findings.map(({ message, details }) => `${message} ${details}`).join(" ");
      const named = hidden.filter((path) => said.includes(posix.parse(path).name));
      if (named.length === 0 && check.cost === "instant") return outcome;
      const finding: Finding = {
        id: "hidden-from-git",
        category: "integrity",
        message: `Git ignores ${listSome(named.length > 0 ? named : hidden, 10)}, so the commit would not have it and the checks ran without it.`,
        details:
          "If the app needs it, remove the rule that hides it (git check-ignore -v <path> shows which) or move it.",
        file: named[0],
      };
      return { ...outcome, findings: [...outcome.findings, finding] };
    },
  };
}
