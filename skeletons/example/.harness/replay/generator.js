// A replay, not a model: it copies in prepared files. The first attempt has a bug that only a browser shows.
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";

const repairing = existsSync("public/tides.js");
cpSync(join(import.meta.dirname, repairing ? "attempt-2" : "attempt-1"), ".", { recursive: true });
console.log(
  `Replayed agent: ${repairing ? "read the ports out of the response" : "added the tides page, its API and the gift"}.`,
);
