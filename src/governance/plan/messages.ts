/** What a line's own `echo` says of the branch that it stands in. */
export type Tone = "good" | "bad" | "red" | "absent" | "neutral";

/** In order: "PASS: no errors" is good, and "FAIL: not ok" is bad. */
const TONES: [Tone, RegExp][] = [
  ["bad", /^\W*(fail(ed|ure)?\b(?!.*\b(as )?expected\W*$)|error|unexpected|bad\b|not ok)|[✗✘❌]/iu],
  ["red", /\bRED\b|^\W*expected\b|\bas expected|\(expected/i],
  ["good", /^\W*(pass(ed)?|ok|good|clean|success)(\b|_)|\b(no|0|zero) (\w+ )?(errors?|issues|warnings)|[✓✔✅]/iu],
  ["bad", /fail|missing|broken|wrong|\bstill\b|\berrors?\b|\bnot (ok|clean|removed)/i],
  ["good", /(\b|_)(ok|pass(ed)?|good|clean|correct(ly)?|removed|deleted|gone)\b/i],
  ["absent", /^\W*(no|none|nothing|0)\b/i],
];

export function toneOf(message: string): Tone {
  return TONES.find(([, pattern]) => pattern.test(message))?.[0] ?? "neutral";
}

/** Whether a search pattern looks for a tool's complaints. `0 failed` does not. */
export function seeksFailure(pattern: string): boolean {
  const rest = pattern.replace(/\b(0|no) (errors?|fail\w*|warnings?)|\b(fail\w*|errors?):? 0/gi, "");
  return /fail|\berr|error|not ok|cannot find|warn|[✗✘×]/i.test(rest);
}
