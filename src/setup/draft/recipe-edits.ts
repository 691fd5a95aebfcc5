import { Document, isMap, isScalar, isSeq, parseDocument, type YAMLMap } from "yaml";
import { printData } from "./check-files.ts";

/** Adds each brief's keys to its `prd` entry, and turns the evaluator on if asked. The rest of the text stays. */
export function wireChecks(
  text: string,
  entries: readonly ({ path: string } & Record<string, string>)[],
  enablesEvaluator: boolean,
): string {
  const document = parseDocument(text, { uniqueKeys: false });
  const top = document.contents as YAMLMap.Parsed;
  const pair = top.items.find(({ key }) => isScalar(key) && key.value === "prd");
  const given = pair?.value;
  const items = entries.map(({ path, ...keys }, index) => {
    const old: unknown = isSeq(given) ? given.items[index] : given;
    const entry = isMap(old) ? old : (document.createNode({ path }) as YAMLMap);
    if (isScalar(old)) entry.commentBefore = [old.commentBefore, old.comment].filter(Boolean).join("\n") || undefined;
    if (keys.contract) entry.delete("eval");
    for (const [key, value] of Object.entries(keys)) entry.set(key, value);
    return entry;
  });
  const validator = enablesEvaluator ? { validator: { enabled: true } } : {};
  const part = new Document({ prd: items, ...validator });
  if (top.flow) return printData(".json", { ...document.toJS(), ...part.toJS() });

  if (isSeq(given)) Object.assign(part.get("prd") as object, { commentBefore: given.commentBefore });
  const lines = part.toString({ lineWidth: 0 }).replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
  const last = top.items.at(-1)?.value?.range[2] ?? text.length;
  const [start, end] = pair ? [pair.key.range[0], (given ?? pair.key).range[2]] : [last, last];
  const before = text.slice(0, start);
  return `${before}${before === "" || before.endsWith("\n") ? "" : "\n"}${lines}${text.slice(end)}`;
}
