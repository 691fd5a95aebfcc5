import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AbiCoder } from "ethers/abi";
import { type Fault, FaultError } from "../../core/errors.ts";
import { readText, writeArtifact } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { longZeroAddress } from "../evm.ts";
import type { Anvil } from "./anvil.ts";
import { allFrames, type CallFrame } from "./records.ts";

const EMULATOR = "@hashgraph/system-contracts-forking";
const TOKEN_SERVICE = longZeroAddress("359");
const SYSTEM_CONTRACTS = new Map([
  [TOKEN_SERVICE, "the token service (0x167)"],
  [longZeroAddress("360"), "the exchange rate contract (0x168)"],
  [longZeroAddress("361"), "the random number generator (0x169)"],
  [longZeroAddress("362"), "the account service (0x16a)"],
  [longZeroAddress("363"), "the schedule service (0x16b)"],
]);

/** The emulator numbers its tokens from 1032, and each address needs its code beforehand. */
const TOKENS = Array.from({ length: 64 }, (_, index) => longZeroAddress(`${1032 + index}`));
const GET_ACCOUNT_ID = "0xe0b490f7";
const READ_EMULATOR = `const { getHtsCode, getHIP719Code } = require(${JSON.stringify(EMULATOR)});
const [file, ...tokens] = process.argv.slice(1);
require("fs").writeFileSync(file, JSON.stringify([getHtsCode(), ...tokens.map((token) => getHIP719Code(token))]));`;

/** Hedera's contracts at fixed addresses: the token service where the project has its emulator, and none of the rest. */
export class SystemContracts {
  private constructor(
    private readonly anvil: Anvil,
    readonly hasTokenService: boolean,
    private readonly accountNumber: (address: string) => number,
  ) {}

  /** Call it after the project's install. */
  static async install(
    session: Session,
    anvil: Anvil,
    accountNumber: (address: string) => number,
  ): Promise<SystemContracts> {
    // A call to an address with no code would succeed.
    const code = new Map([...SYSTEM_CONTRACTS].map(([address, name]) => [address, revertingCode(name)]));
    const emulator = await readEmulator(session);
    for (const [index, bytecode] of emulator.entries()) code.set(TOKENS[index - 1] ?? TOKEN_SERVICE, bytecode);
    await Promise.all([...code].map(([address, bytecode]) => anvil.call("anvil_setCode", address, bytecode)));
    return new SystemContracts(anvil, emulator.length > 0, accountNumber);
  }

  /** If the call reached one that is not here. A contract can swallow the revert, so only the trace shows it. */
  missing(trace: CallFrame): Fault | undefined {
    const called = allFrames(trace).map(({ to }) => to ?? "");
    const address = called.find((to) => SYSTEM_CONTRACTS.has(to) && !(to === TOKEN_SERVICE && this.hasTokenService));
    if (!address) return undefined;
    const onTestnet = "check it on testnet with --network testnet";
    return {
      cause: `The app calls ${SYSTEM_CONTRACTS.get(address)}, which the local EVM does not have.`,
      remedy:
        address === TOKEN_SERVICE
          ? `Add Hedera's emulator, ${EMULATOR}, to the project's packages and run again, or ${onTestnet}.`
          : `Only Hedera has it, so ${onTestnet}.`,
    };
  }

  /**
   * Gives a number to each account that the emulator looked for and did not know, since all such accounts share one
   * token balance. Says whether there was any.
   */
  async registerAccounts(trace: CallFrame): Promise<boolean> {
    const unknown = allFrames(trace)
      .filter(({ to, input }) => to === TOKEN_SERVICE && input.startsWith(GET_ACCOUNT_ID))
      .filter(({ input, output }) => /^0x0+$/.test(output ?? "") && /[^0]/.test(input.slice(-40)))
      .map(({ input }) => input.slice(-40));
    for (const address of new Set(unknown)) {
      const slot = GET_ACCOUNT_ID + address.padStart(56, "0");
      const number = this.accountNumber(`0x${address}`).toString(16);
      await this.anvil.call("anvil_setStorageAt", TOKEN_SERVICE, slot, `0x01${number.padStart(62, "0")}`);
    }
    return unknown.length > 0;
  }
}

/** The service's code, then each token's. The package is the project's code, so it loads in a process of its own. */
async function readEmulator({ recipe, workspace, supervisor, signal }: Session): Promise<string[]> {
  const cwd = ["", ...recipe.project.workspaces]
    .map((folder) => join(workspace, folder))
    .find((folder) => existsSync(join(folder, "node_modules", EMULATOR)));
  if (!cwd) return [];
  // In the sandbox it cannot write among the harness's own files.
  const file = await writeArtifact(join(tmpdir(), `hedera-harness-emulator-${crypto.randomUUID()}.json`), "", 0o600);
  const command = { file: process.execPath, args: ["--eval", READ_EMULATOR, file, ...TOKENS] };
  const { ok, stderr } = await supervisor.start({ command, cwd, signal, timeoutMs: 60_000 }).result;
  const code = await readText(file).finally(() => rm(file, { force: true }));
  signal.throwIfAborted();
  if (ok && code) return JSON.parse(code);
  const remedy = `Install version 0.1.2 of ${EMULATOR}, then run again.`;
  throw new FaultError({ cause: `The project's ${EMULATOR} could not be loaded.`, remedy, details: stderr });
}

/** A contract that copies the `Error(string)` after its own twelve bytes to memory, and reverts with it. */
function revertingCode(name: string): string {
  const reason = AbiCoder.defaultAbiCoder().encode(["string"], [`The local EVM does not have ${name}`]);
  const error = `08c379a0${reason.slice(2)}`;
  return `0x61${(error.length / 2).toString(16).padStart(4, "0")}80600c6000396000fd${error}`;
}
