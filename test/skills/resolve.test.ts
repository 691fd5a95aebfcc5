import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { accessesTo } from "../../src/skills/auth.ts";
import { parseGitSource } from "../../src/skills/git-source.ts";
import { planSkills, resolveSkills } from "../../src/skills/resolve.ts";
import { skill } from "../../src/skills/skill.ts";
import { tempDir, writeFiles } from "../rig/project.ts";
import { gitRemote, serve, skillText } from "./remotes.ts";

const FILES = {
  "skills/tides/SKILL.md": skillText("tides"),
  "skills/tides/references/moon.md": "Moon",
  "skills/wind/SKILL.md": skillText("Wind Charts"),
  "skills/drafts/SKILL.md": skillText("drafts", "metadata:\n  internal: true\n"),
};

/** Resolves with a home, and so a cache, of its own. */
function resolver(files = {}, more = {}) {
  const root = tempDir();
  writeFiles(root, files);
  const env = { PATH: process.env.PATH, HOME: root, ...more };
  const resolve = async (skills, settings = {}) => {
    const result = await resolveSkills({ root, skills, ...settings }, { env: { ...env, ...settings.env } });
    return { ...result, names: result.skills.map(({ name }) => name) };
  };
  return Object.assign(resolve, { root });
}

test.each([
  ["https://github.com/acme/skills/", { url: "https://github.com/acme/skills" }],
  ["https://github.com/acme/skills/tree/v1/a/SKILL.md", { url: "https://github.com/acme/skills", treePath: "v1/a" }],
  [
    "https://gitlab.com/acme/team/skills/-/tree/main?ref_type=heads",
    { url: "https://gitlab.com/acme/team/skills.git", treePath: "main" },
  ],
  ["git+https://git.example.com/skills.git#v2", { url: "https://git.example.com/skills.git", ref: "v2" }],
  ["git@github.com:acme/skills.git#main", { url: "git@github.com:acme/skills.git", ref: "main" }],
  ["ssh://git@example.com:2222/skills.git", { url: "ssh://git@example.com:2222/skills.git" }],
  ["file:///srv/skills", { url: "file:///srv/skills" }],
])("reads the source %s", (source, expected) => {
  expect(parseGitSource(source)).toEqual(expected);
});

test.each([
  ["acme/skills", "shorthand"],
  ["github:acme/skills", "shorthand"],
  [skill("gitlab:acme/skills", { skills: ["a"] }), "shorthand"],
  [{ source: "./good" }, "as path"],
  ["https://me:pass@example.com/skills", "credential"],
  [{ source: "https://example.com/skills", ref: "--upload-pack=x" }, "not a git ref"],
  [{ source: "https://example.com/skills", skillMaxRisk: "LOWISH" }, "not a skill risk level"],
  ["quality-gate", 'Did you mean "quality-gates"'],
  ["./absent", "does not exist"],
  ["./empty", "no SKILL.md"],
  ["./bare", "no description"],
  ["./broken", "frontmatter"],
  ["./linked", "link out.md"],
  [{ path: "./good", name: "../up" }, "is a path"],
  [{ path: "./good", harnessDir: "../out" }, "harnessDir"],
  [{ name: "a", description: "b", files: { "SKILL.md": "", "x/../../up.md": "" } }, "inside the skill"],
  [{ name: "a", description: "b", files: { "SKILL.md": "", "C:\\up.md": "" } }, "inside the skill"],
  [{ name: "good", description: "b", files: { "SKILL.md": "" } }, "Two skills"],
])("refuses %j", async (input, words) => {
  const root = tempDir();
  writeFiles(root, {
    "empty/a.md": "",
    "bare/SKILL.md": "# Bare",
    "broken/SKILL.md": "---\nname: [\n---\n",
    "linked/SKILL.md": skillText("linked"),
    "good/SKILL.md": skillText("good"),
  });
  symlinkSync("../empty/a.md", join(root, "linked/out.md"));
  await expect(planSkills({ root, skills: ["./good", input] }, {})).rejects.toMatchObject({
    name: "Refusal",
    message: expect.stringContaining(words),
  });
});

