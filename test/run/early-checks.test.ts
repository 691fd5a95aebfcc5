import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort, page, webApp } from "../rig/app.ts";
import { go, gradedProject, gradesOf, report, see } from "../rig/evaluation.ts";
import { BAD, featureProject, GOOD, notices, ofType, openIds } from "../rig/feature.ts";
import { startHedera } from "../rig/hedera.ts";
import { createProject, isAlive, until, writeFiles } from "../rig/project.ts";
import { REAL_AGENTS, realAgent } from "../rig/real-agents.ts";

const outside = (project, name) => readFileSync(join(project.outside, name), "utf8");
const builds = (project) => outside(project, "builds").length;
const carriedOn = (result) => notices(result, "note").some(({ message }) => message.startsWith("The checks began"));
/** Saves what a command says, with its exit code. */
const saving = (name, command) => `${command} > "$OUTSIDE/${name}" || echo "exit $?" >> "$OUTSIDE/${name}"`;
const awaitFile = (name) => `until [ -s "$OUTSIDE/${name}" ]; do sleep 0.05; done`;
const QUICKLY = { env: { HARNESS_STILL_S: "0.2" } };

test("check tells the agent what fails, spends no attempt, and no check runs twice on one tree", async () => {
  const sh = [
    saving("first", "hedera-harness check"),
    "echo '// high' > src/tide.js",
    saving("second", "hedera-harness check"),
    // Neither a new time on a file nor an edit to the user's checks makes it another tree.
    "touch src/tide.js; echo more >> .harness/prd.md",
    saving("third", "hedera-harness check"),
  ].join("\n");
  const project = featureProject({ turns: [{ ...BAD, sh }] });
  const result = await project.cli(["run", "--json"]);

  expect(outside(project, "first")).toMatch(/^FAILED.*\n\n- \[commands\].*\n.*src\/tide.js:1\n(.*\n)*exit 1\n$/);
  expect(outside(project, "first")).not.toContain("/check/");
  expect([outside(project, "second"), outside(project, "third")]).toEqual(
    Array(2).fill(expect.stringMatching(/^PASSED/)),
  );
  expect([result.code, builds(project), carriedOn(result)]).toEqual([0, 2, true]);
  expect(ofType(result, "attempt.finished")).toHaveLength(1);
  // Only the checks of the judged tree are told, and after the turn.
  const told = result.events.flatMap(({ type, check, result }) =>
    type === "agent.finished" ? "agent" : type === "check.finished" && check === "command:build" ? result : [],
  );
  expect(told).toEqual(["agent", "pass"]);
  expect(project.calls()[0].prompt).toContain("hedera-harness check");
  expect((await project.cli(["check"])).output).toContain("use: hedera-harness validate");
});

test.each([
  ["its own file", "echo '// low' > src/tide.js"],
  ["the user's env file", 'echo TIDE=low > "$OUTSIDE/project/.env"'],
])("a pass does not outlive a change to %s", async (_what, change) => {
  const project = featureProject({
    files: {
      ".gitignore": ".env\n",
      ".harness/validators/yarn.json": {
        commands: [{ name: "build", command: "node build.cjs && ! grep -s low .env" }],
      },
    },
    turns: [{ ...GOOD, sh: `hedera-harness check; ${change}` }],
  });
  project.write({ ".env": "TIDE=high\n" });
  const result = await project.cli(["run", "--json", "--max-attempts", "1"]);
  expect([result.code === 0, carriedOn(result)]).toEqual([false, false]);
  expect(JSON.stringify(ofType(result, "check.finished"))).toContain("failed with exit code 1");
});

test("still files are checked at low priority, and the check is cancelled when they change", async () => {
  const build = `case $(cat src/tide.js) in
    *first*) echo $$ > "$OUTSIDE/first"; exec sleep 600 ;;
    *) nice >> "$OUTSIDE/second" ;;
  esac`;
  const sh = [
    awaitFile("first"),
    "echo '// second' > src/tide.js",
    'while kill -0 $(cat "$OUTSIDE/first") 2>/dev/null; do sleep 0.05; done',
    awaitFile("second"),
  ].join("\n");
  const project = featureProject({
    files: { ".harness/validators/yarn.json": { commands: [{ name: "build", command: `sleep 0.1; ${build}` }] } },
    turns: [{ write: { "src/tide.js": "// first\n" }, sh }],
  });
  const result = await project.cli(["run", "--json"], QUICKLY);
  expect([result.code, carriedOn(result), outside(project, "second")]).toEqual([0, true, "10\n"]);
  expect(project.git("show", "HEAD:src/tide.js")).toBe("// second");
});

