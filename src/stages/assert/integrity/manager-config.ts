import { posix } from "node:path";
import { parseConfig } from "./packages.ts";
import type { CheckEdit, Work } from "./review.ts";

/** Settings that decide what a script's name runs, in lower case and without dashes. */
const DECISIVE =
  /^(scriptshell|yarnpath|ignorescripts|enableprepostscripts|ifpresent|workspaces?|nodeoptions|plugins)$/;
const LOADS_CODE = /(^|[\s"'])(-r|--require|--import|--(experimental-)?loader|--test-)/;
const MANAGER_CODE = /(^|\/)\.yarn\/(releases|plugins)\//;

/** Package manager settings with which every script can be made to succeed without running. */
export function managerConfigEdits({ changes, before, after }: Work): CheckEdit[] {
  return changes.flatMap(({ path, status }) => {
    const edit = (name: string, id: string): CheckEdit => ({
      id: `script-config:${id}`,
      file: path,
      what: `${name} was changed`,
      allowKey: "scriptChanges",
      allowValue: path,
      affects: [],
      weakens: "it decides how the checks' scripts run",
    });
    if (MANAGER_CODE.test(path)) return status === "modified" ? [edit(path, path)] : [];
    if (!/^(\.npmrc|\.yarnrc|\.yarnrc\.yml|pnpm-workspace\.yaml)$/.test(posix.basename(path))) return [];
    const was = new Map(settingsOf(path, before(path)));
    return settingsOf(path, after(path))
      .filter(([key, value]) => was.get(key) !== value && neuters(key.toLowerCase().replaceAll("-", ""), value))
      .map(([key]) => edit(`"${key}" in ${path}`, `${path}:${key}`));
  });
}

function neuters(key: string, value: string): boolean {
  if (key === "nodeoptions") return LOADS_CODE.test(value);
  if (key === "scriptshell") return !/^"?(\/usr)?(\/bin\/)?(ba|z)?sh"?$/.test(value);
  return DECISIVE.test(key) && value !== (key === "enableprepostscripts" ? "true" : "false");
}

function settingsOf(path: string, text = ""): [string, string][] {
  if (/\.ya?ml$/.test(path)) {
    return Object.entries(parseConfig(text) ?? {}).map(([key, value]) => [key, JSON.stringify(value)]);
  }
  return text.split("\n").flatMap((line) => {
    const [, key, value = ""] = /^["']?([\w-]+)["']?[\s=]*(.*)/.exec(line.trim()) ?? [];
    return key ? [[key, value]] : [];
  });
}
