import { readFile, realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { z } from "zod";
import { toolboxOf } from "../../browser/mcp-host.ts";
import { ifMissing, relativePath } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { oneLine } from "../../core/text.ts";
import type { Tools } from "../../core/tool.ts";
import { tryGit } from "../../process/git.ts";
import type { Witness } from "./types.ts";

const PAGE_LENGTH = 40_000;
const MOST_FILE_BYTES = 20_000_000;
const MOST_LINES = 300;
const OFF_LIMITS = /(^|\/)(\.\.|\.git|\.env(\.(?!example$)[^/]*)?)(\/|$)|^\.harness\/runs\/|^[a-z]:/i;

const folder = z.string().default(".").describe("A folder of the project. The default is all of it");
const listInput = z.object({ folder });
const searchInput = z.object({ text: z.string().min(1).describe("Plain text, in any case"), folder });
const readInput = z.object({
  path: z.string().describe("Relative to the project's folder"),
  offset: z.number().int().min(0).default(0).describe("The character to start from"),
});

function firstLines(lines: readonly string[], ifNone: string): string {
  const rest = lines.length - MOST_LINES;
  return (
    [...lines.slice(0, MOST_LINES), ...(rest > 0 ? [`… and ${rest} more. Narrow it down.`] : [])].join("\n") || ifNone
  );
}

/** Read-only tools on the project's files, for work that is not a web app. What was read is the evidence. */
export function openFileWitness({ workspace, supervisor }: Session): Witness {
  const observed = new Set<string>();
  let looked = false;

  async function inside(path: string): Promise<string> {
    looked = true;
    const absolute = resolve(workspace, path);
    const real = await realpath(absolute).catch(ifMissing);
    const name = real ? relativePath(await realpath(workspace), real) : relativePath(workspace, absolute);
    if (OFF_LIMITS.test(name)) throw new Error(`${path} is outside the work that you are to judge.`);
    return name || ".";
  }

  /** `git grep` leaves out what git ignores, and works outside a repository too. */
  async function grep(within: string, args: string[]): Promise<string[][]> {
    const search = [
      "grep",
      "--no-index",
      "--exclude-standard",
      "--no-color",
      "-z",
      ...args,
      "--",
      await inside(within),
    ];
    const { stdout } = await tryGit(search, { cwd: workspace });
    const rows = stdout.toString().split(args.includes("-n") ? "\n" : "\0");
    return rows.map((row) => row.split("\0")).filter(([path]) => path && !OFF_LIMITS.test(path));
  }

  const tools: Tools = {
    list_files: {
      description: "List the project's files, without those that git ignores.",
      inputSchema: listInput,
      // Every file lacks a line that no line can match.
      execute: async (input: z.output<typeof listInput>) =>
        firstLines((await grep(input.folder, ["-L", "-E", "-e", ".^"])).flat(), "There are no files there."),
    },
    search_files: {
      description: "Find the lines that contain some text.",
      inputSchema: searchInput,
      async execute({ text, folder }: z.output<typeof searchInput>) {
        const hits = await grep(folder, ["-n", "-I", "-i", "-F", "-e", text]);
        observed.add(`searched ${folder} for ${JSON.stringify(oneLine(text, 80))}: ${hits.length} found`);
        const lines = hits.map(
          ([path, line, content = ""]) => `${path}:${line}: ${oneLine(supervisor.redact(content))}`,
        );
        return firstLines(lines, "No line contains it.");
      },
    },
    read_file: {
      description: `Read a text file of the project, ${PAGE_LENGTH} characters at a time.`,
      inputSchema: readInput,
      async execute({ path, offset }: z.output<typeof readInput>) {
        const name = await inside(path);
        const file = resolve(workspace, name);
        const status = await stat(file).catch(ifMissing);
        if (!status?.isFile()) throw new Error(`There is no file ${name}. Use list_files to see what there is.`);
        if (status.size > MOST_FILE_BYTES) throw new Error(`${name} is too large to read. Use search_files on it.`);
        const bytes = await readFile(file);
        observed.add(`read ${name}`);
        const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
        if (!encoding && bytes.includes(0)) return `${name} is a binary file of ${status.size} bytes.`;
        const text = supervisor.redact(new TextDecoder(encoding).decode(bytes));
        const end = offset + PAGE_LENGTH;
        return text.slice(offset, end) + (end < text.length ? `\n[It goes on: read again with offset ${end}.]` : "");
      },
    },
  };

  return {
    toolbox: toolboxOf(tools),
    trail: [],
    hasLooked: () => looked,
    standing: () =>
      observed.size > 0
        ? { allowsPass: true, evidence: [...observed] }
        : {
            allowsPass: false,
            evidence: [],
            objection: "no file was read",
            advice: "Use read_file, then report again.",
          },
    noteReport: async () => undefined,
    close: async () => {},
  };
}
