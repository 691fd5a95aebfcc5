import type { JourneyStep } from "../recipe/schema/journey.ts";

const DAY_MS = 86_400_000;
/** Intl spells dates for each of these, so no language needs a word list here. */
const LOCALES = "en en-GB de fr es pt it nl sv pl cs ru uk el tr ar he fa hi th vi id zh zh-TW ja ko".split(" ");

const EN_RELATIVE =
  "today(?!['’]s)|tomorrow|yesterday|tonight|just now|ago|from now|" +
  "(?:last|next) (?:week|month|year)|good (?:morning|afternoon|evening|night)";
const EN_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)";
const EN_UNIT = "(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year)s?|[smhdw]";
const EN_SPAN = String.raw`(?:\d+ ?|an? )(?:${EN_UNIT})`;
const TIME = String.raw`(?:[01]?\d|2[0-3])(?:[:h][0-5]\d(?::[0-5]\d)?|\.[0-5]\d(?= ?(?:[ap]\.?m|uhr))| ?[ap]\.?m|[点時时시] ?\d{1,2})`;

/** Whether the project's committed files hold this text. */
export type IsWritten = (text: string) => Promise<boolean>;

/**
 * The first words in the steps that are true only for now. A date or time is let through where it is plainly fixed:
 * years away, or written in the project's own files. So is what the journey itself types, unless that is a date.
 */
export async function passingMoment(
  steps: readonly JourneyStep[],
  isWritten: IsWritten,
  now = new Date(),
): Promise<string | undefined> {
  const { relative, today, date, time, period } = patternsFor(now);
  const typed = steps.flatMap((step) => ("fill" in step ? tidy(step.with).toLowerCase() : []));
  const isTyped = (words: string): boolean => typed.some((text) => text.includes(words.toLowerCase()));
  const isNear = (year: string): boolean => Math.abs(Number(year) - now.getFullYear()) <= 1;

  for (const text of steps.flatMap(textsOf).map(tidy)) {
    let rest = text.replace(date, (words) => (words.match(/\d{4}/g)?.some(isNear) === false ? " " : words));
    const rules: [RegExp, (words: string) => boolean | Promise<boolean>][] = [
      [relative, isTyped],
      [today, () => false],
      [date, async (words) => !isTyped(words) && (await isWritten(words))],
      [time, async (words) => isTyped(words) || (await isWritten(words))],
      // Any app may have "Monday" in a list of names, but not "Closed on Monday".
      [period, async (words) => isTyped(words) || (words !== text && (await isWritten(text)))],
    ];
    for (const [pattern, isFixed] of rules) {
      for (const words of rest.match(pattern) ?? []) if (!(await isFixed(words))) return words;
      rest = rest.replace(pattern, " ");
    }
  }
  return undefined;
}

function textsOf(step: JourneyStep): string[] {
  return Object.entries(step).flatMap(([key, value]) => {
    if (Array.isArray(value)) return value;
    if (typeof value !== "string") return [];
    if (key !== "goto" && key !== "url") return [value];
    const { pathname, searchParams, hash } = new URL(value, "http://localhost");
    return [pathname, ...searchParams.values(), hash];
  });
}

const tidy = (text: string): string => text.normalize().replace(/\s+/g, " ").trim();
const literal = (text: string): string => tidy(text).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A match cuts neither a number nor a word of a script that has spaces between its words. */
function anyOf(sources: readonly string[]): RegExp {
  const start = String.raw`(?:(?<!\d[.,]?)(?=\d)|(?<!\p{Cased})(?=\p{Cased})|(?![\d\p{Cased}]))`;
  const end = String.raw`(?:(?<=\d)(?!\d)|(?<=\p{Cased})(?!\p{Cased})|(?<![\d\p{Cased}]))`;
  const longestFirst = [...new Set(sources)].sort((a, b) => b.length - a.length);
  return new RegExp(`${start}(?:${longestFirst.join("|")})${end}`, "giu");
}

