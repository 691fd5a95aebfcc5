import { randomInt } from "node:crypto";

// The mirror node and its CDN cache replies by URL for up to 10 s, and no header gets past them. A parameter of our own
// would be answered with 400, so each request spells the same query in a new way.

const MOST_LIMIT = 100;
const EXTRA_LIMITS = 4;
const MOST_SEPARATORS = 200;

/** The start is random because another process may have asked the same a moment ago. */
let requests = randomInt(MOST_SEPARATORS);

/** A path that means the same as this one, and that no cache has a reply for. */
export function uncached(path: string): string {
  const [endpoint, ...query] = path.split("?");
  const parameters = query.join("?").split("&").filter(Boolean);
  const isLimit = (parameter: string): boolean => parameter.startsWith("limit=");
  const limit = parameters.findLast(isLimit);
  // Not every endpoint takes a limit, but all skip empty parameters.
  if (!limit) return `${endpoint}?${parameters.join("&")}${"&".repeat(1 + (requests++ % MOST_SEPARATORS))}`;
  // A limit may be repeated, and a CDN cannot tidy that away. The real one is first and last, as servers differ in which they use.
  const extra = Array.from({ length: EXTRA_LIMITS }, () => `limit=${1 + randomInt(MOST_LIMIT)}`);
  return `${endpoint}?${[...parameters.filter((parameter) => !isLimit(parameter)), limit, ...extra, limit].join("&")}`;
}
