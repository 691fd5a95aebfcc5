import { join } from "node:path";
import pLimit from "p-limit";
import { type RunningApp, withPage } from "../../browser/app.ts";
import { quote, saveScreenshot } from "../../browser/evidence.ts";
import type { Session } from "../../core/session.ts";
import { distinctSlug } from "../../core/text.ts";
import { defaultSmoke } from "../../recipe/app.ts";
import type { Route } from "../../recipe/types.ts";
import { linesOf } from "./look.ts";
import { serverEvidence } from "./server-findings.ts";
import { visit } from "./visit.ts";

const MOST_TEXT_CHARS = 8000;
const MOST_ERRORS = 10;

/** What a route shows, for the agent that is building it. All that comes from the app is indented. */
export function describePage(
  session: Session,
  app: RunningApp,
  path: string,
  attempt: number,
): Promise<{ text: string; screenshot?: string }> {
  const smoke = session.recipe.smoke ?? defaultSmoke(session.recipe.path);
  const route: Route = { name: path, path, visibleText: [], selectors: [], steps: [] };
  const tour = { session, smoke, app, awaitsContent: () => true, loading: pLimit(1), slowAnswerAt: 0 };
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `    ${line}`)] : [];
  return withPage(app, async (page) => {
    const { failure, status, address, look, frozen, errors } = await visit(tour, page, route);
    const picture = join(session.runDir, "screenshots", `attempt-${attempt}-look-${distinctSlug(path, "root")}.png`);
    const hasFailed = failure !== undefined || (status ?? 0) >= 500;
    const shown = session.supervisor.redact(look?.text ?? "");
    const lines = [
      `${address.replace(app.url, "")}: ${failure ?? `status ${status}`}${frozen ? ", and the page froze" : ""}`,
      ...section(
        "Errors:",
        errors.own.slice(0, MOST_ERRORS).map(({ text }) => quote(session, text, 1000)),
      ),
      ...section("The server's output:", hasFailed ? linesOf((await serverEvidence(session, app)).details ?? "") : []),
      ...section(
        `Text${shown.length > MOST_TEXT_CHARS ? ", cut short" : ""}:`,
        linesOf(shown.slice(0, MOST_TEXT_CHARS)),
      ),
    ];
    return { text: lines.join("\n"), screenshot: frozen ? undefined : await saveScreenshot(session, page, picture) };
  });
}
