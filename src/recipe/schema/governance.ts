import { z } from "zod";
import type { Gate } from "../../core/gate.ts";
import { list, path, text } from "./fields.ts";

export type Trigger = "after-each-artifact" | "before-finish" | "before-every-action" | "on-ambiguity";

/** `denied` wins. With no `allowed`, whatever is not denied is allowed. */
export interface Scope {
  allowed?: string[];
  denied: string[];
}

/** Every governance spelling, as one shape. Paths are as written, relative to the project root. */
export interface GovernanceConfig {
  /** The file has at least one governance key. */
  governed: boolean;
  /** A plan file or a folder of them. */
  plan?: string;
  skill?: string;
  context: { path: string; required: boolean }[];
  output: { format?: "markdown" | "json" | "yaml" | "text"; sections: string[] };
  commitFormat?: string;
  files?: Scope;
  /** `file:create`, `git:push`, `shell:npm test`, `tool:WebFetch`, or any of these with `*`. */
  actions?: Scope;
  gates: { type: Gate["type"]; trigger: Trigger; description?: string }[];
  artifacts: { path: string; createdBy: "task" | "plan-completion"; trackedIn?: string }[];
}

/** One of a fixed set of words, with `_`, `-` and spaces taken as the same. */
function word<const Word extends string>(words: Word[], synonyms: Record<string, NoInfer<Word>> = {}) {
  return z.preprocess((value) => {
    if (typeof value !== "string") return value;
    const dashed = value.trim().toLowerCase().replace(/[_ ]/g, "-");
    const bare = dashed.replace(/^checkpoint:-?/, "");
    return synonyms[bare] ?? bare;
  }, z.enum(words));
}

/** Here an unknown key is an error, where elsewhere it is a warning: a misspelt limit would be no limit. */
function closedObject<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.looseObject(shape).superRefine((value, context) => {
    for (const key of Object.keys(value).filter((name) => !Object.hasOwn(shape, name))) {
      const message = `unknown key "${key}". Use ${Object.keys(shape).join(", ")}.`;
      context.addIssue({ code: "custom", path: [key], message });
    }
  });
}

const isMapping = (value: unknown): boolean => typeof value === "object" && value !== null && !Array.isArray(value);

/** `{ allowed, denied }`, or a bare list of what is allowed. */
function scope(item: z.ZodType<string | string[]>): z.ZodType<Scope> {
  return z
    .preprocess(
      (value) => (isMapping(value) ? value : { allowed: value }),
      closedObject({ allowed: list(item).optional(), denied: list(item).optional() }),
    )
    .transform(({ allowed, denied = [] }) => ({ allowed: allowed?.flat(), denied: denied.flat() }));
}

const FILE_VERBS: Record<string, string[]> = {
  read: ["file:read"],
  create: ["file:create"],
  modify: ["file:modify"],
  edit: ["file:modify"],
  write: ["file:create", "file:modify"],
  delete: ["file:delete"],
  "*": ["file:*"],
};

const action = text.transform((written, context) => {
  const [, kind = "", rest = ""] = /^(?:(file|git|shell|tool)(?:[:_ -]\s*|$))?(.*)$/is.exec(written.trim()) ?? [];
  const [family, name] = [kind.toLowerCase(), rest || "*"];
  if (family === "" && name === "*") return ["*"];
  if (family === "" && /^(commit|push|reset|status)$/i.test(name)) return [`git:${name.toLowerCase()}`];
  if (family !== "" && family !== "file") return [`${family}:${name}`];
  if (Object.hasOwn(FILE_VERBS, name.toLowerCase())) return FILE_VERBS[name.toLowerCase()] ?? [];
  const known = "file:read, file:create, file:modify, file:delete, git:<subcommand>, shell:<command> or tool:<name>";
  context.addIssue({ code: "custom", message: `"${written}" is not an action. Use ${known}.` });
  return z.NEVER;
});

const trigger = word(["after-each-artifact", "before-finish", "before-every-action", "on-ambiguity"], {
  "after-each-increment": "after-each-artifact",
  "after-each-task": "after-each-artifact",
  "after-each-step": "after-each-artifact",
  "before-finishing": "before-finish",
  "before-merge": "before-finish",
  "before-publish": "before-finish",
  "before-each-action": "before-every-action",
});

const gates = list(
  z.preprocess(
    (value) => (isMapping(value) ? value : { trigger: value }),
    z.strictObject({
      type: word(["human-verify", "decision", "human-action"]).optional(),
      trigger,
      description: text.optional(),
    }),
  ),
);

