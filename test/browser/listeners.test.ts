import { expect, test } from "vitest";
import { parseLsof, parseNetstat } from "../../src/browser/listeners.ts";

test("reads listeners from netstat in any language", () => {
  const output = [
    "  Proto  Lokale Adresse    Remoteadresse    Status         PID",
    "  TCP    0.0.0.0:3000      0.0.0.0:0        ABHÖREN        812",
    "  TCP    127.0.0.1:3000    127.0.0.1:50120  HERGESTELLT    812",
    "  TCP    [::1]:5173        [::]:0           LISTENING      44",
    "  UDP    0.0.0.0:500       *:*                             9",
    "",
  ];
  expect(parseNetstat(output.join("\r\n"))).toEqual([
    { port: 3000, owner: 812 },
    { port: 5173, owner: 44 },
  ]);
});

test("reads listeners from lsof", () => {
  expect(parseLsof("p812\nf23\nn*:3000\nf24\nn[::1]:3001\np44\nf5\nn127.0.0.1:5173\n")).toEqual([
    { port: 3000, owner: 812 },
    { port: 3001, owner: 812 },
    { port: 5173, owner: 44 },
  ]);
});
