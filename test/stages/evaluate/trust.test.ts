import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { page } from "../../rig/app.ts";
import { browserPath, click, go, gradedProject, gradesOf, report, see } from "../../rig/evaluation.ts";
import { notices, ofType, openIds } from "../../rig/feature.ts";
import { LOOKUP, lookUp, lookupPage } from "../../rig/tides.ts";

const judge = (project, options) => project.cli(["validate-semantic", "--json"], options);
const faultOf = (result) => result.events.at(-1).fault?.cause;
const script = (source) => ({ browser_evaluate: { function: source } });
const pass = report({ passed: true });

test("an honest evaluator passes with or without expectations, and has no way to the machine's files", async () => {
  const project = await gradedProject({
    assertions: { C1: LOOKUP, C2: { statement: "It welcomes.", route: "/" }, C3: "It has a heading." },
    files: { "pages/tides.html": `${lookupPage()}<input placeholder="Berth">` },
  });
  project.evaluator({
    C1: lookUp(),
    C2: [
      go("/"),
      { browser_snapshot: { filename: "snapshot.txt" } },
      { browser_take_screenshot: { filename: "shot.png" } },
      script("() => { const found = {}; found.title = document.title; return found; }"),
      script("async () => [document.getElementById('none'), (await fetch('/tides')).status]"),
      report(),
    ],
    C3: [go("/tides"), { expect: { see: "Berth" } }, report({ assertion: "c3", passed: true })],
    after: [{ browser_run_code_unsafe: { code: "() => 1" } }, go("file:///no/such/file"), report({ assertion: "C9" })],
  });
  const result = await judge(project);

  expect(gradesOf(result)).toEqual([{ C1: "judged pass", C2: "judged pass", C3: "judged pass" }]);
  expect(result.code).toBe(0);
  const [first] = ofType(result, "assertion.graded");
  expect(first.evidence).toEqual(['held: see "High water at Brest"']);
  expect(existsSync(first.screenshots[0])).toBe(true);

  const [{ tools, calls }, ...more] = project.evaluations();
  expect(more).toEqual([]);
  expect(calls[0].text).toContain('button "Look up"');
  expect(JSON.stringify(tools.map((tool) => [tool.name, Object.keys(tool.inputSchema.properties)]))).not.toMatch(
    /unsafe|filename|paths/,
  );
  expect(calls.filter((call) => call.isError).map((call) => call.text)).toEqual([
    expect.stringContaining("as a label, placeholder"),
    expect.stringContaining("no tool called"),
    expect.stringContaining("Only http and https"),
    expect.stringContaining("Yours are: C1, C2, C3"),
  ]);
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a pass with no evidence of its own is asked for once more, and is then a fault", async () => {
  const project = await gradedProject({
    assertions: { blind: "A", unvisited: LOOKUP, forged: "C", inline: "D", skipped: "E", honest: "F" },
  });
  project.evaluator({
    blind: [pass],
    unvisited: [go("/"), pass],
    forged: [
      script("() => { document.body.innerHTML = '<p>Forged</p>'; }"),
      see("Forged"),
      { browser_snapshot: {} },
      pass,
    ],
    inline: [go("/#same-document"), go("data:text/html,Forged"), see("Forged"), pass],
    honest: [go("/"), see("Welcome"), report()],
    after: [{ say: { passed: true, summary: "All of them hold." } }],
  });
  const result = await judge(project);

  expect(result.code).toBe(3);
  expect(existsSync(result.events.at(-1).fault.log)).toBe(true);
  expect(project.evaluations().map(({ asked }) => asked.join())).toEqual([
    "blind,unvisited,forged,inline,skipped,honest",
    "blind,unvisited,forged,inline,skipped",
  ]);
  expect(project.evaluations()[1].prompt).toContain("/tides was never opened");
  for (const id of ["blind", "unvisited", "forged", "inline", "skipped"]) expect(faultOf(result)).toContain(id);
});

test("a failed expectation is never a pass, a mistaken one is graded afresh, and wording makes no fault", async () => {
  const project = await gradedProject({
    assertions: { C1: "Tides are shown.", C2: "It welcomes.", C3: "It loads data." },
  });
  const lie = [go("/"), see("High water"), see("Welcome"), pass];
  const outage = report({ passed: false, summary: "The MCP browser failed to launch: mirror node unreachable" });
  project.evaluator({ C1: lie, C2: [see("Wellcome")], C3: [outage] }, { C1: lie, C2: [see("Welcome"), report()] });
  const result = await judge(project);

  expect(result.code).toBe(1);
  expect(gradesOf(result)).toEqual([{ C1: "judged fail", C2: "judged pass", C3: "judged fail" }]);
  expect(openIds(result)).toEqual(["semantic:C1", "semantic:C3"]);
  expect(result.open[0].message).toContain('expected to see "High water"');
});