const creator = word(["task", "plan-completion"], { "task-completion": "task", "task-complete": "task" });
const artifacts = list(
  z.preprocess(
    (value) => (isMapping(value) ? value : { path: value }),
    z.strictObject({
      path,
      created_by: creator.optional(),
      created_at: creator.optional(),
      tracked_in: path.optional(),
    }),
  ),
);

const state = z.strictObject({
  tracking: word(["per-task-commit"]).optional(),
  resume: word(["from-last-commit"]).optional(),
  artifacts: artifacts.optional(),
});

/** The top-level recipe keys that concern governance. Several may also be nested, and mean the same there. */
export const governanceKeys = z.object({
  plan: path.optional(),
  skill: text.optional(),
  integration: word(["gsd", "none"]).optional(),
  execution: z.strictObject({ type: text.optional(), context_requirements: list(path).optional() }).optional(),
  context_requirements: list(path).optional(),
  context: z.strictObject({ always_load: list(path).optional(), must_exist: list(path).optional() }).optional(),
  validation: z
    .strictObject({
      output_format: word(["markdown", "json", "yaml", "text"], { md: "markdown", mdx: "markdown" }).optional(),
      required_sections: list(text).optional(),
    })
    .optional(),
  commit: z.strictObject({ on: word(["task-complete"]).optional(), message_format: text.optional() }).optional(),
  boundaries: closedObject({
    file_scope: scope(path).optional(),
    files: scope(path).optional(),
    actions: scope(action).optional(),
    checkpoints: gates.optional(),
  }).optional(),
  actions: scope(action).optional(),
  checkpoints: gates.optional(),
  governance: closedObject({
    approval_gates: gates.optional(),
    state: state.optional(),
    artifacts: artifacts.optional(),
  }).optional(),
  state: state.optional(),
  artifacts: artifacts.optional(),
  locking: z
    .strictObject({ strategy: word(["optimistic"]).optional(), conflict_resolution: word(["checkpoint"]).optional() })
    .optional(),
});

const joined = <Item>(...lists: (Item[] | undefined)[]): Item[] => lists.flatMap((items) => items ?? []);

function mergeScopes(first: Scope | undefined, second: Scope | undefined): Scope | undefined {
  if (!first || !second) return first ?? second;
  const allowed = (first.allowed ?? second.allowed) && joined(first.allowed, second.allowed);
  return { allowed, denied: joined(first.denied, second.denied) };
}

/** `RESEARCH.md (must exist)`: the note is for people, and only `(optional)` changes anything. */
function contextRequirement(entry: string): GovernanceConfig["context"][number] {
  const [, file = entry, note = ""] = /^(.*\S)\s+\(([^()]*)\)$/.exec(entry) ?? [];
  return { path: file, required: !/optional|if (it )?(exists|present)/i.test(note) };
}

/** `keys` may be the whole parsed recipe. */
export function governanceConfig(keys: z.output<typeof governanceKeys>): GovernanceConfig {
  const { boundaries, governance, context } = keys;
  const required = joined(keys.execution?.context_requirements, keys.context_requirements, context?.must_exist);
  const declared = joined(keys.artifacts, keys.state?.artifacts, governance?.artifacts, governance?.state?.artifacts);
  return {
    governed: governanceKeys.keyof().options.some((key) => keys[key] !== undefined),
    plan: keys.plan,
    skill: keys.skill,
    context: joined(
      required.map(contextRequirement),
      context?.always_load?.map((file) => ({ path: file, required: false })),
    ),
    output: { format: keys.validation?.output_format, sections: keys.validation?.required_sections ?? [] },
    commitFormat: keys.commit && (keys.commit.message_format ?? "{skill}: {task}"),
    files: mergeScopes(boundaries?.file_scope, boundaries?.files),
    actions: mergeScopes(boundaries?.actions, keys.actions),
    gates: joined(governance?.approval_gates, keys.checkpoints, boundaries?.checkpoints).map((gate) => ({
      ...gate,
      type: gate.type ?? (gate.trigger === "on-ambiguity" ? "decision" : "human-verify"),
    })),
    artifacts: declared.map((artifact) => ({
      path: artifact.path,
      createdBy: artifact.created_by ?? artifact.created_at ?? "task",
      trackedIn: artifact.tracked_in,
    })),
  };
}