test("a pass that a server of the agent's may have caused is not kept", async () => {
  const port = await freePort();
  const needsServer = `node -e 'fs.existsSync("src/tide.js") && fetch("http://127.0.0.1:${port}")'`;
  const sh = [
    `node -e 'http.createServer((_, reply) => reply.end()).listen(${port}, "127.0.0.1", () => console.log("up"))' > "$OUTSIDE/up" 2>&1 &`,
    awaitFile("up"),
    saving("said", "hedera-harness check"),
  ].join("\n");
  const project = featureProject({
    files: { ".harness/validators/yarn.json": { commands: [{ name: "test", command: needsServer }] } },
    turns: [{ ...GOOD, sh }],
  });
  const result = await project.cli(["run", "--json", "--max-attempts", "1"]);
  expect(outside(project, "said")).toMatch(/^PASSED.*will run again without it/);
  expect(openIds(result)).toEqual(["command:test"]);
});

test("look gives a page's text, its errors and a picture, and hides secrets", async () => {
  const secret = "tide-api-9f8e7d6c5b4a39281706";
  const call = JSON.stringify({
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "look", arguments: { path: "/" } },
  });
  const viaMcp = `fetch(process.env.HARNESS_MCP_URL, { method: "POST", body: \`${call}\`, headers: { "content-type": "application/json", accept: "application/json, text/event-stream" } }).then((reply) => reply.text()).then(console.log)`;
  const app = await webApp({
    files: { ".gitignore": ".env\npages/key.html\n" },
    recipe: {
      baseline: {
        commands: [
          { name: "install", command: "true" },
          {
            name: "build",
            command: `(echo '<script>console.error("No tides")</script><p>'; cat .env) > pages/key.html`,
          },
        ],
      },
    },
  });
  const sh = [saving("key", "hedera-harness look key"), saving("mcp", `node -e '${viaMcp}'`)].join("\n");
  const project = createProject({ ...app, turns: [{ write: { "pages/index.html": page("<p>High water</p>") }, sh }] });
  project.write({ ".env": `API_KEY=${secret}\n` });
  const result = await project.cli(["run", "--json"]);

  expect(outside(project, "key")).toMatch(
    /^OPENED \/key: status 200\nErrors:\n {4}No tides\nText:\n {4}API_KEY=.*\nScreenshot: .*\/agent\/.*\.png\n$/,
  );
  expect(outside(project, "key")).not.toContain(secret);
  expect(JSON.parse(outside(project, "mcp")).result.content).toMatchObject([
    { text: expect.stringContaining("    High water") },
    { type: "image", data: expect.stringMatching(/^iVBOR/) },
  ]);
  expect([result.code, carriedOn(result), ofType(result, "route.checked").length]).toEqual([0, true, 1]);
});

test("a failure that the agent leaves is the verdict, and a denied path is still found", async () => {
  const project = featureProject({
    recipe: { boundaries: { files: { denied: ["vendor/**"] } } },
    turns: [
      { ...BAD, sh: "hedera-harness check || true" },
      { write: { ...GOOD.write, "vendor/a.js": "" }, sh: "hedera-harness check" },
    ],
  });
  const result = await project.cli(["run", "--json", "--max-attempts", "2"]);
  const open = ofType(result, "attempt.finished").map((attempt) => attempt.open.map(({ id }) => id));
  expect(open).toEqual([["command:build"], ["boundary:vendor/a.js"]]);
});

test.each(REAL_AGENTS)("the real %s CLI mends what the check tool finds, within one attempt", async (name) => {
  const check = { mcp: "harness", tool: "check" };
  const generator = [
    { sh: "mkdir src; echo '// low' > src/tide.js" },
    check,
    { sh: "echo '// high' > src/tide.js" },
    check,
  ];
  const agent = await realAgent(name, { generator });
  const project = featureProject({ recipe: agent.recipe, env: agent.env });
  const result = await project.cli(["run", "--json", "--max-attempts", "1"]);
  expect(agent.requests("generator").at(-1).text).toMatch(/FAILED.*the tide is not high.*PASSED: every check/);
  expect([result.code, builds(project), carriedOn(result)]).toEqual([0, 2, true]);
});

test("check replays the proofs once and calls no evaluator", async () => {
  const home = (text) => ({ "pages/index.html": page(`<p>${text}</p>`) });
  const project = await gradedProject({
    assertions: { C1: "The tide is shown." },
    turns: [
      { write: home("High water") },
      {
        write: home("Nothing here"),
        sh: [
          saving("broken", "hedera-harness check"),
          "echo 'High water, and the moon as well' > pages/index.html",
          saving("mended", "hedera-harness check"),
          'cp "$OUTSIDE/evaluations.jsonl" "$OUTSIDE/evaluated"',
        ].join("\n"),
      },
    ],
    smoke: { defaults: { timeoutMs: 1000 } },
  });
  const shown = (text) => [go("/"), see(text), report()];
  project.evaluator({ C1: shown("High water"), revision: shown("the moon") });
  expect((await project.cli(["run"])).code).toBe(0);
  await project.cli(["revise", "Mention the moon"]);
  const result = await project.cli(["run", "--json"]);

  expect(outside(project, "broken")).toMatch(/^FAILED[\s\S]*no longer replays[\s\S]*The tide is shown/);
  expect(outside(project, "mended")).toMatch(/^PASSED.*A reviewer will judge/);
  expect(outside(project, "evaluated").trim().split("\n")).toHaveLength(1);
  expect(gradesOf(result)).toEqual([{ C1: "replayed pass", "revision-1": "judged pass" }]);
  expect(carriedOn(result)).toBe(true);
});

