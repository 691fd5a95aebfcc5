import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  changesTestSettings,
  isTestCode,
  isTestFile,
  mayAffectOtherTests,
  RUNNER_KEYS,
} from "../../../frameworks/tests.ts";
import { allowance } from "../../../recipe/allow.ts";
import { isManifest, parseConfig, readPackage } from "./packages.ts";
import type { CheckEdit, Work } from "./review.ts";

const VERBS = { added: "added", modified: "changed", deleted: "deleted" };

/** The work's changes to the user's tests. `runners` are the command lines that may run tests. */
export function testEdits({ changes, before, after }: Work, runners: string[], allowed: string[]): CheckEdit[] {
  const isAllowed = allowance(allowed);
  return changes.flatMap(({ path, status, kind }): CheckEdit[] => {
    if (kind === "submodule" || isAllowed(path)) return [];
    const edit: CheckEdit = {
      id: `tests-${status === "deleted" ? "removed" : "changed"}:${path}`,
      file: path,
      what: `${path} was ${VERBS[status]}`,
      allowKey: "testRemovals",
      allowValue: path,
      affects: runners,
    };
    if (isManifest(path) && status === "modified") {
      if (!readPackage(after, posix.dirname(path))) return [];
      const [was, now] = [before, after].map((tree) => Object(parseConfig(tree(path))));
      return RUNNER_KEYS.filter((key) => !isDeepStrictEqual(was[key], now[key])).map((key) => ({
        ...edit,
        what: `"${key}" in ${path} was changed`,
        restore: { key, value: was[key] },
      }));
    }
    if (!isTestFile(path))
      return changesTestSettings(path, () => [before(path) ?? "", after(path) ?? ""]) ? [edit] : [];
    return status !== "added" || (isTestCode(path) && mayAffectOtherTests(path, after(path) ?? "")) ? [edit] : [];
  });
}
