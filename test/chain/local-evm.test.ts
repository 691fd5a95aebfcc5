import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dApp, TESTNET_ADDRESSES, tipFeature } from "../rig/evm.ts";
import { notices, ofType } from "../rig/feature.ts";

const TIP = [
  { click: "Tip" },
  {
    mirror: {
      contractCall: {
        function: "tip()",
        event: "Tipped(address indexed from, uint256 tinybars)",
        eventArgs: { from: "signer", tinybars: 100_000_000 },
      },
    },
  },
  { see: "Total: 1.0 HBAR" },
];

test("a contract that counts in weibars fails, its repair passes, and no local address is committed", async () => {
  const project = await dApp({
    steps: TIP,
    chain: { assertions: [{ name: "paid", balanceChange: { by: -1 } }] },
    turns: [{ write: tipFeature({ least: "1 ether" }) }, { write: tipFeature() }],
  });
  const run = await project.cli(["run", "--json", "--junit", join(project.outside, "junit.xml")]);
  expect(run.code, JSON.stringify(run.open)).toBe(0);
  const [first, second] = ofType(run, "attempt.finished");
  expect(first.open).toMatchObject([
    { details: expect.stringMatching(/with 1 HBAR \(msg.value is 100000000, in tinybars\).*Tip at least 1 HBAR/) },
  ]);
  expect(second).toMatchObject({ passed: true, attempt: 2 });
  expect(project.calls()[0].prompt).toContain("a contract sees it as 10^8");

  expect(project.git("log", "--format=%s", "--", "deployed.json")).toBe("Start");
  expect(project.read("deployed.json")).toBe(TESTNET_ADDRESSES);
  expect(
    notices(run, "review")
      .map(({ message }) => message)
      .join(),
  ).toContain("rewrote deployed.json for the local EVM");
  expect(project.git("log", "-1", "--format=%B")).toContain("Harness-Network: evm");
  expect(ofType(run, "run.finished")[0].next).toContain("hedera-harness run --network testnet");
  const reports = [
    readFileSync(join(project.outside, "junit.xml"), "utf8"),
    readFileSync(join(project.runDir(), "reports/report.html"), "utf8"),
    (await project.cli(["report", "--markdown"])).stdout,
    (await project.cli(["status"])).stdout,
  ];
  for (const report of reports) expect(report).toContain("on a local EVM, not Hedera");

  const validated = await project.cli(["validate"]);
  expect(validated.output).toContain("Validation PASSED on a local EVM, not Hedera");
  expect(project.git("status", "--porcelain")).toBe("");
});
