import { lstatSync, readlinkSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { relativePath } from "../../core/files.ts";
import { type Action, fileAction } from "./action.ts";

function statOf(path: string, stat = statSync): Stats | undefined {
  try {
    return stat(path);
  } catch {
    return undefined;
  }
}

/** Where a write really lands, for a file that need not exist yet. */
function realPath(path: string, hops = 0): string {
  if (statOf(path) || dirname(path) === path) return realpathSync.native(path);
  const dangles = hops < 40 && statOf(path, lstatSync)?.isSymbolicLink();
  if (dangles) return realPath(resolve(dirname(path), readlinkSync(path)), hops + 1);
  return join(realPath(dirname(path), hops), basename(path));
}

/** Turns the paths of one tool call into file actions. */
export class Place {
  constructor(
    private readonly workspace: string,
    private readonly cwd: string,
  ) {}

  in(folder: string): Place {
    return new Place(this.workspace, resolve(this.cwd, folder));
  }

  isFolder(path: string): boolean {
    return statOf(resolve(this.cwd, path))?.isDirectory() ?? false;
  }

  read(path: string): Action {
    return fileAction("read", relativePath(this.workspace, resolve(this.cwd, path)));
  }

  write(path: string): Action {
    const target = realPath(resolve(this.cwd, path));
    return fileAction(statOf(target) ? "modify" : "create", relativePath(this.workspace, target));
  }

  /** Removing a link leaves its target alone. */
  delete(path: string): Action {
    const file = resolve(this.cwd, path);
    return fileAction("delete", relativePath(this.workspace, join(realPath(dirname(file)), basename(file))));
  }
}
