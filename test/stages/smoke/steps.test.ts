import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { FORM, TOUR } from "../../browser/form.ts";
import { page } from "../../rig/app.ts";
import { mnemonic } from "../assert/samples.ts";
import { scripted, smokeProject, validate } from "./rig.ts";

test("every kind of step works from the smoke file, and mirror steps are skipped by name without a signer", async () => {
  const routes = [
    { name: "form", path: "/form", steps: TOUR },
    { name: "pay", path: "/", steps: [{ click: "Pay" }, { mirror: { transaction: "CRYPTOTRANSFER" } }] },
  ];
  const { code, ids, of } = await validate(await smokeProject({ "/form": FORM }, { smoke: { routes } }));

  expect([code, ids]).toEqual([0, []]);
  expect(of("notice")).toContainEqual(
    expect.objectContaining({ kind: "skipped", message: expect.stringContaining("route pay") }),
  );
});

test("a failure names its step and leaves a screenshot and a trace with no secret", async () => {
  const secret = "b7f3c1d9e5a2468013579bdf2468ace0b7f3c1d9e5a2468013579bdf2468ace1";
  const pages = {
    "/leaky": page(`<p>Key ${secret}</p><button>Save</button>`),
    "/locked": page("<button disabled>Save</button>"),
    "/slow-error": scripted("", `<button onclick="setTimeout(() => this.after('Declined'), 100)">Save</button>`),
    "/throws": page(`<button onclick="this.after(' Saved'); null.save()">Save</button>`),
  };
  const routes = [
    { name: "leaky", path: "/leaky", steps: [{ click: "Save" }, { see: "Saved" }] },
    { name: "locked", path: "/locked", steps: [{ click: "Save" }] },
    { name: "slow-error", path: "/slow-error", steps: [{ click: "Save" }, { notSee: "Declined" }] },
    { name: "throws", path: "/throws", steps: [{ click: "Save" }] },
  ];
  const smoke = { routes, defaults: { timeoutMs: 6000 } };
  const { ids, found, output } = await validate(
    await smokeProject(pages, { smoke, env: { HEDERA_OPERATOR_KEY: secret } }),
  );

  expect(ids).toEqual(["leaky:steps", "locked:steps", "slow-error:steps", "throws:exception"]);
  expect(found["leaky:steps"].message).toMatch(/step 2 \(see "Saved"\) failed: the page shows "Tide tables/);
  expect(found["locked:steps"].message).toMatch(/step 1 \(click "Save"\) failed: element is not enabled/);
  expect(readFileSync(found["leaky:steps"].screenshot).length).toBeGreaterThan(0);
  const trace = Buffer.concat(Object.values(unzipSync(readFileSync(found["leaky:steps"].trace)))).toString();
  expect(trace).toContain("Tide tables for the coast");
  expect(trace + output).not.toContain(secret.slice(0, 20));
});

test("a mistaken step is refused with its line and what it lacks", async () => {
  const routes = [{ path: "/", steps: [{ fill: "Port" }, { tap: "Go" }, { click: "Go", nth: 0 }] }];
  const { code, stderr } = await (await smokeProject({}, { smoke: { routes } })).cli(["validate"]);

  expect(code).toBe(2);
  expect(stderr).toMatch(/smoke\.yaml:\d+:\d+ .*with/);
  expect(stderr).toMatch(/smoke\.yaml:\d+:\d+ .*goto, back, reload/);
  expect(stderr).toMatch(/smoke\.yaml:\d+:\d+ .*nth/);
});

test("a recovery phrase is painted over in a screenshot, though none of its words is a secret alone", async () => {
  const showing = (words) => page(`<p style="height: 99px">${words}</p>`);
  const pages = { "/a": showing(mnemonic(16)), "/b": showing(mnemonic(20)), "/plain": showing("low tide") };
  const { of } = await validate(await smokeProject(pages));
  const [a, b, plain] = of("route.checked").map(({ screenshot }) => readFileSync(screenshot));
  expect([a.equals(b), a.equals(plain)]).toEqual([true, false]);
});
