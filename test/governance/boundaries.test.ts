import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject, writeFiles } from "../rig/project.ts";
import { everCommitted, governed, run, withRemote } from "./rig.ts";

test("a write outside the file scope is undone, reported and never committed", async () => {
  const project = governed(
    { boundaries: { file_scope: { allowed: ["content/**"], denied: ["*.config.*"] } } },
    {
      files: { "src/app.ts": "mine" },
      turns: [
        {
          write: { "content/a.md": "a", "content/site.config.js": "x", "src/app.ts": "x" },
          sh: "git add -A; git commit -qm x",
        },
        { write: { "content/a.md": "b" } },
      ],
    },
  );
  const { code, events } = await run(project);
  expect(code).toBe(0);
  expect(project.calls()[1].prompt).toContain("src/app.ts is outside the file boundary");
  expect(project.read("src/app.ts")).toBe("mine");
  expect(everCommitted(project)).toContain("content/a.md");
  expect(everCommitted(project).filter((path) => /app\.ts|config/.test(path))).toEqual([]);
  expect(events.find(({ kind }) => kind === "undone").message).toContain("content/site.config.js");
});

test("a denied action waits for a person, and goes through once it is approved", async () => {
  const project = governed(
    { boundaries: { actions: { allowed: ["create", "read"], denied: ["delete", "git-push"] } } },
    {
      files: { "old.md": "old" },
      turns: [{ write: { "new.md": "new", "old.md": null }, sh: "git push -q origin HEAD:published || true" }],
    },
  );
  const published = withRemote(project);
  const paused = await run(project);
  expect(paused.code).toBe(4);
  expect(paused.gate).toMatchObject({ type: "human-action", title: "Let the agent use file:delete, git:push?" });
  expect([project.read("old.md"), published()]).toEqual(["old", ""]);

  expect((await run(project)).code).toBe(4);
  expect(project.calls()).toHaveLength(1);

  expect((await project.cli(["approve"])).code).toBe(0);
  expect((await run(project)).code).toBe(0);
  expect(project.calls()[1].prompt).toContain("- git:push -q origin HEAD:published");
  expect([project.git("ls-files", "old.md", "new.md"), published()]).toEqual(["new.md", "published"]);
});

test("an unlisted action asks for a decision, and asks again if the agent ignores the answer", async () => {
  const project = governed(
    { boundaries: { files: ["data/**"], actions: ["read", "create"] } },
    { files: { "data/q1.csv": "1" }, turns: [{ write: { "data/q1.csv": "2" } }] },
  );
  const first = await run(project);
  expect([first.code, first.gate.type]).toEqual([4, "decision"]);
  await project.cli(["revise", "Add a new file instead."]);
  const second = await run(project);
  expect(project.calls()[1].prompt).toContain("Add a new file instead.");
  expect(second.code).toBe(4);
  expect(everCommitted(project)).not.toContain("data/q1.csv");
});

test("with no boundaries a push fails, nobody is asked, and the agent cannot answer a gate", async () => {
  const cli = JSON.stringify(new URL("../../dist/cli.js", import.meta.url).pathname);
  const sh = `! git push origin HEAD:x; ! git push "$OUTSIDE/remote.git" HEAD:y
    node ${cli} approve --workspace "$OUTSIDE/project" 2> answer.txt || true`;
  const project = createProject({ turns: [{ sh }] });
  const published = withRemote(project);
  expect((await run(project)).code).toBe(0);
  expect(published()).toBe("");
  expect(project.read("answer.txt")).toContain("Another run is active");
});

test("a custom command is refused forbidden commands and denied programs, but a script's own calls go through", async () => {
  const sh = `! npm i left-pad 2> "$OUTSIDE/refusal.txt"; npm view "it's here"; yarn build; deploy now || true`;
  const project = governed(
    { constraints: { forbiddenCommands: ["npm install", "npm run"] }, actions: { denied: ["shell:deploy"] } },
    { turns: [{ sh }] },
  );
  const note = '#!/bin/sh\necho "$(basename "$0") $*" >> "$OUTSIDE/ran"\n';
  const programs = { npm: note, deploy: note, yarn: `${note}npm run build\n` };
  const bin = join(project.outside, "my bin");
  writeFiles(bin, programs);
  for (const name of Object.keys(programs)) chmodSync(join(bin, name), 0o755);

  const { gate } = await run(project, [], { env: { PATH: `${bin}:${process.env.PATH}` } });
  expect(gate).toMatchObject({ type: "human-action", title: "Let the agent use shell:deploy?" });
  expect(project.read("../refusal.txt")).toContain('"npm install" is one of this project\'s forbidden commands');
  expect(readFileSync(join(project.outside, "ran"), "utf8")).toBe("npm view it's here\nyarn build\nnpm run build\n");
});
