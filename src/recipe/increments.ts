import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { relativePath } from "../core/files.ts";
import type { Step } from "../core/step.ts";
import { count, oneLine } from "../core/text.ts";
import { readContract } from "./contract.ts";
import { DEFAULTS } from "./defaults.ts";
import type { FileName, NamedFiles } from "./named-files.ts";
import { routeOf } from "./routes.ts";
import { commandsFile } from "./schema/commands.ts";
import { routesFile } from "./schema/smoke.ts";
import type { Spec } from "./schema/spec.ts";
import { staticFile } from "./schema/static.ts";
import type { SpecFile } from "./spec-file.ts";
import { staticChecksOf } from "./static-checks.ts";
import type { Contract } from "./types.ts";

interface Entry {
  brief: FileName;
  static?: FileName;
  commands?: FileName;
  routes?: FileName;
  contract?: FileName;
}

function entriesOf(prd: NonNullable<Spec["prd"]>): Entry[] {
  return prd.map((entry, index) => {
    if (typeof entry === "string") return { brief: { path: entry, key: ["prd", index] } };
    const named = (key: Exclude<keyof typeof entry, "path">): FileName | undefined =>
      entry[key] ? { path: entry[key], key: ["prd", index, key] } : undefined;
    return {
      brief: { path: entry.path, key: ["prd", index, "path"] },
      static: named("static"),
      commands: named("commands"),
      routes: named("routes"),
      contract: named("contract") ?? named("eval"),
    };
  });
}

/** The top-level `contract` or `eval`: one file for all increments, or one for each. */
function contractNames({ document }: SpecFile, spec: Spec, increments: number): FileName[] {
  if (spec.contract && spec.eval && !isDeepStrictEqual(spec.contract, spec.eval)) {
    document.report(["eval"], "contract and eval are two names for one setting. Keep one of them");
  }
  const key = spec.contract ? "contract" : "eval";
  const paths = spec[key] ?? [];
  const isList = Array.isArray((document.data as Record<string, unknown>)[key]);
  if (isList && paths.length > 0 && paths.length !== Math.max(increments, 1) && !document.broken.has("prd")) {
    const lengths = `${key} lists ${count(paths.length, "file")} for ${count(increments, "increment")}`;
    document.report([key], `${lengths}. List one for each prd entry, or give a single path for all`);
  }
  if (paths.length > 0 && !spec.validator && !document.broken.has("validator")) {
    document.report(
      [key],
      `no evaluator grades ${key}. Add validator: { enabled: true } to turn EVALUATE on.`,
      "warning",
    );
  }
  return paths.map((path, index) => ({ path, key: [key, index] }));
}

function titleOf(brief: string, path: string): string {
  const heading = /^#{1,2}[ \t]+(\S.*)$/m.exec(brief.slice(0, 2000))?.[1];
  return oneLine(heading ?? basename(path).replace(/\.\w+$/, ""), 80);
}

/** The recipe's briefs as steps, and the contract that all work shares. */
export async function readIncrements(
  file: SpecFile,
  spec: Spec,
  files: NamedFiles,
): Promise<{ increments: Step[]; contract?: Contract }> {
  const { planned } = file;
  const { report, broken } = file.document;
  const entries = spec.prd ? entriesOf(spec.prd) : planned ? [] : [{ brief: { path: DEFAULTS.prd } }];
  const graded = spec.validator?.enabled === true;
  const names = contractNames(file, spec, entries.length);
  const anyContract = names.length > 0 || entries.some((entry) => entry.contract);
  if (
    graded &&
    !planned &&
    !file.hasFeatures &&
    !files.isDrafting &&
    !anyContract &&
    !["contract", "eval", "prd"].some((key) => broken.has(key))
  ) {
    report(
      ["validator"],
      "the evaluator has nothing to grade. Have `hedera-harness new` or `draft` write a contract, set contract to an assertions file, or set validator.enabled to false",
    );
  }
  const shared = names.length === 1 && names[0] ? await readContract(files, names[0], graded) : undefined;

  const increments: Step[] = [];
  const ids = new Set<string>();
  for (const [index, entry] of entries.entries()) {
    const id = relativePath(file.root, files.resolve(entry.brief));
    if (ids.has(id)) report(["prd", index], `prd lists ${id} twice`);
    ids.add(id);
    const brief = (await files.prose(entry.brief)) ?? "";
    const ownName = entry.contract ?? (names.length > 1 ? names[index] : undefined);
    const own = ownName && (await readContract(files, ownName, graded));
    const checks = entry.static && (await files.document(entry.static, staticFile))?.value;
    const commands = entry.commands && (await files.document(entry.commands, commandsFile))?.value?.commands;
    const routes = entry.routes && (await files.document(entry.routes, routesFile))?.value?.routes.map(routeOf);
    const particular = Boolean(checks || routes || commands?.length || (own && graded));
    increments.push({
      id,
      title: titleOf(brief, id),
      brief,
      contract: own ?? shared,
      static: checks && staticChecksOf(checks),
      commands,
      routes,
      mayChangeNothing: entries.length > 1 && particular,
    });
  }
  return { increments, contract: shared };
}
