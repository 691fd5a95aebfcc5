import * as fc from "fast-check";
import { expect, test } from "vitest";
import { jsonFindings, valueAt } from "../../../src/stages/assert/json.ts";

const DOCUMENT = {
  list: [{ id: 1 }, null],
  deps: { "socket.io": "4", socket: { tls: true } },
  one: "x",
  map: { b: 2, a: 1 },
};
const ids = (path, equals, text = JSON.stringify(DOCUMENT)) =>
  jsonFindings({ file: "a.json", path, equals }, () => text).map(({ id }) => id);

test.each([
  ["list.0.id", 1],
  ["list[0].id", 1],
  ["list[1]", null],
  ["deps.socket.io", "4"],
  ['deps["socket.io"]', "4"],
  ["deps.socket\\.io", "4"],
  ["deps.socket.tls", true],
  ["map", { a: 1, b: 2 }],
  ["one", ["x"]],
])("%s holds", (path, equals) => {
  expect(ids(path, equals)).toEqual([]);
});

test.each([
  ["list[2]", null],
  ["list.0.id", "1"],
  ["one.length", 1],
  ["constructor.name", "Object"],
  ["map", { a: 1 }],
])("%s fails", (path, equals) => {
  expect(ids(path, equals)).toEqual([`json:a.json:${path}`]);
});

test("broken JSON is a finding that does not quote the file", () => {
  const [finding] = jsonFindings({ file: "a.json", path: "a", equals: 1 }, () => '{"password": hunter2}');
  expect(finding.id).toBe("json-parse:a.json");
  expect(finding.message).not.toContain("hunter2");
});

test.each([
  ["tsconfig.json", []],
  ["packages/nextjs/tsconfig.build.json", []],
  ["biome.jsonc", []],
  ["package.json", ["json-parse:package.json"]],
])("comments and trailing commas in %s give %j", (file, expected) => {
  const text = '{\n  // Aliases\n  "paths": { "@/*": ["./src/*/"], /* more */ },\n}';
  const findings = jsonFindings({ file, path: "paths", equals: { "@/*": ["./src/*/"] } }, () => text);
  expect(findings.map(({ id }) => id)).toEqual(expected);
});

test("any keys can be reached by joining them with dots", async () => {
  const keys = fc.array(fc.stringMatching(/^[a-z0-9@/:-][a-z0-9@/:.-]{0,6}$/), { minLength: 1, maxLength: 5 });
  const property = fc.property(keys, (path) => {
    const document = path.reduceRight((inner, key) => ({ [key]: inner }), "found");
    expect(valueAt(document, path.join("."))).toBe("found");
  });
  await fc.assert(property, { seed: 7 });
});
