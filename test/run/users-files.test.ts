import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { featureProject, GOOD, notices, openIds, tracked } from "../rig/feature.ts";

const ONCE = ["run", "--json", "--max-attempts", "1"];

const textBelow = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join("\n");

test("the user's ignored files, stash and git settings come through a careless agent", async () => {
  const sh = "git stash -q; git stash pop -q || true; echo 2 > local.txt; touch .git/index.lock";
  const project = featureProject({
    files: { ".gitignore": ".env\nnotes.txt\n", ".env": "MINE=1", "notes.txt": "private", "local.txt": "1" },
    turns: [
      { write: GOOD.write, sh: `${sh}; echo dist > .gitignore` },
      { write: { ".env": null, ".gitignore": ".env\r\n" } },
    ],
  });
  project.write({ "build.cjs": "// half done" });
  project.git("stash", "push", "-m", "half done");
  project.git("update-index", "--assume-unchanged", "local.txt");
  project.git("config", "core.autocrlf", "input");
  project.git("config", "core.safecrlf", "true");

  const result = await project.cli(["run", "--json"]);
  expect(project.calls()[1].prompt).toContain("restore the .gitignore rule");
  expect([result.code, project.read(".env")]).toEqual([0, "MINE=1"]);
  expect(tracked(project)).not.toContain("notes.txt");
  expect([project.read("notes.txt"), project.read("local.txt")]).toEqual(["private", "2\n"]);
  expect(notices(result, "review")[0].message).toContain("Git no longer ignores your .env, notes.txt");
  expect(project.git("stash", "list")).toContain("half done");
  expect(project.exists(".git/index.lock")).toBe(false);
});

test("no artifact holds a key that the agent printed, a value from the user's .env, or the token in git's config", async () => {
  const [written, ofUser, token] = [32, 15, 15].map((bytes) => `a1${randomBytes(bytes - 1).toString("hex")}`);
  const project = featureProject({
    files: { ".gitignore": ".env\n", ".env": `API_SECRET=${ofUser}\n` },
    recipe: { workspace: { agentEnv: ["API_SECRET"] } },
    turns: [
      {
        write: { ...GOOD.write, "key.js": `const privateKey = "0x${written}";` },
        sh: "cat key.js .env; cut -d= -f2 .env > copy.txt; git config core.hooksPath .husky",
      },
      { sh: "cat key.js; rm key.js copy.txt" },
    ],
  });
  project.git("config", "http.extraheader", `AUTHORIZATION: basic ${token}`);
  expect(openIds(await project.cli(ONCE))).toContain("secret-pattern:known-secret:copy.txt");
  expect((await project.cli(ONCE)).code).toBe(0);
  const kept = textBelow(project.runDir()) + project.git("log", "-p", "--all");
  expect([written, ofUser, token].filter((secret) => kept.includes(secret))).toEqual([]);
  expect(textBelow(join(project.dir, ".git/hedera-harness"))).not.toContain(written);
});

test.runIf(process.platform === "linux")(
  "an empty folder and a name that is not UTF-8 reach no commit, so they fail",
  async () => {
    const turns = [{ sh: "mkdir -p docs/a; echo 1 > b; echo 1 > $(printf 'caf\\351')" }];
    const project = featureProject({ turns, recipe: { requiredFiles: ["docs"] } });
    expect(openIds(await project.cli(ONCE))).toEqual(["file-name:caf\uFFFD", "required-file:docs"]);
  },
);
