import { constants } from "node:fs";
import { delimiter, resolve } from "node:path";
import { isAccessibleFile } from "../core/files.ts";
import { WINDOWS } from "./table.ts";

/** The file that a command's name stands for, found as a shell would find it, `.cmd` shims included. */
export function findProgram(
  name: string,
  cwd: string,
  env: Readonly<Record<string, string | undefined>>,
): string | undefined {
  const variable = (wanted: string): string | undefined =>
    WINDOWS ? Object.entries(env).findLast(([key]) => key.toUpperCase() === wanted)?.[1] : env[wanted];
  const isPath = name.includes("/") || (WINDOWS && name.includes("\\"));
  const folders = isPath ? [""] : (variable("PATH") ?? "/usr/bin:/bin").split(delimiter);
  const extensions = WINDOWS ? [...(variable("PATHEXT") ?? ".COM;.EXE;.BAT;.CMD").split(";"), ""] : [""];
  return folders
    .flatMap((folder) => extensions.map((extension) => resolve(cwd, folder.replaceAll('"', ""), name + extension)))
    .find((path) => isAccessibleFile(path, constants.X_OK));
}