test("local skills are read as saved on Windows, and overrides reach the frontmatter", async () => {
  const resolve = resolver({
    "a/SKILL.md": "\uFEFF---\r\nname: Tide Tables\r\ndescription: Use when: the sea moves\r\n---\r\nBody\r\n",
    "b/SKILL.md": skillText("b", "license: MIT\n"),
    "skills-index.json": { skills: [{ name: "quality-gates", path: "./b/SKILL.md" }] },
  });
  const inline = skill({
    name: "inline",
    description: "Given.",
    files: { "SKILL.md": "# Inline", "a/b.bin": new Uint8Array([0]) },
  });
  const { skills, names } = await resolve([
    ".\\a\\SKILL.md",
    { path: "b", name: "c", description: "Other." },
    inline,
    "quality-gates",
  ]);
  expect(names).toEqual(["tide-tables", "c", "inline", "quality-gates"]);
  expect(skills[0].description).toBe("Use when: the sea moves");
  expect(String(skills[1].files.get("SKILL.md").content)).toBe(
    "---\nname: c\ndescription: Other.\nlicense: MIT\n---\nThe body of b.\n",
  );
  expect([...skills[2].files.keys()]).toEqual(["SKILL.md", "a/b.bin"]);
});

test("a value that is YAML only once it is quoted is read as text, beside others that span lines", async () => {
  const fields = "argument-hint: [port] [week]\nallowed-tools: [Read,\n  Bash]\ndescription: >\n  Tides\n";
  const resolve = resolver({ "a/SKILL.md": `---\nname: a\n${fields}---\n` });
  const { skills } = await resolve([{ path: "a", name: "b" }]);
  expect(skills[0].description).toBe("Tides");
  expect(String(skills[0].files.get("SKILL.md").content)).toContain(
    'argument-hint: "[port] [week]"\nallowed-tools:\n  - Read\n  - Bash\n',
  );
});

test("a source gives all but its internal skills, or a selection, at any ref", async () => {
  const remote = await gitRemote(FILES);
  const resolve = resolver();
  remote.git("tag", "-a", "v1", "-m", "v1");
  remote.git("checkout", "-qb", "feature/new");
  symlinkSync("../../README.md", join(remote.dir, "skills/tides/out.md"));
  const newer = remote.commit({ "README.md": "Outside", "skills/fog/SKILL.md": skillText("fog") });
  remote.git("checkout", "-q", "master");

  expect(await resolve([remote.url])).toMatchObject({ names: ["tides", "wind"], warnings: [] });
  expect(await resolve([skill(remote.url, { skills: ["drafts", "Wind Charts", "fog"] })])).toMatchObject({
    names: ["drafts", "wind"],
    warnings: [expect.stringContaining("fog")],
  });
  expect((await resolve([`file://${remote.dir}#v1`])).skills[0].sha).toBe(remote.sha);
  const { skills, warnings } = await resolve([`${remote.url}/-/tree/feature/new/skills/tides`]);
  expect(skills.map(({ sha, files }) => [sha, ...files.keys()])).toEqual([[newer, "SKILL.md", "references/moon.md"]]);
  expect(warnings).toEqual([expect.stringContaining("out.md")]);
  expect((await resolve([`${remote.url}#gone`])).warnings).toEqual([
    expect.stringContaining('no branch or tag "gone"'),
  ]);
});

test("the cache is shared safely, needs no network when pinned, and stands in when offline", async () => {
  const remote = await gitRemote(FILES);
  const resolve = resolver();
  const together = await Promise.all([1, 2, 3].map(() => resolve([remote.url])));
  expect(together.map(({ names, warnings }) => [names, warnings])).toEqual(Array(3).fill([["tides", "wind"], []]));
  expect(readdirSync(join(resolve.root, ".cache/hedera-harness/skills")).sort()).toEqual([remote.sha, "refs"].sort());

  remote.requests.length = 0;
  expect((await resolve([skill(remote.url, { ref: remote.sha })])).names).toHaveLength(2);
  expect(remote.requests).toEqual([]);
  remote.close();
  expect(await resolve([remote.url])).toMatchObject({
    names: ["tides", "wind"],
    warnings: [expect.stringContaining("cached")],
  });
  expect(await resolver()([remote.url])).toMatchObject({
    names: [],
    warnings: [expect.stringContaining("Could not fetch")],
  });
});

