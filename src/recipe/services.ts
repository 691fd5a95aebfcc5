import { listSome } from "../core/text.ts";
import type { Spec } from "./schema/spec.ts";
import type { SpecFile } from "./spec-file.ts";
import type { Recipe } from "./types.ts";

/** A service's address in a variable or a command. The dot keeps it apart from the shell's own variables. */
export const SERVICE_FIELD = /\$\{([A-Za-z][\w-]*)\.(\w+)\}/g;

export function servicesOf({ document }: SpecFile, { env, services }: Spec): Pick<Recipe, "env" | "services"> {
  const names = services.map(({ name }) => name);
  const checkFields = (key: (string | number)[], value: string): void => {
    for (const [written, name = "", field] of document.broken.has("services") ? [] : value.matchAll(SERVICE_FIELD)) {
      if (!names.includes(name))
        document.report(key, `${written} names no service. The recipe has ${listSome(names) || "none"}`);
      else if (field !== "url" && field !== "port") document.report(key, `${written}: a service has a url and a port`);
    }
  };
  for (const [name, value] of Object.entries(env)) {
    checkFields(["env", name], value);
    if (name === "PORT") document.report(["env", name], "PORT is set for each server by the harness. Remove it");
  }
  for (const [at, { name, command }] of services.entries()) {
    checkFields(["services", at, "command"], command);
    if (names.indexOf(name) < at) document.report(["services", at, "name"], `two services are named ${name}`);
  }
  return { env, services };
}
