import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isInitEdit } from "../../../src/setup/init/own-edits.ts";
import { withIgnoreRules, withRunScript } from "../../../src/setup/init/project-edits.ts";

const SCRIPT = { "harness:run": "hedera-harness run .harness/spec.yaml" };

test("package.json gains the script and keeps its formatting, whatever that is", async () => {
  const word = fc.stringMatching(/^[a-z"\\{} :,é]{1,8}$/);
  const manifest = fc.record(
    { name: word, scripts: fc.dictionary(word, word, { maxKeys: 3 }), other: fc.array(word) },
    { requiredKeys: ["name"] },
  );
  const style = fc.tuple(
    fc.constantFrom("  ", "    ", "\t"),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\uFEFF"),
    fc.constantFrom("", "\n"),
  );
  const property = fc.property(manifest, style, (data, [indent, lineEnd, mark, last]) => {
    const save = (value) => mark + (JSON.stringify(value, null, indent) + last).replaceAll("\n", lineEnd);
    const after = withRunScript(save(data));
    expect(after).toBe(save({ ...data, scripts: { ...data.scripts, ...SCRIPT } }));
    expect([withRunScript(after), isInitEdit("package.json", save(data), after)]).toEqual([after, true]);
  });
  await fc.assert(property, { seed: 3 });
  for (const text of ["{}", '{"scripts":{}}', '{"a":1,"scripts":{"b":"c"}}']) {
    expect(JSON.parse(withRunScript(text)).scripts).toMatchObject(SCRIPT);
  }
});

test(".gitignore gains only what it lacks, with its own line ends", () => {
  const after = withIgnoreRules("dist\r\n/.harness/runs");
  expect(after).toMatch(/^dist\r\n\/.harness\/runs\r\n\r\n# hedera-harness\r\n.harness\/runtime\/\r\n/);
  expect(withIgnoreRules(after)).toBe(after);
});

test("any other change is not init's", () => {
  const manifest = '{\n  "name": "a"\n}\n';
  expect(isInitEdit(".gitignore", undefined, withIgnoreRules(""))).toBe(true);
  expect(isInitEdit(".gitignore", "", `${withIgnoreRules("")}src/\n`)).toBe(false);
  expect(isInitEdit("package.json", manifest, withRunScript(manifest).replace('"a"', '"b"'))).toBe(false);
  expect(isInitEdit("skills-index.json", undefined, "{}")).toBe(false);
  expect(isInitEdit(".claude/harness/mine.yaml", undefined, "")).toBe(false);
});
