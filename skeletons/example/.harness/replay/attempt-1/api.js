import { pay } from "./hedera.js";
import { PORTS } from "./ports.js";

const LIFEBOAT = "0x11feb0a711feb0a711feb0a711feb0a711feb0a7";

/** Each route takes the query string and returns the JSON to send. It answers GET unless its name starts with POST. */
export const API = {
  "/api/ports": () => ({ ports: PORTS.map(({ name, coast }) => ({ name, coast })) }),
  "/api/tides": (query) => {
    const wanted = query.get("port")?.trim().toLowerCase();
    return { port: PORTS.find(({ name }) => name.toLowerCase() === wanted) ?? null };
  },
  "POST /api/gift": () =>
    pay(LIFEBOAT, 1).then(
      (hash) => ({ hash }),
      ({ message }) => ({ error: message }),
    ),
};
