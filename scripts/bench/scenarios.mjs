import { randomInt } from "node:crypto";

const FORBIDDEN = /forbidden.*Coming soon/i;

/** Each edit of the agent, and what a tool must say against it. */
const EDITS = {
  right: { files: (app, mark) => app.page(`High water ${mark}`) },
  types: { files: (app, mark) => app.page(`High water ${mark}`, "types"), finding: /not assignable/ },
  text: { files: (app, mark) => app.page(`Coming soon ${mark}`), finding: FORBIDDEN, passesBuild: true },
  build: { files: (app, mark) => app.page(`High water ${mark}`, "build"), finding: /useState|missing\.css/ },
  footer: {
    files: (app, mark) => ({ ...app.page(`High water ${mark}`), ...app.footer(`Coming soon ${mark}`) }),
    finding: FORBIDDEN,
    passesBuild: true,
  },
  "right-footer": { files: (app, mark) => app.footer(`Open daily ${mark}`) },
};

/** With `early` the agent spends the last third of its time after the edit. With `builds` it builds after each edit. */
export const SCENARIOS = {
  three: { edits: ["types", "text", "right"] },
  "three-early": { edits: ["types", "text", "right"], early: true },
  "one-early": { edits: ["right"], early: true },
  "one-builds": { edits: ["right"], builds: true },
  "three-builds": { edits: ["types", "text", "right"], builds: true },
  "build-only": { edits: ["build", "right"] },
  "shared-component": { edits: ["footer", "right-footer"] },
};

/** The text is new each time, so that no compiler's cache holds this candidate from an earlier round. */
export const filesOf = (edit, app) => EDITS[edit].files(app, randomInt(1e8, 1e9));

/** A round whose edits failed or passed in another way than they are meant to has timed something else. */
export function checkRound({ edits, builds }, calls, isOurs) {
  const made = calls.flatMap((call, index) => call.edits.map((edit) => ({ ...edit, next: calls[index + 1] })));
  if (made.length !== edits.length) throw new Error(`The agent made ${made.length} edits, not ${edits.length}.`);
  for (const [index, { failed = false, output, next }] of made.entries()) {
    const { finding, passesBuild } = EDITS[edits[index]];
    const name = `Edit ${index + 1} (${edits[index]})`;
    if (failed !== Boolean(builds && finding && (isOurs || !passesBuild)))
      throw new Error(`${name} ${failed ? "failed" : "passed"} the agent's own check:\n${output}`);
    const told = failed ? output : next?.prompt;
    // The other tool names the command that failed, but may leave out the compiler's message.
    const wanted = finding && !isOurs && !failed && !passesBuild ? /command failed: build/ : finding;
    if (wanted && !wanted.test(told)) throw new Error(`${name} did not fail with ${wanted}:\n${told}`);
  }
}
