import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Place } from "../../src/governance/boundary/place.ts";
import { grantOf, judge } from "../../src/governance/boundary/policy.ts";
import { toolActions } from "../../src/governance/boundary/tool-actions.ts";
import { governanceConfig, governanceKeys } from "../../src/recipe/schema/governance.ts";
import { CLI, tempDir, writeFiles } from "../rig/project.ts";

const configOf = (keys) => governanceConfig(governanceKeys.parse(keys));

/** The strictest ruling on a call. A string is a shell command. */
function ruling(boundaries, call, more = {}) {
  const workspace = tempDir();
  writeFiles(workspace, { "content/old.md": "", "src/app.ts": "" });
  symlinkSync("../src", join(workspace, "content/link"));
  symlinkSync("../src/new.ts", join(workspace, "content/dangling"));
  const { files, actions } = configOf({ boundaries });
  const policy = { workspace, files, actions, forbiddenCommands: [], granted: [], ...more };
  const tool = typeof call === "string" ? { tool_name: "Bash", tool_input: { command: call } } : call;
  const kinds = toolActions(tool, new Place(workspace, workspace))
    .map((action) => judge(policy, action))
    .map(({ kind, gate }) => gate ?? kind);
  return ["refuse", "human-action", "decision"].find((kind) => kinds.includes(kind)) ?? "allow";
}
const write = (file_path) => ({ tool_name: "Write", tool_input: { file_path } });
const patch = (command) => ({ tool_name: "apply_patch", tool_input: { command } });

describe("the defaults", () => {
  const forbiddenCommands = ["npm install", "yarn hardhat:*", "docker *", "git reset --hard"];
  test.each([
    "git push",
    "git -C . -c a=b push",
    "npm test && /usr/bin/git push",
    "echo $(sudo git push)",
    `bash -lc 'git "push"'`,
    "git -c alias.p=push p",
    "git subtree push --prefix=a origin b",
    "npm --prefix web i left-pad",
    "yarn run hardhat:deploy",
    "yarn workspace web hardhat:deploy",
    "docker",
    "git reset HEAD~ --hard",
  ])("refuse %s", (line) => expect(ruling({}, line, { forbiddenCommands })).toBe("refuse"));

  test.each([
    'git commit -m "do not git push"',
    "cat > notes.md <<'END'\ngit push\nnpm install\nEND",
    "git stash push",
    "git reset --soft HEAD~",
    "grep -r 'npm install' . # git push",
    "npm run install-hooks",
    "yarn hardhat",
    "docker-compose up",
    "rm -rf src > /tmp/log",
  ])("allow %s", (line) => expect(ruling({}, line, { forbiddenCommands })).toBe("allow"));
});

test.each([
  [write("content/new.md"), "allow"],
  [write("app/(shop)/[id]/page.md"), "allow"],
  [write("app/shop/i/page.md"), "refuse"],
  [write("content/../src/app.ts"), "refuse"],
  [write("content/link/app.md"), "refuse"],
  [write("content/dangling"), "refuse"],
  [write("content/a\nb.ts"), "refuse"],
  [write("../beside.md"), "refuse"],
  [patch("*** Begin Patch\n*** Update File: content/old.md\n*** Move to: src/old.md\n*** End Patch"), "refuse"],
  [{ tool_name: "Read", tool_input: { file_path: "src/app.ts" } }, "allow"],
  ["echo x >> src/app.ts", "refuse"],
  ["cp content/old.md src", "refuse"],
  ["rm -rf src", "refuse"],
  ["mv src/app.ts content/app.md", "refuse"],
  ["cd content && echo x > new.md 2>/dev/null", "allow"],
  ["cp src/app.ts content/app.md; rm content/link", "allow"],
])("file scope: %j is %s", (call, expected) => {
  const file_scope = { allowed: ["content", "app/(shop)/[id]/**"], denied: ["**/*.ts"] };
  expect(ruling({ file_scope }, call)).toBe(expected);
});

test.each([
  [["read", "create"], "ls | grep a; git status; sed -n 1p src/app.ts", "allow"],
  [["read", "create"], "sed -i s/a/b/ src/app.ts", "decision"],
  [["read", "create"], write("content/old.md"), "decision"],
  [["read", "create"], "rm content/old.md", "decision"],
  [["read", "create"], { tool_name: "WebFetch", tool_input: {} }, "decision"],
  [["commit"], "git add -A && git commit -m x", "allow"],
  [["shell:npm test"], "npm test -- --run", "allow"],
  [["shell:npm test"], "npm publish", "decision"],
  [["git:*"], "git push", "decision"],
  [["git:push"], "git push", "allow"],
  [{ allowed: ["read", "git:status"], denied: ["shell:*"] }, "git status", "allow"],
  [{ allowed: ["read", "git:status"], denied: ["shell:*"] }, "ls", "human-action"],
  [{ allowed: ["*"], denied: ["git:reset"] }, "git reset", "human-action"],
  [{ denied: ["delete"] }, "curl example.com", "allow"],
  [{ denied: ["delete"] }, "git push", "refuse"],
])("actions %j: %j is %s", (actions, call, expected) => expect(ruling({ actions }, call)).toBe(expected));

test("a grant covers one exact action, and before-every-action spares only reading", () => {
  const more = { askFirst: true, granted: [grantOf({ kind: "shell", words: ["make", "site"] })] };
  const rulings = ["make site", "make deploy", "cat a"].map((line) => ruling({}, line, more));
  expect(rulings).toEqual(["allow", "decision", "allow"]);
});

test("a misspelt limit or action is an error", () => {
  const problem = (keys) => governanceKeys.safeParse(keys).error.issues[0].message;
  expect(problem({ boundaries: { file_scope: { deneid: ["src"] } } })).toContain('unknown key "deneid"');
  expect(problem({ actions: { denied: ["remove"] } })).toContain('"remove" is not an action');
});

test("the hook fails closed", () => {
  const dir = tempDir();
  writeFiles(dir, { "policy.json": { workspace: dir, forbiddenCommands: [], granted: [] } });
  const hook = (input, policy = "policy.json") =>
    spawnSync(process.execPath, [CLI, "hook", join(dir, policy)], { input }).status;
  const shell = (command) => JSON.stringify({ tool_name: "Bash", tool_input: { command } });
  expect([hook(shell("ls")), hook(shell("echo 'open")), hook("{"), hook(shell("ls"), "gone.json")]).toEqual([
    0, 2, 2, 2,
  ]);
});
