import { oneLine } from "../../core/text.ts";
import type { Checkpoint } from "../work.ts";
import { elementsIn, plainText, textOf } from "./markup.ts";
import type { Task } from "./parse.ts";
import { titleOf } from "./tasks.ts";

const LABELS: Record<string, string> = { await: "Awaiting", "resume-signal": "Awaiting", "what-built": "Built" };
const labelOf = (tag: string): string =>
  LABELS[tag] ?? tag.replace(/[-_]/g, " ").replace(/^./, (first) => first.toUpperCase());

/** `<option id="a">` elements, or else a list, or else a line such as `a | b`. */
function optionsOf({ fields }: Task): { name: string; about: string }[] {
  const listed = fields.find(({ name }) => name === "options")?.inner ?? "";
  const elements = [...elementsIn(listed), ...fields].filter(({ name }) => name === "option");
  if (elements.length > 0) {
    return elements.map(({ attributes, inner }) => {
      const parts = elementsIn(inner);
      const about = parts.map(
        (part) => `${part.name === "name" ? "" : `${labelOf(part.name)}: `}${plainText(part.inner)}`,
      );
      const name = attributes.id ?? attributes.name ?? textOf(parts, "name") ?? plainText(inner);
      return { name: oneLine(name), about: oneLine(about.join(" | ") || plainText(inner), 1000) };
    });
  }
  const text = plainText(listed);
  const items = text
    .split(text.includes("\n") ? "\n" : /[|,]/)
    .map((item) => item.trim().replace(/^([-*]|\d+\.) +/, ""));
  return items.filter(Boolean).map((item) => {
    const [, name = item, about = item] = /^(.*?)(?:: | [-–—] )(.*)/.exec(item) ?? [];
    return { name, about };
  });
}

/** What a person is shown for a checkpoint task: every field, under its own name. */
export function describeCheckpoint(task: Task): Pick<Checkpoint, "title" | "lines" | "options"> {
  const options = optionsOf(task);
  const shown = task.fields.filter(({ name, inner }) => !/^(name|options?)$/.test(name) && inner.trim());
  const lines = shown.flatMap(({ name, inner }) => {
    const text = plainText(inner).split("\n");
    return text.length === 1
      ? [`${labelOf(name)}: ${text[0]}`]
      : [`${labelOf(name)}:`, ...text.map((line) => `  ${line}`)];
  });
  const explained = options.filter(({ name, about }) => about !== name).map(({ name, about }) => `${name}: ${about}`);
  return {
    title: titleOf(task),
    lines: task.fields.length === 0 ? task.body.split("\n") : [...lines, ...explained],
    options: options.length > 0 ? options.map(({ name }) => name) : undefined,
  };
}
