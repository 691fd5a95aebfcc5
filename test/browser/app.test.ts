import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect as expectOnPage } from "@playwright/test";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { withActorPages } from "../../src/browser/actor-pages.ts";
import { createAppHost, withPage } from "../../src/browser/app.ts";
import { createBrowserHost } from "../../src/browser/browser-host.ts";
import { runJourney } from "../../src/browser/journey.ts";
import { journeySource, STEP_HELPERS } from "../../src/browser/journey-source.ts";
import { createSupervisor } from "../../src/process/supervisor.ts";
import { loadRecipe } from "../../src/recipe/load.ts";
import { journeyStep } from "../../src/recipe/schema/journey.ts";
import { handler, otherServer, smokeProject } from "../stages/smoke/rig.ts";
import { FORM, TOUR } from "./form.ts";

const KEY = `0x${"5d".repeat(32)}`;
const SHOW_KEY = "<p><script>document.write('Burner ' + localStorage.burner)</script>";

async function openApp(pages, chain) {
  const { dir, outside, env } = await smokeProject(pages);
  const supervisor = createSupervisor({ env, secretNames: [] });
  supervisor.addSecret(KEY);
  const { recipe } = await loadRecipe({ workspace: dir });
  const session = {
    recipe,
    env,
    workspace: dir,
    runDir: outside,
    supervisor,
    emit() {},
    signal: new AbortController().signal,
  };
  const browser = createBrowserHost(session);
  const host = createAppHost(session, browser, { chain });
  onTestFinished(() => Promise.all([host.stopServer(), browser.close()]));
  return { session, app: await host.open() };
}

test("the signer reaches the app's origin and server, and nothing else", async () => {
  const third = await otherServer();
  const verify = async ({ transaction }) => ({
    holds: transaction === "made",
    summary: "no such transaction",
    links: [],
  });
  const chain = {
    signer: { localStorage: { burner: KEY } },
    actors: () => [],
    serverEnv: () => ({ SIGNER: "0.0.7" }),
    // As the local EVM does, it answers for another server.
    connect: (context) =>
      context.route(`${third.url}/relay`, async (route) => {
        await new Promise((resolve) => setTimeout(resolve, 100));
        await route.fulfill({ body: "Answered here", headers: { "access-control-allow-origin": "*" } });
      }),
    verify,
  };
  const { session, app } = await openApp(
    {
      "/held": `<script>fetch("${third.url}/relay").then((r) => r.text()).then((text) => document.body.append(text))</script><p>Waiting`,
      "/signer": handler(
        `response.setHeader("content-type", "text/html").end(process.env.SIGNER + ${JSON.stringify(SHOW_KEY)})`,
      ),
    },
    chain,
  );
  const storedAt = (url, options) =>
    withPage(app, (page) => page.goto(url).then(() => page.evaluate(() => localStorage.burner)), options);

  expect(await storedAt("/")).toBe(KEY);
  expect(await storedAt("/", { signer: false })).toBeUndefined();
  expect(await storedAt(third.url)).toBeUndefined();

  const steps = [
    { goto: "/signer" },
    { see: "0.0.7" },
    { mirror: { transaction: "made" } },
    { mirror: { transaction: "lost" } },
  ];
  const evidence = join(session.runDir, "journey");
  const failure = await withActorPages(app, {}, (pages) => runJourney(pages, steps, { session, app, chain, evidence }));
  expect(failure).toMatchObject({ index: 3, message: expect.stringContaining("no such transaction") });
  const trace = Buffer.concat(Object.values(unzipSync(readFileSync(failure.trace)))).toString();
  expect(trace).toContain("Burner [");
  expect(trace).not.toContain(KEY.slice(2));

  const held = [{ goto: "/held", hold: true }, { notSee: "Answered" }, { release: true }, { see: "Answered here" }];
  expect(await withActorPages(app, {}, (pages) => runJourney(pages, held, { session, app }))).toBeUndefined();
  expect(third.requests).not.toContain("/relay");

  const away = await withActorPages(app, {}, (pages) =>
    runJourney(pages, [{ goto: `${third.url}/away` }], { session, app }),
  );
  expect(away.message).toContain("outside the app");
  expect(third.requests).not.toContain("/away");
});

test("steps printed as Playwright code do what the runner does", async () => {
  const { app } = await openApp({ "/form": FORM });
  const lines = journeySource([{ goto: "/form" }, ...TOUR].map((step) => journeyStep.parse(step)));
  const play = new Function("page", "expect", `return (async () => { ${STEP_HELPERS}\n${lines.join("\n")} })()`);

  const endedAt = await withPage(app, (page) => play(page, expectOnPage).then(() => page.url()));
  expect(endedAt).toBe(`${app.url}/`);
  expect(lines).toContain('await page.getByRole("button", { name: "Remove", exact: true }).nth(1).click();');
});
