import { readFile } from "node:fs/promises";
import { packageFile } from "../core/package-root.ts";

export type Preset = "content" | "code" | "analysis" | "deployment";

const read = (name: string): Promise<string> => readFile(packageFile("skeletons/presets", name), "utf8");

export async function isStarterPlan(file: string): Promise<boolean> {
  const [plan, starter] = await Promise.all([readFile(file, "utf8"), read("PLAN.md")]);
  return plan.replace(/\s/g, "") === starter.replace(/\s/g, "");
}

/** A governance file and a plan to start from, by project-relative path. */
export async function presetFiles(kind: Preset): Promise<Record<string, string>> {
  return {
    [`.claude/harness/${kind}.yaml`]: await read(`${kind}.yaml`),
    [`.planning/${kind}/PLAN.md`]: await read("PLAN.md"),
  };
}
