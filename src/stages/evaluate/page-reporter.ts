import type { Page } from "playwright-core";
import { quote } from "../../browser/evidence.ts";
import { describeChanges, readSnapshot, type ShownPage } from "../../browser/page-changes.ts";
import { visibleText } from "../../browser/page-text.ts";
import { notedTexts } from "../../browser/passing-text.ts";
import { describeRequests, requestsOf } from "../../browser/requests.ts";
import type { Session } from "../../core/session.ts";
import { listSome } from "../../core/text.ts";

/** Tells the evaluator what is new on a page: what changed, what came and went, and which requests failed. */
export class PageReporter {
  private last: ShownPage | undefined;
  private textBefore = "";
  private readonly toldRequests = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly origin: string,
  ) {}

  async beforeAction(page: Page): Promise<void> {
    this.textBefore = await textOn(page);
    await page.evaluate(notedTexts, true).catch(() => {});
  }

  /** `snapshot` is the answer of `browser_snapshot`. */
  async report(page: Page, snapshot: string, refs: boolean): Promise<string> {
    const yaml = /^```yaml\n([\s\S]*)^```/m.exec(this.session.supervisor.redact(snapshot))?.[1] ?? "";
    const shown = readSnapshot(new URL(page.url()), yaml);
    const changes = describeChanges(this.last, shown, refs);
    this.last = shown;

    const passing = await this.passingLines(page);
    const failed = describeRequests(requestsOf(page).failed, this.origin).filter((one) => !this.toldRequests.has(one));
    for (const one of failed) this.toldRequests.add(one);
    return [
      changes,
      ...(passing.length > 0 ? [`Shown for a moment after the last action: ${listSome(passing)}`] : []),
      ...(failed.length > 0 ? [`Failed requests: ${listSome(failed, 3)}`] : []),
    ].join("\n");
  }

  private async passingLines(page: Page): Promise<string[]> {
    const noted = await page.evaluate(notedTexts, false).catch(() => []);
    const tidy = (text: string): string => quote(this.session, text, Infinity);
    const lasting = tidy(`${this.textBefore}\n${await textOn(page)}`);
    const lines = [...new Set(noted.flatMap((text) => this.session.supervisor.redact(text).split("\n")))].map(tidy);
    const passing = lines.filter((line) => !lasting.includes(line));
    return [...new Set(passing.map((line) => JSON.stringify(quote(this.session, line, 80))))];
  }
}

export function textOn(page: Page): Promise<string> {
  return page.evaluate(visibleText, undefined).catch(() => "");
}
