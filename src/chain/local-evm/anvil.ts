import { createRequire } from "node:module";
import { type Fault, FaultError, messageOf } from "../../core/errors.ts";
import { packageFile } from "../../core/package-root.ts";
import type { Environment, Session } from "../../core/session.ts";
import { findProgram } from "../../process/program.ts";

/** Hedera testnet's. */
export const CHAIN_ID = 296;
export const MOST_GAS = 15_000_000;
const START_LIMIT_MS = 30_000;
const LISTENING = "Listening on ";

export const NO_ANVIL: Fault = {
  cause: "The local EVM needs anvil, which was not installed with hedera-harness and is not on PATH.",
  remedy: "Install hedera-harness again with its optional dependencies, or install Foundry: https://getfoundry.sh",
};

/** An error that is an answer, such as a revert. It goes to the caller as it is. */
export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: unknown,
  ) {
    super(message);
  }
}

export interface Anvil {
  /** Throws an `RpcError` for the node's refusal, and a `FaultError` if the node is gone. */
  call<Result = unknown>(method: string, ...params: unknown[]): Promise<Result>;
  stop(): Promise<unknown>;
}

/** The build that came with the harness is the one that it was tested with, so it goes first. */
export function findAnvil(env: Environment): string | undefined {
  const platform = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
  const program = process.platform === "win32" ? "anvil.exe" : "anvil";
  try {
    const wrapper = createRequire(packageFile("package.json")).resolve("@foundry-rs/anvil/package.json");
    return createRequire(wrapper).resolve(`@foundry-rs/anvil-${platform}/bin/${program}`);
  } catch {
    return findProgram("anvil", ".", env);
  }
}

/** An empty chain with no funded account, which mines only when it is told to. Its unit is the tinybar. */
export async function startAnvil({ supervisor, workspace, env }: Session): Promise<Anvil> {
  const file = findAnvil(env);
  if (!file) throw new FaultError(NO_ANVIL);
  const args = [
    ...["--host", "127.0.0.1", "--port", "0", "--no-cors", "--color", "never", "--accounts", "0"],
    ...["--chain-id", `${CHAIN_ID}`, "--hardfork", "cancun", "--gas-limit", `${MOST_GAS}`],
    ...["--base-fee", "0", "--disable-min-priority-fee", "--no-mining", "--auto-impersonate"],
  ];
  const { promise: listening, resolve: onListening } = Promise.withResolvers<string>();
  const child = supervisor.start({
    command: { file, args },
    cwd: workspace,
    onLine: (line) => line.startsWith(LISTENING) && onListening(line.slice(LISTENING.length).trim()),
  });
  const timer = setTimeout(child.stop, START_LIMIT_MS);
  const address = await Promise.race([listening, child.result]).finally(() => clearTimeout(timer));
  if (typeof address !== "string") {
    const details = `${address.stderr}\n${address.stdout}`.trim().slice(0, 2000);
    throw new FaultError({ cause: `${file} did not start.`, remedy: NO_ANVIL.remedy, details });
  }
  return { call: (method, ...params) => call(`http://${address}`, method, params), stop: child.stop };
}

async function call<Result>(url: string, method: string, params: unknown[]): Promise<Result> {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const reply = (await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body })
    .then((response) => response.json())
    .catch((error: unknown) => {
      const remedy = "See that nothing stops anvil, then run again to continue.";
      throw new FaultError({ cause: "The local EVM stopped answering.", remedy, details: messageOf(error) });
    })) as { result: Result; error?: { code: number; message: string; data?: unknown } };
  if (reply.error) throw new RpcError(reply.error.code, reply.error.message, reply.error.data);
  return reply.result;
}
