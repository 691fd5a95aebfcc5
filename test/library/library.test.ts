import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { featureProject, GOOD } from "../rig/feature.ts";
import { ROOT, tempDir, writeFiles } from "../rig/project.ts";
import { REAL_AGENTS, realAgent } from "../rig/real-agents.ts";

const url = (path) => JSON.stringify(pathToFileURL(join(ROOT, path)));

/** Runs a program that uses the built library, and gives the one line of JSON that it may print. */
async function program(project, body) {
  const source = `import { createHarness, localHost, Refusal } from ${url("dist/index.js")};
    import { z } from ${url("node_modules/zod/index.js")};
    const host = localHost({ workspace: "project" });
    console.log(JSON.stringify(await (async () => { ${body} })()));`;
  const options = { cwd: project.outside, env: project.env };
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ["--input-type=module", "-e", source],
    options,
  );
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("a run can be aborted and continued, and prints nothing and handles no signal", async () => {
  const project = featureProject({ turns: [GOOD] });
  const seen = await program(
    project,
    `const harness = createHarness({ host });
     const stop = new AbortController();
     let handlers = 0;
     process.on("newListener", (name) => name.startsWith("SIG") && handlers++);
     const first = await harness.run({ signal: stop.signal, onEvent: ({ type }) => type === "check.started" && stop.abort() });
     const second = await harness.run();
     const refusal = await createHarness({ host, recipe: "none.yaml" }).validate().catch((error) => error instanceof Refusal);
     return { first, second, validated: (await harness.validate()).passed, refusal, handlers };`,
  );
  expect(seen).toMatchObject({
    first: { result: "interrupted", exitCode: 130 },
    second: { passed: true, commit: project.git("rev-parse", "HEAD"), branch: project.git("branch", "--show-current") },
    validated: true,
    refusal: true,
    handlers: 0,
  });
  expect(project.calls()).toHaveLength(1);
});

test.each(REAL_AGENTS)("the real %s CLI gets the caller's instructions and calls the caller's tool", async (name) => {
  const generator = [
    { mcp: "harness", tool: "highWater", input: { port: "Brest" } },
    { write: "src/tide.js", content: "// high\n" },
  ];
  const agent = await realAgent(name, { generator });
  const project = featureProject({ env: agent.env });
  const result = await program(
    project,
    `const highWater = { description: "High water", inputSchema: z.object({ port: z.string() }), execute: ({ port }) => ({ [port]: "06:42" }) };
     return createHarness({ host, agent: "${name}", system: "Write dates in ISO form.", tools: { highWater } }).run();`,
  );
  expect(result).toMatchObject({ passed: true });
  const [first, second] = agent.requests("generator");
  expect(JSON.stringify(first.body)).toContain("Write dates in ISO form.");
  expect(second.text).toMatch(/Brest.{0,12}06:42/);
});

test("the examples in the docs compile against the packed package", () => {
  const dir = tempDir();
  const run = (file, args, cwd) => execFileSync(file, args, { cwd, encoding: "utf8" });
  const tsc = (args, cwd) => run(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc"), ...args], cwd);
  tsc([], ROOT);
  // Packed from a copy, since packing runs the build, which other tests are using.
  const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  writeFiles(dir, { "source/package.json": { ...manifest, scripts: {} } });
  run("cp", ["-R", join(ROOT, "dist"), "source"], dir);
  const tarball = run("npm", ["pack", "--silent", "./source"], dir).trim();
  mkdirSync(join(dir, "node_modules/hedera-harness"), { recursive: true });
  run("tar", ["-xzf", tarball, "--strip-components=1", "-C", "node_modules/hedera-harness"], dir);
  for (const name of ["zod", "@types"]) symlinkSync(join(ROOT, "node_modules", name), join(dir, "node_modules", name));

  const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  const examples = pages
    .flatMap((name) => [...readFileSync(join(ROOT, "docs", name), "utf8").matchAll(/^```ts\n([\s\S]*?)^```/gm)])
    .map(([, source], index) => [`example-${index}.mts`, source]);
  expect(examples.length).toBeGreaterThan(1);
  const compilerOptions = { strict: true, noEmit: true, module: "NodeNext", target: "ES2022", types: ["node"] };
  writeFiles(dir, { ...Object.fromEntries(examples), "tsconfig.json": { compilerOptions, include: ["*.mts"] } });
  expect(tsc([], dir)).toBe("");
});
