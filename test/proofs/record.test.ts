import { execFile, spawn } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { freePort, page } from "../rig/app.ts";
import { browserPath, click, contract, fill, go, gradedProject, gradesOf, report, see } from "../rig/evaluation.ts";
import { ofType } from "../rig/feature.ts";
import { ROOT, until, writeFiles } from "../rig/project.ts";
import { LOOKUP, lookUp, lookupPage } from "../rig/tides.ts";

const proofsOf = (project) =>
  Object.fromEntries(
    readdirSync(join(project.dir, ".harness/proofs"))
      .map((name) => ({ path: `.harness/proofs/${name}`, ...parse(project.read(`.harness/proofs/${name}`)) }))
      .map((proof) => [proof.assertion.id, proof]),
  );

test("a repair of one assertion in ten grades exactly one, after two conversations shared the ten", async () => {
  const ids = Array.from({ length: 10 }, (_, index) => `C${index + 1}`);
  const ports = (shown) => page(shown.map((id) => `<p>Port ${id} is open</p>`).join(""));
  const project = await gradedProject({
    assertions: Object.fromEntries(ids.map((id) => [id, `Port ${id} is listed.`])),
    turns: [
      { write: { "pages/ports.html": ports(ids.filter((id) => id !== "C7")) } },
      { write: { "pages/ports.html": ports(ids) } },
    ],
  });
  project.evaluator(Object.fromEntries(ids.map((id) => [id, [go("/ports"), see(`Port ${id} is open`), report()]])));
  const run = await project.cli(["run", "--json"]);

  expect(run.code).toBe(0);
  expect(
    project
      .evaluations()
      .map(({ asked }) => asked.join())
      .sort(),
  ).toEqual(["C1,C2,C3,C4,C5", "C6,C7,C8,C9,C10", "C7"]);
  expect(gradesOf(run)[1]).toEqual(
    Object.fromEntries(ids.map((id) => [id, id === "C7" ? "judged pass" : "replayed pass"])),
  );
  expect(project.calls()[1].prompt).toContain("Port C7 is listed.");
  expect(project.git("ls-files", ".harness/proofs").split("\n")).toHaveLength(10);
});

const BOOKING = page(`
<label>Boat <select id="boat"><option>Ketch<option>Sloop</select></label>
<label><input type="checkbox" id="pilot"> With a pilot</label><input placeholder="Skipper" id="skipper">
<button>Book</button><button onclick="if (confirm('Sure?')) out.textContent = boat.value + pilot.checked + skipper.value">Book</button>
<button data-testid="roll" onclick="out.textContent = 'Ticket ' + (localStorage.ticket ?? 'none')"></button><p id="out"></p>`);

test("proofs hold what replays and shows something, follow their assertion's words, and export", async () => {
  const assertions = {
    lookup: LOOKUP,
    booking: "A",
    loads: "B",
    unstated: "C",
    vacuous: "D",
    secret: "E",
    seeded: "F",
  };
  const project = await gradedProject({
    assertions,
    env: { HEDERA_OPERATOR_KEY: "7f".repeat(32), HARNESS_EVAL_PARALLEL: "1" },
    turns: [{ write: { "pages/tides.html": lookupPage(), "pages/book.html": BOOKING } }],
  });
  const fields = [
    { target: "#boat", name: "Boat", type: "combobox", value: "Sloop" },
    { target: "#pilot", name: "Pilot", type: "checkbox", value: "true" },
    { target: "#skipper", name: "Skipper", type: "textbox", value: "O'Neill \"`$&" },
  ];
  const roll = { browser_click: { target: "[data-testid=roll]" } };
  project.evaluator({
    lookup: lookUp(),
    booking: [
      go("/book"),
      roll,
      { browser_fill_form: { fields } },
      { browser_click: { target: "button[onclick*=confirm]" } },
      { browser_handle_dialog: { accept: true } },
      { expect: { see: "SlooptrueO'Neill", notSee: "Ticket", url: "/book" } },
      report(),
    ],
    loads: [go("/"), { expect: { url: "/" } }, report()],
    unstated: [report()],
    vacuous: [go("/tides"), click("Look up"), see("Tide tables"), report()],
    secret: [
      { browser_close: {} },
      go("/tides"),
      fill("Port", "7f".repeat(32)),
      click("Look up"),
      see("High water"),
      report(),
    ],
    seeded: [
      { browser_evaluate: { function: "() => localStorage.setItem('ticket', 'gold')" } },
      go("/book"),
      roll,
      see("Ticket gold"),
      report(),
    ],
  });
  const run = await project.cli(["run", "--json"]);

  expect(run.code).toBe(0);
  const graded = ofType(run, "assertion.graded");
  expect(Object.fromEntries(graded.map(({ assertion, unproved }) => [assertion, unproved]))).toEqual({
    loads: "it expects nothing beyond the page loading",
    unstated: "the evaluator stated no expectation for it",
    vacuous: "it expects only text that was there before its actions",
    secret: "its steps hold a secret",
    seeded: expect.stringMatching(/script that changes the page|did not replay/),
  });
  expect(JSON.stringify(project.evaluations())).not.toContain("7f7f7f7f");
  const { lookup, booking, ...others } = proofsOf(project);
  expect(others).toEqual({});
  expect(booking.steps.slice(1, 6)).toEqual([
    { click: '[data-testid="roll"]', by: "selector" },
    { select: "Boat", with: "Sloop", role: "combobox" },
    { check: "With a pilot", role: "checkbox" },
    { fill: "Skipper", with: fields[2].value, role: "textbox" },
    { click: "Book", role: "button", nth: 2, dialog: "accept" },
  ]);

  const exported = await project.cli(["report", "--playwright", join(project.outside, "e2e/proofs.spec.js")]);
  expect(exported.code).toBe(0);
  expect(await runPlaywright(project)).toContain("2 passed");

  project.write({
    ".harness/contract.json": contract({ ...assertions, lookup: { ...LOOKUP, statement: "It shows low water." } }),
    [booking.path]: `\ufeff${project.read(booking.path).replace("signer: false", "signer: true").replaceAll("\n", "\r\n")}`,
  });
  const skipping = await project.cli(["validate"]);
  expect(skipping.output).toContain(`${lookup.path} is not replayed`);
  expect(skipping.output).toContain("booking, as the proof needs the test signer");
  expect(skipping.code).toBe(0);

  project.write({ [lookup.path]: project.read(lookup.path).replace("version: 1", "version: 2") });
  const refused = await project.cli(["validate"]);
  expect(refused.stderr).toContain(`${lookup.path}:4:1`);
  expect(refused.code).toBe(2);
});

async function runPlaywright(project) {
  const port = await freePort();
  const server = spawn(process.execPath, ["server.cjs"], { cwd: project.dir, env: { PORT: String(port) } });
  onTestFinished(() => server.kill());
  const BASE_URL = `http://127.0.0.1:${port}`;
  await until(() => fetch(BASE_URL).catch(() => false), "the app");
  const cwd = join(project.outside, "e2e");
  writeFiles(cwd, { "package.json": {} });
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");
  const HARNESS_BROWSER_PATH = await browserPath();
  const runner = [join(ROOT, "node_modules/@playwright/test/cli.js"), "test", "--workers=1"];
  return (
    await promisify(execFile)(process.execPath, runner, {
      cwd,
      env: { ...project.env, BASE_URL, HARNESS_BROWSER_PATH },
    })
  ).stdout;
}
