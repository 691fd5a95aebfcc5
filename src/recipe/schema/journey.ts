import { z } from "zod";
import { actorName, mirrorAssertion } from "./chain.ts";
import { anyText, flag, numeric, positiveInteger, text } from "./fields.ts";

/** What a field holds, which may be nothing or only spaces. */
const value = anyText;

/** Narrows down a target: `role` is an ARIA role, `nth` counts from 1, and `by` makes the name a Playwright selector. */
const which = { role: text.optional(), nth: positiveInteger.optional(), by: z.literal("selector").optional() };

/** From this step on, the journey is that actor's. */
const who = { as: actorName.optional() };

/** `hold` keeps the page's requests waiting until a `release` step, or an action without it. */
const action = { hold: flag.optional(), ...who };
const actionOn = { ...which, ...action };

const STEPS = {
  goto: z.strictObject({ goto: text, ...action }),
  back: z.strictObject({ back: z.literal(true), ...action }),
  reload: z.strictObject({ reload: z.literal(true), ...action }),
  click: z.strictObject({ click: text, ...actionOn, dialog: z.enum(["accept", "dismiss"]).optional() }),
  hover: z.strictObject({ hover: text, ...actionOn }),
  fill: z.strictObject({ fill: text, with: value, ...actionOn }),
  select: z.strictObject({ select: text, with: text, ...actionOn }),
  check: z.strictObject({ check: text, ...actionOn }),
  uncheck: z.strictObject({ uncheck: text, ...actionOn }),
  press: z.strictObject({ press: text, in: text.optional(), ...actionOn }),
  release: z.strictObject({ release: z.literal(true), ...who }),
  see: z
    .strictObject({
      see: text,
      value: value.optional(),
      enabled: flag.optional(),
      count: numeric(z.number().int().min(0)).optional(),
      ...which,
      ...who,
    })
    .refine(({ count, value, enabled, nth }) => count === undefined || (value ?? enabled ?? nth) === undefined, {
      path: ["count"],
      error: "it cannot go with value, enabled or nth",
    }),
  saw: z.strictObject({ saw: text, ...who }),
  order: z.strictObject({ order: z.array(text).min(2), ...who }),
  notSee: z.strictObject({ notSee: text, ...which, ...who }),
  url: z.strictObject({ url: text, ...who }),
  mirror: z.strictObject({ mirror: mirrorAssertion, ...who }),
  as: z.strictObject({ as: actorName }),
};

const SPELLINGS: Record<string, string> = { goto: "goto", notsee: "notSee", url: "url", option: "with" };

/** A page is sent these keys and the browser is not, so pressing one would do nothing. */
export function isReloadKey(key: unknown): boolean {
  return /^((\w+\+)*F5|(Control|Ctrl|Meta|Cmd|ControlOrMeta)\+(Shift\+)?(Key)?R|BrowserRefresh)$/i.test(String(key));
}

/** `go to`, `not see` and `URL` are how people write them. */
function respell(step: unknown): unknown {
  if (typeof step !== "object" || step === null || Array.isArray(step)) return step;
  if ("press" in step && isReloadKey(step.press))
    return { reload: true, ...("hold" in step && { hold: step.hold }), ...("as" in step && { as: step.as }) };
  const usual = (key: string): string =>
    Object.entries(SPELLINGS).find(([loose]) => loose === key.toLowerCase().replace(/[ _-]/g, ""))?.[1] ?? key;
  return Object.fromEntries(Object.entries(step).map(([key, content]) => [usual(key), content]));
}

/** A union's own message is "Invalid input". The step's verb tells which member's complaint is the useful one. */
function explain({ input }: { input?: unknown }): string {
  const keys = Object.keys(input ?? {});
  const [verb, schema] = Object.entries(STEPS).find(([name]) => keys.includes(name)) ?? [];
  const issue = schema?.safeParse(input).error?.issues[0];
  // Beside `as`, an unknown key is a misspelt verb.
  if (!issue || (verb === "as" && keys.length > 1))
    return `a step needs one of these keys: ${Object.keys(STEPS).join(", ")}`;
  if (issue.code === "unrecognized_keys") return `a "${verb}" step does not take "${issue.keys.join('", "')}"`;
  const key = String(issue.path[0]);
  if (!keys.includes(key)) return `a "${verb}" step needs "${key}"`;
  return `"${issue.path.join(".")}" in a "${verb}" step is not valid (${issue.message})`;
}

/** One step of a route's `steps` or of a proof. */
export const journeyStep = z.preprocess(respell, z.union(Object.values(STEPS), { error: explain }));
export type JourneyStep = z.output<typeof journeyStep>;
export type MirrorStep = Extract<JourneyStep, { mirror: unknown }>;

/** Whether a step does nothing but change the actor. */
export function isSwitch(step: JourneyStep): step is { as: string } {
  return step.as !== undefined && Object.keys(step).length === 1;
}
