import { z } from "zod";
import { nearest } from "./unknown-keys.ts";

export type Issue = z.core.$ZodIssue;

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a block of keys",
  record: "a block of keys",
};
const kindName = (kind: string): string => KINDS[kind] ?? kind;

/** A value's kind and never the value, which could be a secret in the wrong place. */
function found(value: unknown): string {
  if (value == null) return "nothing";
  if (typeof value === "boolean") return String(value);
  return kindName(Array.isArray(value) ? "array" : typeof value);
}

/** Words zod's issues. For unknown keys the message carries the known ones, which an issue does not otherwise hold. */
export const wording: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case "unrecognized_keys":
      return issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape).join(" ") : undefined;
    case "invalid_type":
      return `expected ${kindName(issue.expected)}, found ${found(issue.input)}`;
    case "invalid_value": {
      const values = issue.values.map(String);
      const meant = nearest(String(issue.input), values);
      return `expected ${values.length > 1 ? "one of " : ""}${values.join(", ")}${meant ? `. Did you mean "${meant}"?` : ""}`;
    }
    case "too_small":
      if (issue.origin === "string" || issue.origin === "array")
        return issue.minimum === 1 ? "must not be empty" : undefined;
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return issue.origin === "number" ? `must be at most ${issue.maximum}` : undefined;
    default:
      return undefined;
  }
};

/** How badly a union's branch fits: the wrong kind of value is worst, then missing keys and wrong tags. */
function misfit(issues: readonly Issue[]): number {
  const weigh = (issue: Issue): number => {
    if (issue.code === "unrecognized_keys") return 1;
    if (issue.code === "invalid_union") return Math.min(...issue.errors.map(misfit), 1e9);
    const itself = issue.path.every((key) => key === 0);
    if (itself && (issue.code === "invalid_type" || issue.code === "invalid_value")) return 1e9;
    return issue.code === "invalid_value" && issue.values.length === 1 && issue.path.length === 1 ? 1e6 : 2;
  };
  return issues.reduce((sum, issue) => sum + weigh(issue), 0);
}

/** Replaces each failed union with the issues of the branch that the author most likely meant. */
export function flatten(issues: readonly Issue[]): Issue[] {
  return issues.flatMap((issue) => {
    if (issue.code === "invalid_key") return issue.issues.map((inner) => ({ ...inner, path: issue.path }));
    if (issue.code !== "invalid_union" || issue.message !== "Invalid input") return [issue];
    const [best] = issue.errors.toSorted((a, b) => misfit(a) - misfit(b));
    return best ? flatten(best).map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] })) : [issue];
  });
}
