// What tools leave in a project. Each list is of paths below a package's folder, unless it says otherwise.

import { pathMatcher } from "../core/globs.ts";

/** What an install makes, and that works as well in a copy of the project. */
export const PACKAGE_FILES = [
  ...["node_modules", ".yarn/cache", ".yarn/unplugged", ".yarn/install-state.gz"],
  ...[".pnp.cjs", ".pnp.js", ".pnp.loader.mjs", ".pnp.data.json"],
];

/** The same, and what is tied to the folder that it was installed in. */
export const INSTALLED_FILES = [...PACKAGE_FILES, ".pnpm-store", ".venv"];

/** Compilers' caches, which they check against the sources. Next.js's `fetch-cache` holds app data, and is not one. */
export const BUILD_CACHES = [
  ...["webpack", "swc", "turbopack", "eslint", "*.tsbuildinfo"].map((name) => `.next/cache/${name}`),
  ".next/dev/cache/turbopack",
  ".next/dev/cache/webpack",
];

/** Ignore patterns for what is never committed unless the user tracks it. */
export const NEVER_SOURCE = ["node_modules", ".next", ".venv", "__pycache__", ".playwright-mcp"];

/** Ignore patterns for what tools keep for themselves, and no app depends on. */
export const TOOL_STATE = [
  ...[".yarn", ".pnp.*", ".pnpm-store", ".turbo", ".cache", ".vercel", ".eslintcache", "*.tsbuildinfo", "*.log"],
  ...["next-env.d.ts", "**/.husky/_", ".DS_Store", ".idea", ".vscode", ".claude"],
];

export const isToolFile = pathMatcher([...NEVER_SOURCE, ...TOOL_STATE].map((pattern) => `**/${pattern}`));

/** Where builds and test runners leave their results. */
export const OUTPUT_FOLDER =
  /(?:^|\/)(?:dist|build|out|target|coverage|test-results|playwright-report|artifacts|cache|typechain[\w-]*|deployments|broadcast)\//;
