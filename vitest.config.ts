import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["test/rig/build.ts"],
    // Most tests wait on child processes, so the limits are for hangs, not for speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 3,
    maxConcurrency: 2,
  },
});
