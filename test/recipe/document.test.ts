import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { parseDocument } from "../../src/recipe/document.ts";
import { smokeFile } from "../../src/recipe/schema/smoke.ts";
import { specFile } from "../../src/recipe/schema/spec.ts";
import { tempDir } from "../rig/project.ts";
import { load, MINIMAL, SMOKE } from "./helpers.ts";

const HEAD = stringify(MINIMAL);

describe("diagnostics", () => {
  test("every problem in every file is reported at once, with its place", async () => {
    const spec = `${HEAD}maxAttempts: many
agent: cluade
descripton: x
validators:
  playwrite: s.yaml
constraints:
  colour: blue
  purpose: silent
`;
    const checks = `{
  "$schema": "x",
  "textAssertions": [{ "file": "a", "contain": ["b"], "matches": ["(open"] }],
  "jsonAssertions": [{ "file": "a", "path": "b" }]
}`;
    const files = {
      ".harness/validators/static.json": checks,
      ".harness/validators/yarn.json": '{\n  "commands": [\n}',
    };
    expect((await load(spec, files)).problems).toEqual([
      ".harness/spec.yaml:9:1  maxAttempts: expected a number, found text",
      '.harness/spec.yaml:10:1  agent: expected one of claude, cursor, codex, opencode, gemini, copilot, qwen. Did you mean "claude"?',
      '.harness/spec.yaml:11:1  warning: unknown key "descripton". Did you mean "description"?',
      '.harness/spec.yaml:13:3  unknown key "playwrite" under validators. Did you mean "playwright"?',
      '.harness/spec.yaml:15:3  warning: unknown key "colour" under constraints. It has no effect.',
      '.harness/validators/static.json:3:37  unknown key "contain" under textAssertions[0]. Did you mean "contains"?',
      expect.stringMatching(
        /static.json:3:67 {2}textAssertions\[0\].matches\[0\]: is not a valid .* Unterminated group/,
      ),
      '.harness/validators/static.json:4:22  missing key "equals" under jsonAssertions[0]',
      expect.stringMatching(/yarn.json:3:1 {2}invalid JSON/),
    ]);
  });

  test.each(
    [
      [{ schemaVersion: 4 }, /reads schemas 1 to 3/],
      [{ name: undefined }, /missing key "name"/],
      [{ baseline: undefined }, /missing key "baseline"/],
      [{ baseline: { commands: ["yarn build"] } }, /needs an entry named "install"/],
      [{ baseline: { commands: [{ name: "install" }] } }, /missing key "command" under baseline.commands\[0\]/],
      [
        { baseline: { commands: [{ name: "install", command: "x", timeoutMs: 2 ** 31 }] } },
        /timeoutMs: must be at most/,
      ],
      [{ validator: { enable: false, enabled: false } }, /\d {2}unknown key "enable" under validator/],
      [{ playwright: "s.yaml" }, /\d {2}unknown key "playwright". Did you mean "validators.playwright"/],
      [{ maxAttempts: 0 }, /maxAttempts: must be more than 0/],
      [{ prd: ".harness" }, /expected a file, found a folder/],
      [{ prd: [{ static: "x" }] }, /missing key "path" under prd\[0\]/],
      [{ secretScan: { patterns: [{ name: "a", pattern: "(?i)key" }] } }, /not a valid JavaScript regular/],
      ["", /the file is empty/],
      [`\`\`\`yaml\n${HEAD}\`\`\`\n`, /Markdown code fence/],
      [`${HEAD}validators:\n\u00a0\u00a0playwright: s.yaml\n`, /:10:1 .*no-break space/],
      ["- a\n", /expected a block of keys, found a list/],
      [`${HEAD}name: again\n`, /:9:1 {2}the key "name" is repeated/],
      [`${HEAD}prd: "C:\\users"\n`, /:9:\d+ .*write each backslash twice/],
      [`${HEAD}unchangedFiles: [*.sol]\n`, /text that starts with \* in quotes/],
      [`${HEAD}generator: { command: x, args: [{prompt}] }\n`, /args\[0\]: expected text/],
      [Buffer.from(`\uFEFF${HEAD}`, "utf16le"), /is UTF-16.*Save it as UTF-8/],
    ].map(([recipe, message]) => [message, recipe]),
  )("one message: %s", async (message, recipe) => {
    expect((await load(recipe)).problems).toEqual([expect.stringMatching(message)]);
  });

  test("large, deep and self-expanding files are refused", async () => {
    const laughs = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]`);
    const cases = [
      [`${HEAD}l0: &l0 [ha]\n${laughs.join("\n")}\n`, /aliases cannot be expanded/],
      [`${HEAD}a: &a [*a]\n`, /refers to a block that holds it/],
      [`${HEAD}a: ${"[".repeat(100)}${"]".repeat(100)}\n`, /nested more than 64/],
      [`${HEAD}a: ${"[".repeat(20_000)}\n`, /invalid YAML/],
      [`${HEAD}# ${"x".repeat(2 ** 20)}\n`, /larger than the limit of 1 MB/],
    ];
    for (const [text, message] of cases) expect((await load(text)).problems).toEqual([expect.stringMatching(message)]);
  });

  test("a flood of warnings does not crowd out an error", async () => {
    const junk = Array.from({ length: 500 }, (_, n) => `junk${n}: 1\n`).join("");
    const { problems } = await load(`${HEAD}${junk}validator: { enable: true, enabled: false }\n`);
    expect([problems.length, problems.at(-1)]).toEqual([101, expect.stringContaining('"enable"')]);
  });
});

