import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { passingMoment } from "../../src/proofs/dates.ts";
import { page } from "../rig/app.ts";
import { go, gradedProject, report, see } from "../rig/evaluation.ts";
import { ofType } from "../rig/feature.ts";

const NOW = new Date(2031, 8, 17, 14, 5);
const SOURCE = "High water at 06:42. Closed on Monday. Ships in 3 days. Opens 2 March 2032. Wednesday. 3 days ago.";
const momentIn = (steps, now = NOW) => passingMoment(steps, async (text) => SOURCE.includes(text), now);
const each = (list) => list.split("|");

test("the usual spellings of a passing moment are all seen", async () => {
  const texts = each(
    "2031-09-17|2031-09-17T14:05:00Z|20310917|17.09.31|9/17|Due 10/01/2031|the 17th of September|Oct 1st|17-Sep-2031|" +
      "17SEP|September 2031|© 2031|Today is Wednesday|Wednesday|Wed|14:05|2:05 PM|2pm|14h05|3 days ago|5m ago|just now|" +
      "Due tomorrow|in 2 hours|12 days left|2d 4h|Good afternoon|vor 3 Tagen|il y a 2 heures|3天前|今天|10月1日|" +
      `1. Oktober|1 de octubre|miércoles|Saved at ${NOW.getTime()}`,
  );
  for (const text of texts) expect(await momentIn([{ see: text }]), text).toBeDefined();
  expect(await momentIn([{ url: "/log?at=14%3A05" }])).toBe("14:05");
  expect(await momentIn([{ fill: "Arrival", with: "2031-09-20" }])).toBe("2031-09-20");
});

test("fixed dates, typed words and mere numbers are let through", async () => {
  const texts = each(
    "High water at 06:42|Closed on Monday|Ships in 3 days|Opens 2 March 2032|Born 17 September 1998|1998-09-17|" +
      "Today's tides|Version 1.2.10|Token 0.0.2031|12.50 HBAR|Step 2/5|Chicago|May I help?|5 marbles|3 amounts|16:9|" +
      "127.0.0.1:3000|Height 4.2 m|0x1947aa|潮汐表",
  );
  for (const text of texts) expect(await momentIn([{ see: text }]), text).toBeUndefined();
  const typed = [{ fill: "Task", with: "Sail tomorrow at 09:30" }, { see: "1. Sail tomorrow at 09:30" }];
  expect(await momentIn(typed)).toBeUndefined();
});

test("any day is seen in any of Intl's styles", async () => {
  const property = fc.property(
    fc.date({ min: new Date(2026, 0), max: new Date(2060, 0), noInvalidDate: true }),
    fc.constantFrom("en-US", "en-GB", "en-CA", "de", "fr", "pt-BR", "ru", "ar", "hi", "zh", "ja", "ko", "fi"),
    fc.constantFrom("short", "medium", "long", "full"),
    async (now, locale, dateStyle) =>
      (await momentIn([{ see: `Booked: ${now.toLocaleDateString(locale, { dateStyle })}` }], now)) !== undefined,
  );
  await fc.assert(property, { seed: 14, numRuns: 25 });
});

test("a proof is not recorded if the server's or the browser's clock wrote its text", async () => {
  const today = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
  const days = "Math.round((Date.now() - new Date(document.lastModified)) / 864e5)";
  const html = page(
    `<p>Updated ${today}</p><p>High water at 06:42</p><script>document.write("Age " + ${days})</script>`,
  );
  const project = await gradedProject({
    assertions: { server: "A", browser: "B", fixed: "C" },
    turns: [{ write: { "pages/tides.html": html } }],
  });
  const sees = (text) => [go("/tides"), see(text), report()];
  project.evaluator({ server: sees(`Updated ${today}`), browser: sees("Age 0"), fixed: sees("High water at 06:42") });
  const run = await project.cli(["run", "--json"]);

  expect(run.code).toBe(0);
  expect(ofType(run, "assertion.graded").map(({ unproved }) => unproved)).toEqual([
    expect.stringContaining("a date or time"),
    expect.stringContaining("set to another day"),
    undefined,
  ]);
  expect(readdirSync(join(project.dir, ".harness/proofs"))).toEqual([expect.stringMatching(/^fixed-/)]);
});
