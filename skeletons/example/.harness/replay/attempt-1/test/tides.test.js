import assert from "node:assert/strict";
import { test } from "node:test";
import { API } from "../api.js";

const tides = (port) => API["/api/tides"](new URLSearchParams({ port }));

test("finds a port however it is capitalised", () => {
  assert.equal(tides(" BREST ").port.high.time, "06:42");
});

test("gives null for a port that it does not know", () => {
  assert.equal(tides("Atlantis").port, null);
});