describe("files as people save them", () => {
  test("text that looks like a number stays as typed, and an empty key is absent", async () => {
    const smoke = `server: { command: true, url: "http://x" }\nroutes:\n  - path: /\n    expect:\n      visibleText: [1.50, 007, 0xAB, 12]\n`;
    const spec = `${HEAD}forbiddenFiles:\nskills:\nx-shared: &shared { playwright: s.yaml }\nvalidators:\n  <<: *shared\n`;
    const { recipe, problems } = await load(spec, { "s.yaml": smoke });
    expect(problems).toEqual([]);
    expect(recipe.smoke.routes[0].visibleText).toEqual(["1.50", "007", "0xAB", "12"]);
    expect(recipe.static.forbidden).toContainEqual({ path: ".env", origin: "recipe" });
  });

  test("any mix of BOM, CRLF, quoting, flow style, tabs and backslashes loads as the clean files do", async () => {
    const workspace = tempDir();
    const files = {
      ".harness/spec.yaml": {
        ...MINIMAL,
        maxAttempts: 5,
        requiredFiles: ["src/a.ts"],
        validators: { playwright: "checks/s.yaml" },
      },
      "checks/s.yaml": { ...SMOKE, defaults: { timeoutMs: 9000, failOnConsoleError: false } },
      ".harness/validators/yarn.json": { commands: [{ name: "lint", command: "yarn lint", timeoutMs: 1000 }] },
      ".harness/prd.md": "# Tides\n\nTwo lines.\n",
    };
    const clean = await load({}, files, { workspace });
    const habits = fc.record(
      Object.fromEntries(["bom", "crlf", "quoted", "flow", "windows"].map((key) => [key, fc.boolean()])),
    );
    const save = (path, content, { bom, crlf, quoted, flow, windows }) => {
      const retype = (_, value) => {
        if (quoted && ["number", "boolean"].includes(typeof value)) return String(value);
        return windows && typeof value === "string" && /^(src|checks)\//.test(value) ? value.replace("/", "\\") : value;
      };
      const text = path.endsWith(".md")
        ? content
        : flow || path.endsWith(".json")
          ? JSON.stringify(content, retype, "\t")
          : stringify(content, retype);
      return (bom ? "\uFEFF" : "") + (crlf ? text.replaceAll("\n", "\r\n") : text);
    };
    const property = fc.property(habits, async (habit) => {
      const saved = Object.entries(files).map(([path, content]) => [path, save(path, content, habit)]);
      expect(await load({}, Object.fromEntries(saved), { workspace })).toEqual({ ...clean, problems: [] });
    });
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  test("any data gives a value or a located error, and never throws", async () => {
    for (const [schema, base] of [
      [specFile, MINIMAL],
      [smokeFile, SMOKE],
    ]) {
      const keys = fc.constantFrom(...Object.keys(schema.shape), "enabled", "path", "commands", "steps", "__proto__");
      const value = fc.letrec((tie) => ({
        any: fc.oneof(
          { maxDepth: 3 },
          fc.jsonValue({ maxDepth: 1 }),
          fc.array(tie("any"), { maxLength: 2 }),
          fc.dictionary(keys, tie("any"), { maxKeys: 3 }),
        ),
      })).any;
      const property = fc.property(fc.dictionary(keys, value, { maxKeys: 4 }), (extra) => {
        const text = stringify({ ...base, ...extra });
        const { value, diagnostics } = parseDocument(text, "f.yaml", schema);
        expect(value !== undefined || diagnostics.some(({ severity }) => severity === "error")).toBe(true);
        for (const { line, message } of diagnostics) {
          expect(line).toBeLessThanOrEqual(text.split("\n").length);
          expect(message).not.toMatch(/Invalid input|undefined/);
        }
      });
      await fc.assert(property, { seed: 3, numRuns: 400 });
    }
  });
});
