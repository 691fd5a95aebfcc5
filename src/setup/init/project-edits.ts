import { isMap, isNode, parseDocument, type YAMLMap } from "yaml";
import { DEFAULT_RECIPE } from "../../recipe/defaults.ts";

const IGNORED = [
  ".harness/runs/",
  ".harness/runtime/",
  ".harness/cache/",
  ".harness/skills/",
  ".skill-cache/",
  ".harness-skills/",
  ".harness-context/",
];
const RUN_SCRIPT = { name: "harness:run", command: `hedera-harness run ${DEFAULT_RECIPE}` };

const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** A `.gitignore` with whichever of the harness's folders it lacks. */
export const withIgnoreRules = (text: string): string => withLines(text, IGNORED);

/** A `.prettierignore` with what `init` writes. The settings in `.harness/` do not count where a script passes `--config`. */
export const withPrettierRules = (text: string): string => withLines(text, [".harness/", "skills-index.json"]);

function withLines(text: string, paths: string[]): string {
  const present = new Set(text.split("\n").map((line) => line.trim().replace(/^\/|\/\*?$/g, "")));
  const missing = paths.filter((path) => !present.has(path.replace(/\/$/, "")));
  if (missing.length === 0) return text;
  const gap = text === "" ? [] : text.endsWith("\n") ? [""] : ["", ""];
  return text + [...gap, "# hedera-harness", ...missing, ""].join(lineEndOf(text));
}

/** JSON that is indented by two spaces, indented as `package.json` is, which is how the project's formatter wants it. */
export function indentedLike(manifest: string, json: string): string {
  const indent = /\n([ \t]+)"/.exec(manifest)?.[1] ?? "  ";
  return json.replace(/^( {2})+/gm, (spaces) => indent.repeat(spaces.length / 2));
}

/** Adds a member after an object's last one, spaced as that one is. */
function append(text: string, object: YAMLMap, member: string, spaceIfEmpty: [string, string]): string {
  const [open = 0, close = 0] = object.range ?? [];
  const last = object.items.at(-1);
  if (!isNode(last?.key) || !isNode(last.value)) {
    const [inner, outer] = spaceIfEmpty;
    return `${text.slice(0, open)}{${inner}${member}${outer}}${text.slice(close)}`;
  }
  const beforeKey = text.slice(0, last.key.range?.[0]);
  const space = beforeKey.slice(beforeKey.trimEnd().length);
  const end = last.value.range?.[1];
  return `${text.slice(0, end)},${space}${member}${text.slice(end)}`;
}

/** A `package.json` with the `harness:run` script and every other byte as it was. One that is not JSON is left alone. */
export function withRunScript(text: string): string {
  const { contents: root, errors } = parseDocument(text, { schema: "json", uniqueKeys: false });
  if (errors.length > 0 || !isMap(root)) return text;
  const scripts: unknown = root.get("scripts", true);
  const script = `"${RUN_SCRIPT.name}": "${RUN_SCRIPT.command}"`;
  const indent = /\n([ \t]+)"/.exec(text)?.[1] ?? "";
  const line = (depth: number): string => (indent ? lineEndOf(text) + indent.repeat(depth) : "");
  if (scripts === undefined) return append(text, root, `"scripts": {${line(2)}${script}${line(1)}}`, ["", ""]);
  return isMap(scripts) && !scripts.has(RUN_SCRIPT.name) ? append(text, scripts, script, [line(2), line(1)]) : text;
}
