import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { networkOf } from "../../src/chain/network.ts";
import sweep from "../../src/cli/commands/sweep.ts";
import { findRepo } from "../../src/git/repo.ts";
import { stateDirIn } from "../../src/state/paths.ts";
import { signerFiles, startHedera } from "../rig/hedera.ts";
import { createProject, writeFiles } from "../rig/project.ts";

// No setting moves testnet, so the command runs in this process with the loopback network under that name.
vi.mock("../../src/chain/network.ts", async (original) => ({ ...(await original()), networkOf: vi.fn() }));

test("testnet's signers are swept though the recipe says evm, whether or not their files name an actor", async () => {
  const hedera = await startHedera();
  const actual = await vi.importActual("../../src/chain/network.ts");
  const loopback = { network: "local", local: { nodeAccountId: "0.0.3", ...hedera.chainValidation().local } };
  networkOf.mockImplementation(({ network }, env) => ({ ...actual.networkOf(loopback, env), name: network }));

  const project = createProject({ recipe: { chainValidation: { network: "evm" } } });
  const folder = join(stateDirIn(project.dir, await findRepo(project.dir, project.env)), "chain-signers");
  const [signer, alice] = [hedera.addAccount(), hedera.addAccount()];
  const fileOf = ({ id, secret }) => ({ version: 1, network: "testnet", accountId: id, privateKeyHex: `0x${secret}` });
  writeFiles(folder, { "a.json": fileOf(signer), "b.json": { ...fileOf(alice), actor: "alice" } });

  for (const [name, value] of Object.entries(hedera.env)) vi.stubEnv(name, value);
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  onTestFinished(() => {
    write.mockRestore();
    vi.unstubAllEnvs();
  });
  expect(await sweep(undefined, { workspace: project.dir })).toBe(0);
  expect(write.mock.calls.join("")).toMatch(/Swept the signer .*hashscan.io\/testnet.*\nSwept alice/);
  expect([hedera.stranded(), signerFiles(project.dir)]).toEqual([-20, []]);
});