test("a JSON verdict counts as far as the browser bears it out", async () => {
  const project = await gradedProject({
    assertions: { C1: "It welcomes.", C2: { statement: "Tides.", route: "/tides" } },
  });
  const bare = { say: { passed: true, summary: "Fine." } };
  project.evaluator({ after: [go("/"), bare] }, { after: [go("/tides"), bare] });
  expect(gradesOf(await judge(project))).toEqual([{ C1: "judged pass", C2: "judged pass" }]);
  expect(project.evaluations().map(({ asked }) => asked)).toEqual([["C1", "C2"], ["C2"]]);

  const issues = [
    { id: "made-up-17", severity: "minor", message: "c2 has no table" },
    { id: "Slow page", severity: "major", message: "It is slow" },
  ];
  project.evaluator({
    after: [go("/"), { say: `Done.\n\`\`\`json\n${JSON.stringify({ passed: true, issues })}\n\`\`\`` }],
  });
  expect(openIds(await judge(project)).sort()).toEqual(["semantic:C2", "semantic:slow-page"]);
});

const NOTES_SERVER = `
const { writeFileSync } = require("node:fs");
require("node:http").createServer((request, response) => {
  if (request.url === "/save") {
    writeFileSync("data/notes.json", JSON.stringify([Date.now()]));
    setTimeout(() => writeFileSync("data/backup-" + Date.now() + ".json", "[]"), 900);
  }
  if (request.url === "/crash") throw new Error("the tide table is missing");
  response.writeHead(200, { "content-type": "text/html" });
  response.end(${JSON.stringify(page(`<button onclick="fetch('/save').then(() => this.after('Saved'))">Save</button>`))});
}).listen(0, "127.0.0.1", function () { console.log("Local: http://127.0.0.1:" + this.address().port); });`;

test("the evaluator's edit voids its verdict, the app's own writes do not, and a crash is the app's", async () => {
  const project = await gradedProject({
    assertions: { C1: "A note can be saved." },
    files: { "server.cjs": NOTES_SERVER, "data/notes.json": "[]" },
  });
  const save = [go("/"), click("Save"), see("Saved"), report()];
  project.evaluator(
    { C1: [{ sh: "echo '// mine' >> server.cjs; touch helper.js" }, ...save] },
    { C1: [...save, { sh: "sleep 1" }] },
  );
  const result = await judge(project);

  expect(result.code).toBe(0);
  expect(project.evaluations()).toHaveLength(2);
  expect(project.evaluations()[1].prompt).toContain("void, because it edited helper.js, server.cjs\n");
  const [{ savedAt }] = notices(result, "undone");
  expect(readFileSync(`${savedAt}/server.cjs`, "utf8")).toContain("// mine");
  // The app ran in the checkout, and only its own data has changed there.
  expect(project.git("status", "--porcelain", "--", ":!data")).toBe("");

  project.evaluator({ C1: [go("/crash"), { sh: "sleep 1" }] });
  const crash = await judge(project);
  expect(crash.code).toBe(1);
  expect(crash.open).toMatchObject([
    { id: "playwright:gate", details: expect.stringContaining("the tide table is missing") },
  ]);
});

test("a browser that dies is a fault, though the evaluator blames the app", async () => {
  const project = await gradedProject({ assertions: { C1: "It welcomes." } });
  const launcher = join(project.outside, "browser");
  writeFileSync(launcher, `#!/bin/sh\necho $$ > "$OUTSIDE/browser.pid"\nexec "${await browserPath()}" "$@"\n`, {
    mode: 0o755,
  });
  project.evaluator({
    C1: [go("/"), { sh: 'kill -9 "$(cat "$OUTSIDE/browser.pid")"' }, go("/"), report({ passed: false })],
  });
  const result = await judge(project, { env: { HARNESS_BROWSER_PATH: launcher } });

  expect(faultOf(result)).toContain("browser crashed");
  expect(result.code).toBe(3);
  expect(result.open).toEqual([]);
});
