import { join } from "node:path";
import { readText } from "../core/files.ts";

/** The version ranges that a folder's package.json asks for, by package. A missing or broken file has none. */
export async function dependenciesOf(folder: string): Promise<Record<string, string | undefined>> {
  try {
    const { dependencies, devDependencies } = JSON.parse((await readText(join(folder, "package.json"))) ?? "");
    return { ...dependencies, ...devDependencies };
  } catch {
    return {};
  }
}

/** 3 for `^3.0.1`. */
export const majorOf = (range: string | undefined): number => Number(/\d+/.exec(range ?? "")?.[0] ?? 0);

/** The wallet of scaffold-hbar and Scaffold-ETH, which signs with a key from localStorage. */
export const BURNER_WALLET = "burner-connector";
