import assert from "node:assert/strict";
import { test } from "node:test";
import { API } from "./api.js";

test("lists each port with its coast", () => {
  assert.deepEqual(API["/api/ports"]().ports[0], { name: "Brest", coast: "Finistère" });
});

const tides = (port) => API["/api/tides"](new URLSearchParams({ port }));

test("finds a port however it is capitalised", () => {
  assert.equal(tides(" BREST ").port.high.time, "06:42");
});

test("gives null for a port that it does not know", () => {
  assert.equal(tides("Atlantis").port, null);
});
