import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { launch } from "../../src/process/launcher.ts";
import { isAlive, tempDir, until, writeFiles } from "../rig/project.ts";

const { PATH } = process.env;
const run = (file, args, more) => launch({ file, args, cwd: "/", env: { PATH }, ...more });
const sh = (script, more) => run("sh", ["-c", script], more);

const piece = fc.oneof(
  fc.constantFrom(..."'\"\\$`\n\r\t %;{}*!#&|\x01\x7f\x81\x88", "\\c", "\\0", "$(echo)", "7"),
  fc.string({ unit: "grapheme" }),
);
const text = fc.array(piece).map((pieces) => pieces.join(""));

describe.runIf(process.platform === "linux")("the launcher", () => {
  test("hands on arguments, variables and input as they are", () =>
    fc.assert(
      fc.property(text, text, fc.array(text), async (word, value, fields) => {
        const input = fields.join("\0");
        const script = 'printf "%s|%s|" "$1" "$VALUE"; cat';
        const { stdout } = await run("sh", ["-c", script, "sh", word], { env: { PATH, VALUE: value }, input });
        expect(stdout.toString()).toBe(`${word}|${value}|${input}`);
      }),
    ));

  test("runs in the folder, and leaves no variable to the next command", async () => {
    const cwd = join(tempDir(), "it's a\nfolder");
    writeFiles(cwd, { "a.txt": "here" });
    const env = { PATH, FIRST: "1", "no name": "x", UID: "1", OPTIND: "x", UNSET: undefined };
    expect(String((await sh('cat a.txt; echo "$FIRST$UNSET"', { cwd, env })).stdout)).toBe("here1\n");
    expect(String((await sh('echo "$FIRST$HOME"')).stdout)).toBe("\n");
  });

  test("finds the program on each command's own PATH", async () => {
    const bin = tempDir();
    writeFileSync(join(bin, "uname"), "#!/bin/sh\necho other", { mode: 0o755 });
    const names = [];
    for (const path of [PATH, bin, PATH]) names.push(String((await run("uname", [], { env: { PATH: path } })).stdout));
    expect(names).toEqual(["Linux\n", "other\n", "Linux\n"]);
  });

  test("keeps large outputs whole, and apart from those of other commands", async () => {
    const sizes = [0, 1, 65_500, 65_536, 3_000_000, 7, 200_000];
    const results = await Promise.all(sizes.map((size) => sh(`head -c ${size} /dev/zero; echo ${size} >&2`)));
    expect(results.map(({ stdout, stderr }) => [stdout.length, Number(stderr)])).toEqual(sizes.map((n) => [n, n]));
  });

  test.each([
    ["an exit code", () => sh("exit 3"), /sh exited with code 3/],
    ["a missing program", () => run("no-such-program", []), /not found/],
    ["a missing folder", () => sh("true", { cwd: "/no/such/folder" }), /no\/such\/folder/],
    ["the death of its shell", () => sh("kill -9 $PPID"), /sh was stopped/],
  ])("%s is a failure, after which the next command runs", async (_, fail, reason) => {
    expect(await fail()).toMatchObject({ ok: false, stderr: expect.stringMatching(reason) });
    expect((await sh("true")).ok).toBe(true);
  });

  test("Ctrl-C spares an idle shell", async () => {
    const shell = Number((await sh("echo $PPID")).stdout);
    process.kill(shell, "SIGINT");
    const results = await Promise.all([1, 2, 3, 4].map(() => sh("echo $PPID")));
    expect(results.map(({ stdout }) => Number(stdout))).toContain(shell);
  });

  test.each([
    ["ends", ""],
    ["is killed", 'process.kill(process.pid, "SIGKILL")'],
  ])("no shell is left when the process %s", async (_, ending) => {
    const outfile = join(tempDir(), "launcher.cjs");
    const source = fileURLToPath(new URL("../../src/process/launcher.ts", import.meta.url));
    buildSync({ entryPoints: [source], outfile, format: "cjs" });
    const script = `require(process.argv[1]).launch({ file: "/bin/sh", args: ["-c", "echo $PPID"], cwd: "/", env: {} })
      .then(({ stdout }) => process.stdout.write(stdout, () => { ${ending} }))`;
    const child = spawn(process.execPath, ["-e", script, outfile]);
    const [[shell]] = await Promise.all([once(child.stdout, "data"), once(child, "close")]);
    expect(Number(shell)).toBeGreaterThan(1);
    await until(() => !isAlive(Number(shell)), "the shell to end");
  });
});
