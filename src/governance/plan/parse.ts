import { parseDocument } from "yaml";
import { Refusal } from "../../core/errors.ts";
import type { Gate } from "../../core/gate.ts";
import { attributesOf, type Element, elementsIn, plainText } from "./markup.ts";

export interface Task {
  type: "auto" | Gate["type"];
  line: number;
  /** Everything between the task's tags. */
  body: string;
  fields: Element[];
  /** It goes from failing tests to passing ones by itself. */
  isFeature?: boolean;
}

export interface PlanText {
  phase?: string;
  plan?: string;
  dependsOn: { name: string; line: number }[];
  objective?: string;
  /** The plan's own `<context>`, and what it says of its result. */
  context?: string;
  goals?: string;
  tasks: Task[];
}

export function planError(file: string, line: number, message: string): Refusal {
  return new Refusal(`${file} cannot be run as it is. Fix it and run again.`, [
    { severity: "error", file, line, column: 1, message },
  ]);
}

const lineCount = (text: string): number => text.split("\n").length - 1;

function typeOf(written = "auto"): Task["type"] | undefined {
  const type = written.trim().toLowerCase().replaceAll("_", "-");
  if (/^(auto|tdd|tracer|execute)$/.test(type)) return "auto";
  if (/^(checkpoint: ?)?(human-)?decision$/.test(type)) return "decision";
  if (/^(checkpoint: ?)?(human-action|manual)$/.test(type) || type === "human") return "human-action";
  return /^(checkpoint(:|$)|human-verify$)/.test(type) ? "human-verify" : undefined;
}

/** Tasks in comments and in code are examples. `fenced` reads a plan that was pasted whole into a code block. */
function findTasks(text: string, file: string, fenced: boolean): { tasks: Task[]; around: string } {
  const token = /<!--|^[ \t]*(`{3,}|~{3,})[^`\n]*$|`[^`\n]+`|<task(\s[^<>]*)?>/gim;
  const taskEdge = /<\/task\s*>(?!`)|^[ \t]*<task\s+type\b/gim;
  const tasks: Task[] = [];
  let [around, done, line, fence, commentsEnd] = ["", 0, 1, "", true];
  for (let found = token.exec(text); found; found = token.exec(text)) {
    const [matched, fenceMark, attributes = ""] = found;
    if (fenceMark && !fenced) fence = fence === "" ? fenceMark : fenceMark.startsWith(fence) ? "" : fence;
    if (fence) continue;
    if (matched === "<!--" && commentsEnd) {
      const end = text.indexOf("-->", token.lastIndex);
      commentsEnd = end >= 0;
      token.lastIndex = Math.max(end, token.lastIndex);
    }
    if (!/^<task/i.test(matched)) continue;

    const before = text.slice(done, found.index);
    line += lineCount(before);
    taskEdge.lastIndex = token.lastIndex;
    const edge = taskEdge.exec(text);
    if (!edge?.[0].startsWith("</")) throw planError(file, line, "this <task> has no </task> before the next one.");
    const written = attributesOf(attributes);
    const type = typeOf(written.type);
    const known = "auto, checkpoint:human-verify, checkpoint:decision or checkpoint:human-action";
    if (!type) throw planError(file, line, `"${written.type}" is not a task type. Use ${known}.`);
    const body = text.slice(token.lastIndex, edge.index);
    const named = written.name ? [{ name: "name", attributes: {}, inner: written.name }] : [];
    tasks.push({ type, line, body: plainText(body), fields: [...elementsIn(body), ...named] });

    around += before;
    done = token.lastIndex = taskEdge.lastIndex;
    line += lineCount(text.slice(found.index, done));
  }
  if (fence && /<task\s/i.test(text.slice(text.lastIndexOf(fence))) && tasks.length > 0) {
    throw planError(file, lineCount(text.slice(0, text.lastIndexOf(fence))) + 1, "this code block is never closed.");
  }
  return { tasks, around: around + text.slice(done) };
}

/** A `type: tdd` plan has a `<feature>` in place of tasks, and the plan's `<verification>` is its check. */
function findFeatures(text: string, around: string): Task[] {
  const sections = elementsIn(around).flatMap((each) =>
    /^(features|tasks)$/.test(each.name) ? elementsIn(each.inner) : each,
  );
  const features = sections.filter(({ name }) => name === "feature");
  const checks = sections.filter(({ name }) => name === "verification").map((each) => ({ ...each, name: "verify" }));
  return features.map((feature) => ({
    type: "auto",
    line: lineCount(text.slice(0, text.indexOf(feature.inner))) + 1,
    body: `Build this feature test first: write its tests, see them fail, then make them pass.\n\n${plainText(feature.inner)}`,
    fields: [...elementsIn(feature.inner), ...(feature === features.at(-1) ? checks : [])],
    isFeature: true,
  }));
}

/** Each key is read alone, since the rest of real front matter is often not valid YAML. `05` stays text. */
function headerValues(header: string, key: string, file: string): { values: string[]; line: number } {
  const entry = new RegExp(`^${key}:.*(?:\\n(?:[ \\t\\]]|- ).*)*`, "m").exec(header);
  if (!entry) return { values: [], line: 1 };
  const line = lineCount(header.slice(0, entry.index)) + 1;
  const document = parseDocument(entry[0], { schema: "failsafe" });
  const values = document.errors.length === 0 ? Object.values(document.toJS()).flat() : [undefined];
  if (!values.every((value) => typeof value === "string")) {
    throw planError(file, line, `${entry[0].split(":")[0]} must be a name or a list of names, such as [01-02].`);
  }
  return { values: values.filter((value) => !/^(|~|null|none)$/i.test(value)), line };
}

function parseHeader(text: string, file: string): Pick<PlanText, "phase" | "plan" | "dependsOn"> {
  const header = /^\s*---[ \t]*\n.*?\n---/s.exec(text)?.[0] ?? text.split(/<task[\s>]/i, 1)[0] ?? "";
  const { values, line } = headerValues(header, "depends[_-]?[oO]n", file);
  return {
    phase: headerValues(header, "phase", file).values[0],
    plan: headerValues(header, "plan", file).values[0],
    dependsOn: values.flatMap((value) => value.split(",")).map((name) => ({ name: name.trim(), line })),
  };
}

/** `text` has LF line ends. */
export function parsePlan(text: string, file: string): PlanText {
  const outside = findTasks(text, file, false);
  const features = outside.tasks.some(({ type }) => type === "auto") ? [] : findFeatures(text, outside.around);
  const { tasks, around } = outside.tasks.length + features.length > 0 ? outside : findTasks(text, file, true);
  tasks.push(...features);
  tasks.sort((a, b) => a.line - b.line);
  if (tasks.length === 0) throw planError(file, 1, 'there is no <task type="auto"> … </task> in this plan.');
  const sections = elementsIn(around);
  const section = (...names: string[]): string | undefined => {
    const found = sections.filter(({ name }) => names.includes(name));
    return found.map(({ inner }) => plainText(inner)).join("\n\n") || undefined;
  };
  return {
    ...parseHeader(text, file),
    objective: section("objective"),
    context: section("context", "interfaces"),
    goals: section("verification", "success_criteria"),
    tasks,
  };
}
