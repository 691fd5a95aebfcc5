import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** One of these that starts last runs on alone while the other cores idle. */
const SLOWEST = [
  "workspace/fresh-clone",
  "chain/actors",
  "run/early-checks",
  "chain/local-evm",
  "agents/custom",
  "setup/demo",
  "proofs/record",
  "proofs/increments",
  "workspace/users-checkout",
  "run/users-tests",
  "run/validate-base",
  "governance/requests",
  "run/blame",
  "run/branches",
  "state/release-1",
];

/** Vitest goes by earlier timings, and in a fresh clone it has none. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const slowest = SLOWEST.flatMap((name) => files.filter(({ moduleId }) => moduleId.endsWith(`/${name}.test.ts`)));
    return [...new Set([...slowest, ...(await super.sort(files))])];
  }
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["test/rig/build.ts"],
    sequence: { sequencer: SlowestFirst },
    // Most tests wait on child processes, so the limits are for hangs, not for speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 4,
    maxConcurrency: 2,
  },
});
