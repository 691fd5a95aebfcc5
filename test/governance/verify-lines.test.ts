import { spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { withVerdict } from "../../src/governance/plan/exit-code.ts";
import { ProjectPaths, UnusableLine } from "../../src/governance/plan/folders.ts";
import { saysTestsFail } from "../../src/governance/plan/test-first.ts";
import { readVerify } from "../../src/governance/plan/verify.ts";
import { withPrograms } from "../rig/fake-cursor.ts";
import { tempDir, writeFiles } from "../rig/project.ts";

const project = () =>
  new ProjectPaths("/nowhere/tides", ["src/a.ts", "web/package.json", "docs"], "@/srv/code/app/.planning/STATE.md");
const auto = (line) => `<automated>${line}</automated>`;

test.each([
  ["npm test", ["npm test"], false],
  ["npm run build succeeds", ["npm run build"], false],
  ["test -f a &amp;&amp; grep -q works a", ["test -f a && grep -q works a"], false],
  [auto("npm test 2>&1 &amp;&amp; grep -q '&lt;b' a.ts"), ["npm test 2>&1 && grep -q '<b' a.ts"], false],
  ['test -f a && grep -q "&amp;" a', ['test -f a && grep -q "&amp;" a'], false],
  ["```sh\nnpm test\nnpm run lint\n```", ["npm test", "npm run lint"], false],
  ["cd web\nnpm test", ["cd web || exit\nnpm test"], false],
  ["<automated>check-it now</automated><manual>Looks right</manual>", ["check-it now"], true],
  ["Run `go vet ./...` - should pass.\nThe page is blue.", ["go vet ./..."], true],
  ["1. `npx tsc --noEmit` -- no type errors", ["npx tsc --noEmit"], true],
  ["`npm run lint` passes, except for old warnings", [], true],
  ["Report covers all KPIs, calculations are accurate", [], true],
  ["make sure it loads", [], true],
  ["curl -s localhost:3000 returns 200", [], true],
  ["`grep TODO a.md` finds nothing", [], true],
  ["Run `npm run dev`", [], true],
  ["npm run dev", [], true],
  [auto("npm run dev | head -5"), [], true],
  [auto("MISSING - no test yet"), [], true],
  [auto("Open the page and look"), [], true],
  ['grep "x" file confirms export', [], true],
  [auto('grep "x" src/a.ts confirms export'), ['grep "x" src/a.ts'], true],
  ['grep -n "x" src/a.ts reveals proper wiring', ['grep -n "x" src/a.ts'], true],
  ['grep -n "old" src/a.ts shows no matches', [], true],
  ["npx tsc --noEmit (no errors)", ["npx tsc --noEmit"], true],
  ["grep -r x src docs", ["grep -r x src docs"], false],
  [auto("npm --prefix web run build"), ["npm --prefix web run build"], false],
  [auto("npm test -- reports"), ["npm test -- reports"], false],
  ["npm test fails with a missing module", ["! npm test"], true],
  [auto("npx tsc | grep a.ts | head"), ["! npx tsc | grep a.ts"], false],
  [auto('test -f a\n&& grep -q\n"x"\nsrc/a.ts\nnpm test'), ['test -f a && grep -q "x" src/a.ts', "npm test"], false],
  ["ls app/(auth)/page.tsx", ["ls app/\\(auth\\)/page.tsx"], false],
  [auto("\u001b[32mgrep\u00a0-q “high tide” a.ts\u001b[0m"), ['grep -q "high tide" a.ts'], false],
  ["echo done", [], true],
  [auto("git status"), [], true],
  [auto("grep -rn old src | wc -l"), [], true],
  [auto("grep -rn old src || true"), [], true],
  [auto(`node -e "console.log(ok ? 'PASS' : 'FAIL')"`), [], true],
  [auto("cd /Users/ada/code/app && npm test"), ["npm test"], false],
  [auto('cd "C:\\My Code\\app\\web" && npm test'), ["cd web && npm test"], false],
  [auto("cd ~/app/web && test -f ~/app/src/a.ts"), ['project=$PWD; cd web && test -f "$project"/src/a.ts'], false],
  [auto("cd /home/ada/src && test -f src/a.ts"), ["test -f src/a.ts"], false],
  [auto("npm --prefix=/nowhere/tides/new test"), ["npm --prefix=new test"], false],
  [
    auto('grep -q "/home/ada/x" /home/ada/app/src/a.ts >/dev/null'),
    ['grep -q "/home/ada/x" src/a.ts >/dev/null'],
    false,
  ],
])("verify %j", (text, lines, hasProse) => {
  const { commands, prose } = readVerify(text, project());
  expect([commands.map(({ line }) => line), prose !== undefined]).toEqual([lines, hasProse]);
});

test.each(["cd ../other && npm test", "cd /srv/code/api && npm test", "test -f /Users/ada/Desktop/notes.txt"])(
  "%s is refused",
  (line) => {
    expect(() => readVerify(auto(line), project())).toThrow(UnusableLine);
  },
);

/** Runs a line on good and on broken work. The broken `npm` prints what a hasty search would take for success. */
function shell() {
  const { PATH } = withPrograms({
    npm: 'echo "2 passed"; seq 30000; [ -f good.txt ] || { echo "1 failed: error"; exit 1; }',
  });
  const [good, broken] = [tempDir(), tempDir()];
  writeFiles(good, { "good.txt": "", "a.txt": "new\n" });
  writeFiles(broken, { "a.txt": "old\n" });
  const passesIn = (cwd, line) => spawnSync("bash", ["-c", line], { cwd, env: { PATH }, stdio: "ignore" }).status === 0;
  return (line, red) => [good, broken].map((cwd) => passesIn(cwd, withVerdict(line, red && { shown: false }).line));
}

test("each idiom passes good work and fails broken work", () => {
  const verdicts = shell();
  const lines = [
    "npm test 2>&1 | grep -q passed",
    "npm test |& grep '2 passed' && echo OK",
    'npm test 2>&1 | grep -E "passed|failed"',
    "npm run build 2>&1 | grep -c error",
    "npm run build 2>&1 | grep -v noise | head",
    "npm run build 2>&1 | grep error || echo 'No errors'",
    "! npm run build | grep -q error",
    "npm test | tee out.log",
    'npm test; echo "exit: $?"',
    "npm test | tail -1; test $? -eq 0",
    "npm test || { echo FAIL; exit 1; }; echo OK",
    "npm test || exit 0",
    "rm none 2>/dev/null || true; npm test",
    "[ -f .env ] && source .env; npm test",
    "sleep 0 & npm test; kill $! 2>/dev/null || true",
    "bash -c 'npm test | tail -5'",
    "(npm test; echo done) | tail",
    "cat a.txt | grep -q new",
    "echo $(cat a.txt) | grep -q new || echo FAIL",
    "grep new a.txt | head -1",
    "grep -q old a.txt && echo FAIL || echo PASS",
    "grep old a.txt || echo 'CLEAN: none left'",
    "grep -q old a.txt && exit 1",
    "grep -q old a.txt && exit 1; echo OK",
    "[[ -f good.txt ]] && echo found || echo missing",
    "if grep -q old a.txt; then echo 'still there'; else echo OK; fi",
    "if npm test | tail -1; then echo PASS; else exit 1; fi",
    "for f in good a; do test -f $f.txt && echo ok || echo MISSING; done",
    "node - <<'END'\nrequire('fs').statSync('good.txt')\nEND\necho done",
  ];
  expect(lines.filter((line) => String(verdicts(line)) !== "true,false")).toEqual([]);
});

test("a test that must fail is known as one, however that is written", () => {
  const verdicts = shell();
  const explicit = [
    "! npm test",
    "npm test; test $? -ne 0",
    "npm test 2>&1 | grep -q failed && echo RED",
    "npm test || echo 'expected to fail'",
    "npm test && exit 1 || exit 0",
    "if npm test; then exit 1; fi",
  ];
  for (const line of explicit) {
    expect([line, verdicts(line), withVerdict(line).mustFail]).toEqual([line, [false, true], [["npm", "test"]]]);
  }
  for (const line of [...explicit, "npm test 2>&1 | tail -20", "npm test || true"]) {
    expect([line, verdicts(line, true)]).toEqual([line, [false, true]]);
  }
});

test.each([
  ["Write failing tests for the parser", "", true],
  ["Add parser specs", "They currently fail. All existing tests pass.", true],
  ["RED, then GREEN: the parser", "", false],
  ["Fix the failing tests", "", false],
  ["Add a drift test", "The test fails if the value drifts", false],
  ["Write tests (RED)", "All new tests pass", false],
])("the task %j with %j ends red: %s", (title, done, red) => expect(saysTestsFail(title, done)).toBe(red));

test("no way of hiding an exit code, in any combination, hides it", async () => {
  const verdicts = shell();
  const check = fc.constantFrom("npm test 2>&1", "test -f good.txt", "grep -q new a.txt");
  const pipe = fc.constantFrom("", " | tail -5", " | head", " | cat | tail -n 1");
  const fallback = fc.constantFrom("", " || true", " || echo FAIL", " && echo PASS || echo FAIL", " || :");
  const around = fc.constantFrom(
    "@",
    "@; echo done",
    "( @ )",
    "test -f a.txt && @",
    "@\ntest -f a.txt",
    "{ @; } | tail",
    "for i in 1 2; do @; done",
  );
  const holds = (command, piped, orElse, wrappers) => {
    const line = wrappers.reduce((inner, outer) => outer.replace("@", inner), command + piped + orElse);
    expect([line, verdicts(line)]).toEqual([line, [true, false]]);
  };
  await fc.assert(fc.property(check, pipe, fallback, fc.array(around, { maxLength: 2 }), holds), {
    seed: 14,
    numRuns: 120,
  });
});

test("any text is read or refused", async () => {
  const piece = fc.constantFrom(
    ..."npm test,grep x,cd /a/b,cd ..,echo FAIL,tail,if,then,fi,!,|,||,&&,;,&,(,),{,},',\",`,$(,<<E,\n,&amp;".split(
      ",",
    ),
  );
  const reads = (pieces, marked) => {
    try {
      const { commands } = readVerify(marked ? auto(pieces.join(" ")) : pieces.join(" "), project());
      return commands.every(({ line }) => line.trim() !== "");
    } catch (error) {
      return error instanceof UnusableLine;
    }
  };
  await fc.assert(fc.property(fc.array(piece, { maxLength: 9 }), fc.boolean(), reads), { seed: 14, numRuns: 3000 });
});
