import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { tempDir, writeFiles } from "./project.ts";

/** An environment in which these shell scripts come first on PATH. */
export function withPrograms(scripts) {
  const bin = tempDir();
  for (const [name, script] of Object.entries(scripts)) {
    writeFiles(bin, { [name]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(bin, name), 0o755);
  }
  return { PATH: bin + delimiter + process.env.PATH };
}

/** Like `realAgent`, but a role's script is a list of turns, each a list of steps. `{ hang: true }` never ends. */
export function fakeCursor(script) {
  const program = `exec "${process.execPath}" "${join(import.meta.dirname, "fake-cursor.mjs")}" "$@"`;
  return {
    recipe: { agent: "cursor", generator: undefined },
    env: { ...withPrograms({ "cursor-agent": program }), FAKE_CURSOR_SCRIPT: JSON.stringify(script) },
  };
}
