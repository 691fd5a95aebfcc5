import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const manifest = JSON.parse(readFileSync(`${root}package.json`, "utf8"));
// zod is a dependency for its types; bundling it saves a hundred file reads at start-up.
const external = Object.keys(manifest.dependencies).filter((name) => name !== "zod");

const REQUIRE = 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);';

/** Bundles `contents` in place of the file whose path matches. */
const replacing = (filter, contents) => ({
  name: "replace",
  setup: (bundler) => bundler.onLoad({ filter }, () => ({ contents })),
});

function bundle(outfile, options) {
  return build({
    absWorkingDir: root,
    outfile: `dist/${outfile}`,
    bundle: true,
    platform: "node",
    target: "node26",
    minifySyntax: true,
    minifyWhitespace: true,
    logLevel: "warning",
    ...options,
  });
}

rmSync(`${root}dist`, { recursive: true, force: true });
await Promise.all([
  // One CommonJS file loads much faster than a hundred ES chunks, and each module in it runs only when it is first needed.
  bundle("harness.cjs", {
    stdin: {
      contents: `exports.cli = () => require("./src/cli/dispatch.ts");
        exports.library = () => require("./src/index.ts");`,
      resolveDir: root,
    },
    banner: { js: '"use strict";' },
    define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
    logOverride: { "empty-import-meta": "error" },
    external: [...external, "./hedera-sdk.cjs"],
    alias: { "@hiero-ledger/sdk": "./hedera-sdk.cjs" },
    plugins: [
      // `z.locales` would bring in every language, which is half of zod.
      replacing(/zod[\\/]v4[\\/]locales[\\/]index\.js$/, 'export { default as en } from "./en.js";'),
      // It goes with the SDK, so that there is one `Long` class.
      replacing(/protobuf-long\.ts$/, ""),
    ],
  }),
  // It is as large as all the rest, and only chain validation loads it.
  bundle("hedera-sdk.cjs", {
    stdin: { contents: 'import "./src/chain/protobuf-long.ts"; export * from "@hiero-ledger/sdk";', resolveDir: root },
  }),
  // Apart from the commands, so that --help does not load them.
  bundle("cli.js", {
    entryPoints: ["src/cli/main.ts"],
    format: "esm",
    banner: { js: REQUIRE },
    external: ["./harness.cjs"],
    plugins: [replacing(/cli[\\/]dispatch\.ts$/, 'export const { dispatch } = require("./harness.cjs").cli();')],
  }),
  // Node's --require takes CommonJS.
  bundle("redirect.cjs", { entryPoints: ["src/chain/local-evm/redirect.ts"], target: "node18" }),
]);
chmodSync(`${root}dist/cli.js`, 0o755);

const exported = Object.keys(createRequire(import.meta.url)("../dist/harness.cjs").library());
writeFileSync(
  `${root}dist/index.js`,
  `import harness from "./harness.cjs";\nexport const { ${exported.join(", ")} } = harness.library();\n`,
);

if (process.argv.includes("--types")) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { cwd: root, stdio: "inherit" });
}