function patternsFor(now: Date): Record<"relative" | "today" | "date" | "time" | "period", RegExp> {
  const daysFromNow = (offsets: number[]): Date[] => offsets.map((days) => new Date(now.getTime() + days * DAY_MS));
  const spell = (dates: Date[], options: Intl.DateTimeFormatOptions, locales = LOCALES): string[] =>
    locales.flatMap((locale) => dates.map(new Intl.DateTimeFormat(locale, options).format)).map(literal);
  // The app may be in another time zone.
  const near = daysFromNow([-1, 0, 1]);
  const week = daysFromNow([0, 1, 2, 3, 4, 5, 6]);
  const months = Array.from({ length: 12 }, (_, month) => new Date(2000, month, 15));
  const years = [-1, 0, 1].map((offset) => String(now.getFullYear() + offset));

  const [day, monthNumber] = [String.raw`(?:0?[1-9]|[12]\d|3[01])`, "(?:0?[1-9]|1[0-2])"];
  const ordinal = `${day}(?:st|nd|rd|th)?`;
  const month = `(?:${spell(months, { month: "long" }, ["en"]).join("|")}|${EN_MONTH}\\.?)`;
  const year = `(?:\\d{4}|${years.map((each) => each.slice(2)).join("|")})`;
  const andYear = String.raw`(?:(?:,? |-| de )\d{4})?`;
  const spans = (["second", "minute", "hour", "day", "week", "month", "year"] as const).flatMap((unit) =>
    LOCALES.slice(2).flatMap((locale) => {
      const words = new Intl.RelativeTimeFormat(locale);
      // Enough amounts to meet each plural form.
      return [-1, -2, -5, 1, 2, 5].map((amount) => literal(words.format(amount, unit)).replace(/\d+ ?/, "\\d+ ?"));
    }),
  );
  const dayNames = LOCALES.slice(2).flatMap((locale) =>
    [-1, 0, 1].map((days) => literal(new Intl.RelativeTimeFormat(locale, { numeric: "auto" }).format(days, "day"))),
  );
  const stamp = String(now.getTime());
  return {
    relative: anyOf([EN_RELATIVE, ...spans]),
    today: anyOf([
      ...spell(near, { day: "numeric", month: "long" }),
      ...spell(near, { day: "numeric", month: "short" }),
      ...spell(near, { dateStyle: "short" }),
      ...near.flatMap((each) => {
        const [d, m] = [`0?${each.getDate()}`, `0?${each.getMonth() + 1}`];
        return [`${d}/${m}`, `${m}/${d}`, `${d}\\.${m}\\.(?!\\d)`, `${each.getFullYear()}[-/.]?${m}[-/.]?${d}\\d{0,6}`];
      }),
      // A Unix time within a few years of now.
      `${stamp.slice(0, 2)}\\d{8}(?:\\d{3})?`,
    ]),
    date: anyOf([
      String.raw`\d{4}[-/.]${monthNumber}[-/.]${day}`,
      String.raw`(?:\d{4} ?[年년] ?)?${monthNumber} ?[月월] ?${day} ?[日일]`,
      `${day}[-/.]${day}[-/.]${year}`,
      `${ordinal}(?: of | |-)?${month}${andYear}`,
      `${month} ${ordinal}${andYear}`,
      String.raw`${month} \d{4}`,
      ...spell(months, { day: "numeric", month: "long" }, LOCALES.slice(2)).map(
        (each) => each.replace("15", day) + andYear,
      ),
    ]),
    time: anyOf([TIME]),
    period: anyOf([
      `in (?:about )?${EN_SPAN}`,
      `${EN_SPAN} (?:left|remaining|to go|old)`,
      String.raw`\d+[dhm] \d+[hms]`,
      ...dayNames,
      ...spell(week, { weekday: "long" }),
      ...spell(near, { weekday: "short" }, ["en"]),
      ...spell(near, { month: "long" }, ["en"]),
      String(now.getFullYear()),
    ]),
  };
}
