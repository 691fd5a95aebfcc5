import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { jsonSchemas } from "../../src/recipe/json-schemas.ts";
import { ROOT } from "../rig/project.ts";
import { CONTRACT, MINIMAL, SMOKE } from "./helpers.ts";

const shipped = (name) => readFileSync(join(ROOT, "schemas", name), "utf8");

test("schemas/ is up to date (npm run schemas)", () => {
  for (const [name, text] of Object.entries(jsonSchemas())) expect(shipped(name) === text, name).toBe(true);
});

test.each([
  [
    "spec.json",
    { ...MINIMAL, prd: "a.md", chainValidation: { enabled: false } },
    { ...MINIMAL, validators: { playwrite: "x" } },
  ],
  ["static.json", { $schema: "x", textAssertions: [{ file: "a", notContains: ["b"] }] }, { textAssertions: [{}] }],
  ["commands.json", { commands: [{ command: "a", purpose: "b", expectOutput: "c" }] }, { commands: [{ name: "a" }] }],
  ["smoke.json", SMOKE, { server: SMOKE.server }],
  ["contract.json", { ...CONTRACT, anything: 1 }, { assertions: 1 }],
])("%s tells a good file from a bad one", (name, good, bad) => {
  const validate = new Ajv({ strict: false, validateFormats: false }).compile(JSON.parse(shipped(name)));
  expect([validate(good), validate(bad)]).toEqual([true, false]);
});
