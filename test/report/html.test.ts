import { readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "../../src/browser/chromium.ts";
import { summarize } from "../../src/report/fold.ts";
import { renderJunit } from "../../src/report/junit.ts";
import { createProject } from "../rig/project.ts";
import { createJournal, finding, PNG, saveLongRun } from "./journal.ts";

const MARKUP = `</pre></title><script>alert(1)</script><img src="//example.invalid/x" onerror='alert(2)'> ]]> &amp;`;
const HOSTILE = `\u001b[31m${MARKUP}\u001b[0m\u0000`;

let browser;
beforeAll(async () => {
  browser = await launchChromium(process.env);
});
afterAll(() => browser.close());

async function openReport(project, options = {}) {
  const { stdout, code } = await project.cli(["report"]);
  expect(code).toBe(0);
  const page = await browser.newPage(options);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(stdout.trim()).href);
  return { page, requests, source: readFileSync(stdout.trim(), "utf8") };
}

test("whatever an app or an agent wrote stays text, in the page and in JUnit", async () => {
  const project = createProject();
  const journal = createJournal(project.dir).start({ name: HOSTILE });
  const screenshot = journal.artifact("screenshots/home.png");
  journal
    .attempt({
      model: HOSTILE,
      findings: [finding(HOSTILE, { message: HOSTILE, details: HOSTILE, file: HOSTILE, screenshot })],
      routes: [{ path: HOSTILE, consoleErrors: [HOSTILE], screenshot }],
      assertions: [{ assertion: "C1", statement: HOSTILE, evidence: [HOSTILE], screenshots: [screenshot] }],
      checkpoint: journal.commit({ "a page é.html": `${MARKUP}\n\u202e\n` }),
    })
    .emit("notice", { kind: "undone", message: HOSTILE })
    .emit("chain.activity", { message: HOSTILE, links: [{ label: "x", url: "javascript:alert(3)" }] })
    .finish("failed", { reason: HOSTILE, next: [HOSTILE] })
    .save();

  const { page, requests, source } = await openReport(project, { viewport: { width: 360, height: 700 } });
  expect(await page.title()).toBe(`Run FAILED: ${MARKUP}`);
  for (const part of ["header", "#timeline", "#findings", "#assertions", "#routes", "#chain", "#changes", "#notes"]) {
    expect(await page.textContent(part), part).toContain(MARKUP);
  }
  expect(await page.textContent("#changes")).toContain("+\\u202e");
  expect(await page.locator("script, [onerror], a:not([href^='#'])").count()).toBe(0);
  expect(source).not.toMatch(/(?!\n)\p{Cc}|\[31m/u);
  expect(requests).toHaveLength(1);
  expect(await page.$$eval("img", (images) => images.map((image) => image.naturalWidth))).toEqual([1, 1, 1]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  const failure = await page.evaluate(
    (xml) => {
      const parsed = new DOMParser().parseFromString(xml, "application/xml");
      return (
        parsed.querySelector("parsererror")?.textContent ?? parsed.querySelector("failure").getAttribute("message")
      );
    },
    renderJunit(summarize(journal.events)),
  );
  expect(failure).toBe(MARKUP);
});

test("a long run leads with its verdict and commit, and shows every attempt in light and dark", async () => {
  const project = createProject();
  saveLongRun(project.dir, 50);
  const { page } = await openReport(project);
  expect(await page.innerText("body")).toMatch(
    new RegExp(`^\\W*Run PASSED\\s+tides\\s+Commit ${project.git("rev-parse", "HEAD")}`),
  );
  for (const rows of ["#timeline .attempt", "#findings svg g", "#changes .rows > details", "#cost tbody tr"]) {
    expect(await page.locator(rows).count(), rows).toBe(50);
  }
  expect(await page.textContent("#changes .rows > details:last-child")).toContain("+export const tide1 = 50;");
  expect(await page.textContent("#cost tfoot")).toMatch(/4,500,000.*200,000.*\$21\.00/);

  await page.click("#routes .shot");
  expect(await page.locator("#routes .shot span").boundingBox()).toMatchObject({ x: 0, y: 0 });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
});

test("diffs are bounded and hold no secret, and only the run's own pictures are embedded", async () => {
  const token = `ghp_${"a1B2c3D4e".repeat(4)}`;
  const known = "hunter2-0123456789";
  const moved = Array.from({ length: 20 }, (_, n) => `line ${n}\n`).join("");
  const project = createProject({
    files: { "config.js": `token = "${token}";\n`, "old name.txt": moved, "gone.txt": "bye\n", "private.png": PNG },
    env: { SERVICE_TOKEN: known },
  });
  project.git("mv", "old name.txt", "new name.txt");
  project.git("rm", "gone.txt");
  const journal = createJournal(project.dir).start();
  const checkpoint = journal.commit({
    "config.js": "token = process.env.TOKEN;\n",
    "new name.txt": `${moved}-- added\r\n`,
    "notes.txt": `it is ${known}`,
    "yarn.lock": "locked\n",
    "data.csv": "row\n".repeat(2000),
    "bundle.js": "x".repeat(2e6),
  });
  const shots = [journal.artifact("screenshots/real.png"), journal.artifact("screenshots/fake.png", "password")];
  shots.push(join(project.dir, "private.png"), join(journal.runDir, "screenshots/link.png"));
  symlinkSync(join(project.dir, "config.js"), shots.at(-1));
  journal.attempt({ checkpoint, routes: shots.map((screenshot, n) => ({ path: `/${n}`, screenshot })) });
  journal.attempt({ checkpoint: { commit: "1".repeat(40), parent: checkpoint.commit } }).save();
  // The recorded paths now lead nowhere.
  renameSync(project.dir, `${project.dir}-moved`);
  project.dir += "-moved";

  const { page, source } = await openReport(project);
  const changes = await page.textContent("#changes");
  for (const text of [
    "old name.txt → new name.txt",
    "+-- added",
    "-bye",
    "it is [REDACTED]",
    "no longer has this commit",
  ]) {
    expect(changes).toContain(text);
  }
  for (const text of [token, known, "+locked", "+row", "xxxx"]) expect(source).not.toContain(text);
  expect(changes).toMatch(/bundle\.js.*config\.js.*hold an API token.*data\.csv.*\+2000.*yarn\.lock/s);
  expect(await page.locator("img").count()).toBe(1);
  expect(await page.textContent("h1")).toContain("Run UNFINISHED");
});

test("checks that began during the agent's turn are drawn beside it", async () => {
  const project = createProject();
  createJournal(project.dir)
    .start()
    .attempt({ minutes: 2, overlapMs: 40_000, findings: [finding("a")] })
    .attempt({ minutes: 2 })
    .finish("passed")
    .save();
  const { page } = await openReport(project);
  const [turn, beside, nextTurn, after] = await page.$$eval(".segment", (all) =>
    all.map((each) => each.getBoundingClientRect().toJSON()),
  );
  expect([beside.top > turn.top, beside.left > turn.left, beside.left < turn.right]).toEqual([true, true, true]);
  expect([after.top, after.left > nextTurn.right]).toEqual([nextTurn.top, true]);
});
