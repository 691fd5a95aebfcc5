import type { Step } from "../core/step.ts";
import { listSome } from "../core/text.ts";
import type { Spec } from "./schema/spec.ts";
import type { SpecFile } from "./spec-file.ts";
import type { Recipe } from "./types.ts";
import { createNamer } from "./unique-names.ts";

export function chainOf({ document }: SpecFile, spec: Spec, increments: Step[]): Pick<Recipe, "chain" | "secretNames"> {
  const block = spec.chainValidation;
  const keyVariable = block?.operator?.privateKeyEnv;
  const secretNames = keyVariable ? [keyVariable] : [];
  if (!block || !("network" in block)) return { secretNames };

  const ids = increments.map(({ id }) => id);
  const checkable = ids.length > 0 && !document.broken.has("prd");
  for (const [index, { from }] of block.assertions.entries()) {
    if (!checkable || from === undefined || ids.includes(from)) continue;
    const key = ["chainValidation", "assertions", index, "from"];
    document.report(key, `from: no brief has this path. Expected one of ${listSome(ids)}`);
  }
  return {
    secretNames,
    chain: { ...block, deploy: { ...block.deploy, commands: block.deploy.commands.map(createNamer()) } },
  };
}