test("a token opens its own source, and goes nowhere else", async () => {
  const token = crypto.randomUUID();
  const [locked, open] = [await gitRemote(FILES, { token }), await gitRemote({ "SKILL.md": skillText("root") })];
  const auth = { type: "bearer", token };
  const fallback = (hosts) => ({ env: { LITTLE_SKILLS_GIT_TOKEN: token, LITTLE_SKILLS_GIT_TOKEN_HOSTS: hosts } });
  const host = new URL(locked.url).host;
  expect((await resolver()([skill(locked.url, { auth }), open.url])).names).toEqual(["tides", "wind", "root"]);
  expect((await resolver()([locked.url, open.url], fallback(`example.com, ${host}`))).names).toHaveLength(3);
  for (const hosts of [undefined, "example.com"]) {
    expect(await resolver()([locked.url], fallback(hosts))).toMatchObject({
      names: [],
      warnings: [expect.stringContaining("token")],
    });
  }
  const moved = await serve((request, response) =>
    response.writeHead(302, { location: open.origin + request.url }).end(),
  );
  expect((await resolver()([skill(`${moved.origin}/acme/skills`, { auth })])).names).toEqual([]);
  expect(open.requests.filter(({ authorization }) => authorization)).toEqual([]);
});

test("a token is never sent in clear text, and takes an SSH source to HTTPS", () => {
  const ways = (url) => accessesTo({ url }, "abc", {}).map((access) => [access.url, Object.values(access.config)[0]]);
  expect(ways("http://example.com/skills")).toEqual([["http://example.com/skills", undefined]]);
  expect(ways("git@example.com:acme/skills.git")).toEqual([
    ["git@example.com:acme/skills.git", undefined],
    ["https://example.com/acme/skills.git", "Authorization: Bearer abc"],
  ]);
});

test("the nearest risk gate decides, and a skill with no audit is left out", async () => {
  const names = ["safe", "mixed", "failed", "unknown", "garbled"];
  const remote = await gitRemote(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillText(name)])));
  const audits = {
    safe: [{ status: "pass", riskLevel: "SAFE" }, { status: "pass" }],
    mixed: [
      { status: "pass", riskLevel: "LOW" },
      { status: "warn", riskLevel: "MEDIUM" },
    ],
    failed: [{ status: "fail" }],
    garbled: [{ status: "pass", riskLevel: "PURPLE" }],
  };
  const service = await serve(({ url }, response) => {
    const found = audits[url.replace("/audit/acme/skills/", "")];
    response.writeHead(found ? 200 : 404).end(JSON.stringify({ audits: found }));
  });
  const resolve = resolver(
    { "own/SKILL.md": skillText("own") },
    { HARNESS_SKILLS_AUDIT_URL: `${service.origin}/audit` },
  );
  expect((await resolve([remote.url])).names).toHaveLength(5);
  expect(service.requests).toEqual([]);

  const gated = (options) =>
    resolve(["./own", skill(remote.url, options)], { skillMaxRisk: "LOW", skillOidcToken: "oidc-value" });
  expect(await gated({})).toMatchObject({ names: ["own", "safe"], warnings: { length: 4 } });
  expect((await gated({ skillMaxRisk: "CRITICAL" })).skills.map(({ risk }) => risk)).toEqual([
    undefined,
    "HIGH",
    "MEDIUM",
    "NONE",
  ]);
  expect((await gated({ skillMaxRisk: "MEDIUM", skillRisk: { mixed: "LOW", failed: "HIGH" } })).names).toEqual([
    "own",
    "failed",
    "safe",
  ]);
  expect(new Set(service.requests.map(({ authorization }) => authorization))).toEqual(new Set(["Bearer oidc-value"]));
  service.close();
  expect((await gated({})).names).toEqual(["own"]);
  expect((await resolver()([remote.url], { skillMaxRisk: "CRITICAL" })).warnings[0]).toContain(
    "only sources on GitHub",
  );
});
