import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { planMigration } from "../../src/recipe/migrate/migrate.ts";
import { createProject, tempDir, writeFiles } from "../rig/project.ts";
import { load, MINIMAL } from "./helpers.ts";

const SPEC = ".harness/spec.yaml";
const CURSOR = {
  command: "agent",
  args: "-p --trust --sandbox enabled --workspace {workspace} --model composer-2.5 --force --output-format stream-json".split(
    " ",
  ),
  timeoutMs: 3_600_000,
};
const CLAUDE = {
  command: "claude",
  args: "-p {prompt} --permission-mode acceptEdits --allowedTools Bash,Read,Edit,Write --output-format stream-json --verbose --model opus".split(
    " ",
  ),
  timeoutMs: 3_600_000,
};

const OLD = `# The tide app.
name: tides
description: >-
  Folded by
  its author.

prd: .harness/prd.md # the brief

extend:
  # Must pass first.
  baseline:
    commands:
      - {name: install, command: "yarn install # not a comment"}

validators:
  static: .harness/validators/static.json
  commands: checks.json

maxAttempts: 5

logging:
  jsonl: .harness/runs/harness.log.jsonl
`;
const NEW = `# The tide app.
schemaVersion: 2
name: tides
description: >-
  Folded by
  its author.

# the brief

# Must pass first.
baseline:
  commands:
    - {name: install, command: "yarn install # not a comment"}

validators:
  commands: checks.json

maxAttempts: 5
`;

async function migrated(text, workspace = tempDir()) {
  writeFiles(workspace, { [SPEC]: text });
  return (await planMigration(join(workspace, SPEC), workspace)).after;
}

test("--dry-run shows the diff, a run keeps comments and layout, and a second run does nothing", async () => {
  const project = createProject({ files: { [SPEC]: OLD } });
  const dry = await project.cli(["migrate", "--dry-run"]);
  expect([dry.code, project.read(SPEC)]).toEqual([0, OLD]);
  expect(dry.stdout).toMatch(/^\+schemaVersion: 2$/m);

  const { code, stdout } = await project.cli(["migrate"]);
  expect([code, project.read(SPEC)]).toEqual([0, NEW]);
  expect(stdout).toMatch(/kept +maxAttempts: differs/);
  expect(stdout).toMatch(/removed +validators.static/);

  expect((await project.cli(["migrate", SPEC])).stdout).toContain("already at schema 2");
  expect(project.read(SPEC)).toBe(NEW);
});

test("a broken recipe is refused and left as it is", async () => {
  const project = createProject({ files: { [SPEC]: "name: tides\nseed: { repo: x }\n" } });
  const { code, stderr } = await project.cli(["migrate"]);
  expect([code, project.git("status", "--porcelain")]).toEqual([2, ""]);
  expect(stderr).toContain('missing key "baseline"');
});

test("line ends and the byte order mark stay, and schema 3 is left alone", async () => {
  const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  expect(await migrated(windows(OLD))).toBe(windows(NEW));
  expect(await migrated(`schemaVersion: 3\n${OLD}`)).toBe(`schemaVersion: 3\n${OLD}`);
  expect(await migrated(OLD.replace("name:", "schemaVersion: 1\nname:"))).toBe(NEW);
});

test("a generator goes only when it repeats a preset, and an anchor in use stays", async () => {
  const old = (keys) => stringify({ ...MINIMAL, schemaVersion: undefined, ...keys });
  expect(parse(await migrated(old({ generator: CURSOR })))).toEqual(MINIMAL);
  expect(parse(await migrated(old({ generator: CLAUDE })))).toEqual({ ...MINIMAL, agent: "claude" });
  for (const change of [{ timeoutMs: 5 }, { env: { A: "1" } }, { args: [...CURSOR.args, "--fast"] }]) {
    expect(parse(await migrated(old({ generator: { ...CURSOR, ...change } }))).generator).toMatchObject(change);
  }
  const anchored = `${old({})}forbiddenFiles: &env [.env]\nunchangedFiles: *env\n`;
  expect(await migrated(anchored)).toBe(`schemaVersion: 2\n${anchored}`);
});

test("any old recipe means the same afterwards, keeps its comments, and is then left alone", async () => {
  const either = fc.constantFrom;
  const keys = fc.record(
    {
      prd: either(".harness/prd.md", [".harness/prd.md"], "other.md"),
      agent: either("cursor", "claude"),
      generator: either(CURSOR, CLAUDE, { command: "mine" }),
      validator: either({ enabled: false }, { enabled: true }),
      validators: fc.record(
        {
          static: either(".harness/validators/static.json", "s.json"),
          commands: either(".harness/validators/yarn.json", "c.json"),
        },
        { requiredKeys: [] },
      ),
      forbiddenFiles: either([".env"], [".env", "web/.env"], []),
      secretScan: either({ failOnFiles: [".env"] }, { patterns: [] }, {}),
      constraints: fc.record(
        {
          workspaces: either(["web"], []),
          forbiddenCommands: either(["npm install", "npm run", "pnpm install", "pnpm run"], ["rm"]),
        },
        { requiredKeys: [] },
      ),
      maxAttempts: either(3, "3", 4),
      logging: either({ notes: ".harness/runs/harness-notes.md" }, { notes: "mine.md" }),
    },
    { requiredKeys: [] },
  );
  const style = fc.record({
    indent: either(2, 4),
    indentSeq: fc.boolean(),
    collectionStyle: either("any", "any", "any", "flow"),
  });
  const workspace = tempDir();
  const meaning = async (text) => {
    const { recipe } = await load(text, {}, { workspace, missingFiles: "ignore" });
    return { ...recipe, schemaVersion: undefined };
  };
  const property = fc.property(
    keys,
    style,
    fc.boolean(),
    fc.integer({ min: 2, max: 5 }),
    async (chosen, options, extended, every) => {
      const baseline = extended ? { extend: { baseline: MINIMAL.baseline } } : { baseline: MINIMAL.baseline };
      const lines = stringify({ name: "tides", ...chosen, ...baseline, contract: "e.json" }, options)
        .trimEnd()
        .split("\n");
      const before = lines.map((line, index) => (index % every === 0 ? `${line} # note ${index}.` : line)).join("\n");
      const after = await migrated(before, workspace);
      expect(parse(after).schemaVersion).toBe(2);
      expect(after.match(/# note \d+/g)).toEqual(before.match(/# note \d+/g));
      expect(await meaning(after)).toEqual(await meaning(before));
      expect(await migrated(after, workspace)).toBe(after);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 80 });
});
