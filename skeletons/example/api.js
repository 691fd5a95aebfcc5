import { PORTS } from "./ports.js";

/** Each route takes the query string and returns the JSON to send. It answers GET unless its name starts with POST. */
export const API = {
  "/api/ports": () => ({ ports: PORTS.map(({ name, coast }) => ({ name, coast })) }),
};
