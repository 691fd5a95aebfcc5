import { posix } from "node:path";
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
  const assertions = block.assertions.map((assertion, index) => {
    if (assertion.from === undefined || ids.length === 0 || document.broken.has("prd")) return assertion;
    const from = posix.normalize(assertion.from);
    if (!ids.includes(from)) {
      document.report(
        ["chainValidation", "assertions", index, "from"],
        `from: no brief has this path. Expected one of ${listSome(ids)}`,
      );
    }
    return { ...assertion, from };
  });
  return {
    secretNames,
    chain: { ...block, assertions, deploy: { commands: block.deploy.commands.map(createNamer()) } },
  };
}
