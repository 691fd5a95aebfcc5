import { messageOf } from "../../core/errors.ts";
import type { Health } from "../../core/health.ts";
import type { Environment } from "../../core/session.ts";
import type { ChainConfig } from "../../recipe/schema/chain.ts";
import { checkSignatures } from "../assertions/abi.ts";
import { findAnvil, NO_ANVIL } from "./anvil.ts";

export function localEvmHealth({ assertions }: ChainConfig, env: Environment): Health {
  if (!findAnvil(env)) return { id: "chain", status: "fail", message: NO_ANVIL.cause, fix: NO_ANVIL.remedy };
  try {
    checkSignatures(assertions);
    return { id: "chain", status: "ok", message: "Contracts are checked on a local EVM, which needs no account" };
  } catch (error) {
    return { id: "chain", status: "fail", message: messageOf(error) };
  }
}