test("on Hedera check spends nothing, and still opens the pages", async () => {
  const hedera = await startHedera();
  const app = await webApp({
    smoke: { forbidden: { visibleText: ["Has a wallet", "Coming soon"] } },
    recipe: { chainValidation: hedera.chainValidation() },
  });
  const wallet = "<script>document.write(localStorage['burnerWallet.pk'] ? 'Has a wallet' : 'Coming soon')</script>";
  const turns = [{ write: { "pages/index.html": page(wallet) }, sh: saving("said", "hedera-harness check") }];
  const project = createProject({ ...app, env: hedera.env, turns });
  const result = await project.cli(["run", "--json", "--max-attempts", "1"]);
  expect(outside(project, "said")).toContain('forbidden text "Coming soon"');
  expect(openIds(result)).toEqual(["playwright:route:home:forbidden:has-a-wallet"]);
});

test.each([
  ["a file that a look left", 'fs.writeFileSync("app.db", "")', 'fs.existsSync("app.db")'],
  ["what a look left in the server's memory", "globalThis.isSeeded = true", "globalThis.isSeeded"],
])("the evaluator does not see %s", async (_what, seed, isSeeded) => {
  const server = `const fs = require("node:fs");
    require("node:http").createServer((request, response) => {
      if (request.url === "/seed") ${seed};
      response.writeHead(200, { "content-type": "text/html" }).end(${isSeeded} ? "High water" : "There are no tides to show yet");
    }).listen(process.env.PORT ?? 0, "127.0.0.1");`;
  const project = await gradedProject({
    assertions: { C1: "The tide is shown." },
    files: { ".gitignore": "app.db\n" },
    turns: [{ write: { "server.cjs": server }, sh: saving("seen", "hedera-harness look /seed") }],
    smoke: { defaults: { timeoutMs: 1000, hydrationTimeoutMs: 1000 } },
  });
  project.evaluator({ C1: [go("/"), see("High water"), report()] });
  const result = await project.cli(["run", "--json", "--max-attempts", "1"]);
  expect([outside(project, "seen"), gradesOf(result)]).toEqual([
    expect.stringContaining("High water"),
    [{ C1: "judged fail" }],
  ]);
});

test("an edit inside a submodule, which no tree shows, makes it other work", async () => {
  const sh = [
    "echo two > lib/a.txt",
    saving("edited", "hedera-harness check"),
    "git -C lib checkout -q a.txt",
    saving("undone", "hedera-harness check"),
    "echo three > lib/a.txt",
  ];
  const project = featureProject({ turns: [{ ...GOOD, sh: sh.join("\n") }] });
  const lib = join(project.outside, "lib");
  writeFiles(lib, { "a.txt": "one\n" });
  execFileSync("sh", ["-ec", "git init -q; git add .; git commit -qm lib"], { cwd: lib, env: project.env });
  project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", lib, "lib");
  project.commit();
  const result = await project.cli(["run", "--json", "--max-attempts", "1"]);
  expect(["edited", "undone"].map((name) => outside(project, name).slice(0, 6))).toEqual(["FAILED", "PASSED"]);
  expect(openIds(result)).toEqual(["nested-repository:lib"]);
});

test("Ctrl-C in the middle of check leaves no process, and the run continues", async () => {
  const build = `[ -f "$OUTSIDE/building" ] || { echo $$ > "$OUTSIDE/building"; exec sleep 600; }`;
  const project = featureProject({
    files: { ".harness/validators/yarn.json": { commands: [{ name: "build", command: build }] } },
    turns: [{ ...GOOD, sh: "hedera-harness check" }],
  });
  const { child, done } = project.start(["run"]);
  await until(() => project.exists("../building") && outside(project, "building"), "the build");
  child.kill("SIGINT");
  expect([(await done).code, isAlive(outside(project, "building").trim())]).toEqual([130, false]);
  expect((await project.cli(["run"])).code).toBe(0);
});

test("a pass that the agent's own check got on unchanged work stands, and is listed as flaky", async () => {
  const build = 'echo "src/tide.js:1:1 error"; [ -f "$OUTSIDE/mended" ]';
  const project = featureProject({
    files: { ".harness/validators/yarn.json": { commands: [{ name: "build", command: build }] } },
    turns: [GOOD, { sh: 'touch "$OUTSIDE/mended"; hedera-harness check' }],
  });
  const result = await project.cli(["run", "--json", "--max-attempts", "2"]);
  expect([result.code, notices(result, "review")]).toMatchObject([0, [{ message: expect.stringContaining("flaky") }]]);
});
