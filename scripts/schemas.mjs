// Writes schemas/ from the loader's own zod schemas. A test fails when the two differ.
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = new URL("..", import.meta.url);
const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL("src/recipe/json-schemas.ts", root))],
  bundle: true,
  format: "esm",
  platform: "node",
  write: false,
});
const { jsonSchemas } = await import(
  `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`
);

mkdirSync(new URL("schemas", root), { recursive: true });
for (const [name, text] of Object.entries(jsonSchemas())) writeFileSync(new URL(`schemas/${name}`, root), text);
