// A scripted custom generator. Call n plays turn n of turns.json, and the last turn repeats.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const [outside, ...args] = process.argv.slice(2);
const log = join(outside, "calls.jsonl");
const earlier = existsSync(log) ? readFileSync(log, "utf8").split("\n").length - 1 : 0;
const prompt = readFileSync(0, "utf8") || args.at(-1);
appendFileSync(log, `${JSON.stringify({ prompt, args, env: process.env, pid: process.pid })}\n`);

const turns = JSON.parse(readFileSync(join(outside, "turns.json"), "utf8"));
const turn = turns[Math.min(earlier, turns.length - 1)] ?? {};
for (const [path, content] of Object.entries(turn.write ?? {})) {
  if (content === null) {
    rmSync(path, { recursive: true, force: true });
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
}
const shell = turn.sh ? spawnSync("sh", ["-ec", turn.sh], { stdio: "inherit" }) : { status: 0 };
if (turn.hang) {
  writeFileSync(join(outside, "hanging"), String(process.pid));
  setInterval(() => {}, 1000);
} else {
  process.exitCode = turn.exit ?? shell.status ?? 1;
}
