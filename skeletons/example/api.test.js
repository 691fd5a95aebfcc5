import assert from "node:assert/strict";
import { test } from "node:test";
import { API } from "./api.js";

test("lists each port with its coast", () => {
  assert.deepEqual(API["/api/ports"]().ports[0], { name: "Brest", coast: "Finistère" });
});
