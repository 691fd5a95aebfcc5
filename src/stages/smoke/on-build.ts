import { join } from "node:path";
import { createAppHost } from "../../browser/app.ts";
import type { BrowserHost } from "../../browser/browser-host.ts";
import type { Check } from "../../core/check.ts";
import type { Emit, EventOf } from "../../core/events.ts";
import { outcomeOf } from "../../core/outcome.ts";
import type { Session } from "../../core/session.ts";
import type { Server } from "../../recipe/types.ts";
import { smokeCheck } from "../smoke.ts";

const EARLY_SMOKE = "early-smoke";
/** What a page shows is the same on either server. Timings, console output and exceptions are not. */
const TRUSTED = /:(status|redirect|(forbidden|text|selector):[^:]*)$/;

/**
 * Opens the changed routes on the build that was just made, where the recipe's own server is a development one that
 * takes minutes to compile them. It can only ever fail an attempt sooner.
 */
export function smokeOnBuild(session: Session, browser: BrowserHost, server: Server): Check {
  const run: Check["run"] = async (candidate) => {
    const { smoke } = session.recipe;
    const names = new Set(candidate.diff?.changes.flatMap(({ path }) => path.split(/[/.]/)).filter(Boolean));
    const all = smoke?.routes.map((route) => ({ ...route, steps: [] })) ?? [];
    const named = all.filter(({ path }) => path.split("/").some((segment) => names.has(segment)));
    const routes = named.length > 0 ? named : all;
    const checked: Omit<EventOf<"route.checked">, "v" | "at">[] = [];
    const emit: Emit = (event) => void (event.type === "route.checked" && checked.push(event));
    const recipe = { ...session.recipe, server, smoke: smoke && { ...smoke, routes, failOnConsoleError: false } };
    const own = { ...session, recipe, emit, runDir: join(session.runDir, EARLY_SMOKE) };
    const host = createAppHost(own, browser);
    const outcome = await smokeCheck(own, host).run(candidate).finally(host.stopServer);

    const found = outcome.kind === "findings" && !outcome.partial ? outcome.findings : [];
    // If a repair has not cleared a failure, it may be one that only the build has. The recipe's own server decides.
    const isNew = ({ id }: { id: string }): boolean => !candidate.open.some((earlier) => earlier.id === id);
    const findings = found.filter((finding) => TRUSTED.test(finding.id) && isNew(finding));
    if (findings.length === 0) return { kind: "pass" };
    for (const event of checked) session.emit(event);
    return outcomeOf(findings);
  };
  return { id: EARLY_SMOKE, stage: "smoke", cost: "slow", shortcut: true, standsFor: "smoke", run };
}
