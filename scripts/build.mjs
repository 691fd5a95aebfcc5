import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const manifest = JSON.parse(readFileSync(`${root}package.json`, "utf8"));
// zod is a dependency for its types; bundling it saves a hundred file reads at start-up.
const external = Object.keys(manifest.dependencies).filter((name) => name !== "zod");

/** Keeps code that nothing uses from being loaded at each start. */
const lighterImports = {
  name: "lighter-imports",
  setup(bundler) {
    // `z.locales` would bring in every language, which is half of zod.
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
    // An `import` reads every export of a built-in module, and reading `http.WebSocket` loads all of undici.
    bundler.onResolve({ filter: /^node:http$/ }, ({ path }) => ({ path, namespace: "built-in" }));
    bundler.onLoad({ filter: /^/, namespace: "built-in" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}");`,
    }));
  },
};

rmSync(`${root}dist`, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node26",
  external,
  plugins: [lighterImports],
  minifySyntax: true,
  minifyWhitespace: true,
  banner: {
    js: 'import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);',
  },
  logLevel: "warning",
});
// Node's --require takes CommonJS.
await build({
  absWorkingDir: root,
  entryPoints: ["src/chain/local-evm/redirect.ts"],
  outfile: "dist/redirect.cjs",
  bundle: true,
  platform: "node",
  target: "node18",
  logLevel: "warning",
});
chmodSync(`${root}dist/cli.js`, 0o755);

if (process.argv.includes("--types")) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { cwd: root, stdio: "inherit" });
}
