import { isBlock } from "./document.ts";
import type { FileName, NamedFiles } from "./named-files.ts";
import { contractFile } from "./schema/contract.ts";
import type { Assertion, Contract } from "./types.ts";
import { nearest } from "./unknown-keys.ts";

/** Contracts were free-form text for a model, so the claim goes by several names. */
const STATEMENT_KEYS = ["statement", "claim", "assertion", "description", "text", "title", "howToVerify"];
export const ASSERTION_FLAGS = ["walletRequired", "executableWithTestSigner"];

/** `graded`: an evaluator will use it, so an empty one would pass anything. */
export async function readContract(files: NamedFiles, name: FileName, graded: boolean): Promise<Contract | undefined> {
  const document = await files.document(name, contractFile);
  if (!document?.value || !isBlock(document.data)) return undefined;
  const { assertions: parsed, ...notes } = document.value;
  const written = [document.data.assertions].flat();
  if (graded && parsed.length === 0) document.report(["assertions"], "assertions: needs at least one assertion");

  const ids = new Set<string>();
  const assertions = parsed.map((entry, index): Assertion => {
    const report = (key: string, message: string): void => document.report(["assertions", index, key], message);
    const id = entry.id?.trim() ?? `C${index + 1}`;
    if (ids.has(id.toLowerCase())) report("id", `duplicate assertion id "${id}". Give each its own`);
    ids.add(id.toLowerCase());

    const claims = STATEMENT_KEYS.map((key) => entry[key]).filter((value) => typeof value === "string");
    const statement = claims.find((claim) => claim.trim()) ?? "";
    if (!statement) report("statement", `missing key "statement" under assertions[${index}]`);

    for (const key of Object.keys(entry).filter((key) => !ASSERTION_FLAGS.includes(key))) {
      const meant = nearest(key, ASSERTION_FLAGS);
      if (meant) report(key, `unknown key ${JSON.stringify(key)} under assertions[${index}]. Did you mean "${meant}"?`);
    }
    const { howToVerify, severity, route, journey, walletRequired, executableWithTestSigner } = entry;
    const source = written[index];
    const known = { howToVerify, severity, route, journey, walletRequired, executableWithTestSigner };
    return { id, statement, ...known, source: isBlock(source) ? source : { statement } };
  });
  return { path: files.resolve(name), assertions, notes };
}
