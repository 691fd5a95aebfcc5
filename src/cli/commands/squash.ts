import { resolve } from "node:path";
import { count, shellWord } from "../../core/text.ts";
import { print } from "../../report/terminal/printer.ts";
import { shortSha } from "../../report/wording.ts";
import { squashRun } from "../../run/squash.ts";

export default async function squash(options: { workspace?: string; branch?: string }): Promise<number> {
  const made = await squashRun(resolve(options.workspace ?? "."), process.env, options.branch);
  const { branch, isNew, runBranch, base, commits } = made;
  const lines = [
    `${isNew ? `Made ${branch} with` : `${branch} already has`} ${count(commits.length, "commit")} and the same files as ${runBranch}:`,
    ...commits.map(({ sha, subject }) => `  ${shortSha(sha)} ${subject}`),
    `branch=${branch}`,
    "Next:",
    `  git log --stat ${shellWord(`${base.slice(0, 12)}..${branch}`)}`,
    `  git push -u origin ${shellWord(branch)}`,
    ...(made.hasReport ? [`  hedera-harness report ${shellWord(runBranch)} --markdown`] : []),
  ];
  print(lines.map((text) => ({ text })));
  return 0;
}
