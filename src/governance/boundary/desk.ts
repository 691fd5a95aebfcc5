import { rm } from "node:fs/promises";
import { join } from "node:path";
import { readText, writeArtifact } from "../../core/files.ts";
import { sha256 } from "../../core/text.ts";
import { type Request, readLines } from "./requests.ts";

export interface Question {
  text: string;
  options: string[];
}

/** Where one step's agent leaves what it needs a person for. It outlives the process, and a new turn clears it. */
export class Desk {
  readonly policy: string;
  readonly requests: string;
  readonly questions: string;
  readonly gitTrace: string;
  readonly standIns: string;
  private readonly turnFile: string;
  private readonly folder: string;

  constructor(runStateDir: string, step: string) {
    this.folder = join(runStateDir, "governance", sha256(step).slice(0, 12));
    this.policy = join(this.folder, "policy.json");
    this.requests = join(this.folder, "requests.jsonl");
    this.questions = join(this.folder, "question.txt");
    this.gitTrace = join(this.folder, "git-trace.jsonl");
    this.standIns = join(this.folder, "bin");
    this.turnFile = join(this.folder, "turn");
  }

  async clear(): Promise<void> {
    await rm(this.folder, { recursive: true, force: true });
    await writeArtifact(this.turnFile, crypto.randomUUID().slice(0, 8));
  }

  /** Tells this turn's requests from the same ones in an earlier turn, which a person has already answered. */
  async turn(): Promise<string> {
    return (await readText(this.turnFile)) ?? "0";
  }

  readRequests(): Promise<Request[]> {
    return readLines<Request>(this.requests);
  }

  /** A line of `---` parts one question from the next, and lines that begin with `- ` are options. */
  async readQuestions(): Promise<Question[]> {
    const parts = ((await readText(this.questions)) ?? "").split(/^---\r?$/m).filter((part) => part.trim());
    return parts.map((part) => {
      const lines = part.trim().split(/\r?\n/);
      const isOption = (line: string, at: number): boolean => at > 0 && line.startsWith("- ");
      return {
        text: lines.filter((line, at) => !isOption(line, at)).join("\n"),
        options: lines.filter(isOption).map((line) => line.slice(2).trim()),
      };
    });
  }
}
