import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseShell, simpleCommands } from "../../src/core/shell.ts";

test.each([
  "git push",
  "A=1 git 'pu'sh 2>&1",
  "true && (cd x; git push) | cat",
  "echo $(git push)",
  "echo `git push`",
  "if true; then\n git push\nfi",
  `bash -lc "sh -c 'git push'"`,
  "eval git push",
  "env -u HOME A=1 timeout -s KILL 5 nohup git push",
  "sudo -u root xargs -n 1 git push",
  "npx --yes cross-env A=1 git push",
  "dotenv -e .env -- git push",
  "sh <<'END'\ngit push\nEND",
  "find . -exec git push ';'",
])("sees the push in %j", (line) => {
  expect(simpleCommands(line)).toContainEqual(["git", "push"]);
});

test.each(["echo 'git push'", "cat <<'END'\ngit push\nEND", "command -v git push", "true # git push"])(
  "sees no push in %j",
  (line) => {
    expect(simpleCommands(line)).not.toContainEqual(["git", "push"]);
  },
);

test("lists wrappers and redirections apart", () => {
  expect(parseShell('sudo tee "$X" > a.log 2>&1 < in; ls &>> b.log')).toEqual({
    commands: [["tee", "$X"], ["ls"]],
    wrappers: [["sudo", "tee", "$X"]],
    writes: ["a.log", "b.log"],
  });
});

test.each(["echo 'open", "echo $(if)", `sh -c "echo 'open"`, `${"env ".repeat(40)}true`])("gives up on %j", (line) => {
  expect(simpleCommands(line)).toBeUndefined();
});

test("any quoted words come back as they were, also through sh -c", async () => {
  const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;
  const property = fc.property(fc.array(fc.string()), (args) => {
    const line = ["tool", ...args].map(quote).join(" ");
    expect(simpleCommands(`sh -c ${quote(line)}`)).toEqual([["tool", ...args]]);
  });
  await fc.assert(property, { seed: 7 });
});
