import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BrowserContext, Locator, Page } from "playwright-core";
import { messageOf } from "../core/errors.ts";
import { writeArtifact } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { oneLine } from "../core/text.ts";
import { visibleText } from "./page-text.ts";
import { createPatience } from "./patience.ts";

const SCREENSHOT_LIMIT_MS = 15_000;

/** A page's words on one line. Redaction comes before the cut, which would leave part of a secret unrecognised. */
export function quote(session: Session, text: string, most = 300): string {
  return oneLine(session.supervisor.redact(text.replaceAll("\u200b", "")), most);
}

/** Saves what the page shows, with known secrets painted over. A page too broken to draw gives `undefined`. */
export async function saveScreenshot(session: Session, page: Page, path: string): Promise<string | undefined> {
  let picture: Buffer | undefined;
  // A page that is navigating, as to Chromium's own error page, cannot be drawn for a moment.
  await createPatience(session.signal, () => 0).until(SCREENSHOT_LIMIT_MS, async () => {
    try {
      picture = await page.screenshot({ mask: await secretsOn(session, page), timeout: SCREENSHOT_LIMIT_MS });
      return true;
    } catch (error) {
      return page.isClosed() || /crashed/.test(messageOf(error));
    }
  });
  return picture && writeArtifact(path, picture);
}

async function secretsOn(session: Session, page: Page): Promise<Locator[]> {
  const isSecret = (text: string): boolean => session.supervisor.redact(text) !== text;
  const fields = page.locator("input,textarea");
  const [text, values] = await Promise.all([
    page.evaluate(visibleText, undefined),
    fields.evaluateAll((all: HTMLInputElement[]) => all.map((field) => field.value)),
  ]);
  // A phrase, or a key under its label, is a secret only as a whole.
  const wordsOf = (all: string): string[] => all.split(/[\s\u200b]+/).filter(Boolean);
  const left = new Map<string, number>();
  for (const word of wordsOf(session.supervisor.redact(text.replaceAll("\u200b", " "))))
    left.set(word, (left.get(word) ?? 0) + 1);
  const isGone = (word: string): boolean => (left.set(word, (left.get(word) ?? 0) - 1).get(word) ?? 0) < 0;
  const words = [...new Set(wordsOf(text).filter(isGone))];
  return [
    ...words.map((word) => page.getByText(word)),
    ...values.flatMap((value, index) => (isSecret(value) ? [fields.nth(index)] : [])),
  ];
}

export interface Trace {
  save(path: string): Promise<string | undefined>;
  discard(): Promise<void>;
}

/** A trace holds pages and requests as text, and no pictures, so all can be redacted. */
export async function startTrace(session: Session, context: BrowserContext): Promise<Trace> {
  await context.tracing.start({ snapshots: true, screenshots: false, sources: false });
  return {
    discard: () => context.tracing.stop(),
    async save(path) {
      const scratch = await mkdtemp(join(tmpdir(), "harness-trace-"));
      try {
        const raw = join(scratch, "trace.zip");
        await context.tracing.stop({ path: raw });
        return await writeArtifact(path, await redactZip(session, await readFile(raw)));
      } finally {
        await rm(scratch, { recursive: true, force: true });
      }
    },
  };
}

async function redactZip(session: Session, zip: Buffer): Promise<Buffer> {
  const { unzipSync, zipSync } = await import("fflate");
  // Latin-1 maps bytes to characters one to one, so binary entries come back unchanged.
  const entries = Object.entries(unzipSync(zip)).map(([name, bytes]) => [
    name,
    Buffer.from(session.supervisor.redact(Buffer.from(bytes).toString("latin1")), "latin1"),
  ]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
}
