import { resolve } from "node:path";
import { count } from "../../core/text.ts";
import { print } from "../../report/terminal/printer.ts";
import { shortSha } from "../../report/wording.ts";
import { quote } from "../../run/next-commands.ts";
import { squashRun } from "../../run/squash.ts";

export default async function squash(options: { workspace?: string; branch?: string }): Promise<number> {
  const made = await squashRun(resolve(options.workspace ?? "."), process.env, options.branch);
  const { branch, isNew, runBranch, base, commits } = made;
  const lines = [
    `${isNew ? `Made ${branch} with` : `${branch} already has`} ${count(commits.length, "commit")} and the same files as ${runBranch}:`,
    ...commits.map(({ sha, subject }) => `  ${shortSha(sha)} ${subject}`),
    `branch=${branch}`,
    "Next:",
    `  git log --stat ${quote(`${base.slice(0, 12)}..${branch}`)}`,
    `  git push -u origin ${quote(branch)}`,
    ...(made.hasReport ? [`  hedera-harness report ${quote(runBranch)} --markdown`] : []),
  ];
  print(lines.map((text) => ({ text })));
  return 0;
}
