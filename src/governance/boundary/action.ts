/** One thing that an agent does. Patterns such as `file:delete` or `shell:npm test` are matched against its words. */
export interface Action {
  kind: "file" | "git" | "shell" | "tool";
  /** `file`: the verb and a workspace-relative path. `git`: from the subcommand on. `shell`: the command. */
  words: string[];
  /** Other actions whose being allowed is enough for this one, as `file:read` is for `ls`. */
  coveredBy?: string[];
}

export type FileVerb = "read" | "create" | "modify" | "delete";

export const fileAction = (verb: FileVerb, path: string): Action => ({ kind: "file", words: [verb, path] });

/** `git:push`, `shell:curl`. */
export const actionName = ({ kind, words }: Action): string => `${kind}:${words[0]}`;

/** `git:push origin main`, `file:delete notes.md`. */
export function describeAction({ kind, words }: Action): string {
  return `${kind}:${words.map((word) => (/^[^\s"]+$/.test(word) ? word : JSON.stringify(word))).join(" ")}`;
}

/** The path that an action changes. */
export function changedPath({ kind, words: [verb, path] }: Action): string | undefined {
  return kind === "file" && verb !== "read" ? path : undefined;
}
