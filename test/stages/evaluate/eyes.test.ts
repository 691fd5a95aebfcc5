import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { click, go, gradedProject, gradesOf, report, see, steps } from "../../rig/evaluation.ts";
import { notices, ofType } from "../../rig/feature.ts";

const links = (kind) => ["One", "Two", "Three", "Four"].map((name) => `<a href="/">${kind} ${name}</a>`).join("");
const framed = (body) =>
  `<!doctype html><title>Notes</title><nav>${links("Menu")}</nav><main>${body}</main><footer>${links("Legal")}</footer>`;

/** Saving asks the server for `/`, which answers at once. */
const notesPage = ({ stores = true, api = "/" } = {}) =>
  framed(`<h1>Notes of the day</h1><label>Note <input id=note></label><label>Amount <input id=amount type=number></label>
<button id=save>Save</button><button onclick="confirm('Sure?') && show([])">Clear</button><p id=state></p><ul id=list></ul>
<script>
let notes;
const show = (all) => { notes = all; list.innerHTML = all.toSorted().map((each) => "<li>" + each).join(""); };
show(JSON.parse(localStorage.notes ?? "[]"));
save.onclick = async () => {
  [state.textContent, save.disabled] = ["Saving…", true];
  const { ok } = await fetch("${api}");
  if (ok) show([...notes, note.value + amount.value]);
  ${stores ? "localStorage.notes = JSON.stringify(notes);" : ""}
  [state.textContent, save.disabled] = [ok ? "Stored" : "", false];
};
</script>`);

const add = (note, more = {}) => [
  { fill: "Note", with: note },
  { click: "Save", ...more },
];
const home = framed("<p>Welcome to the coast</p>");
const open = { goto: "/notes" };
const pass = { pass: "It holds." };

test("passing states, order and reloads are graded and proved, and weak proofs are marked", async () => {
  const project = await gradedProject({
    assertions: {
      loading: "While a note is saved, a loading state shows.",
      sorted: "Notes are in order and survive a reload.",
      old: "The home page welcomes.",
      copy: "Another page welcomes.",
      absent: "No error shows.",
    },
    files: { "pages/index.html": home },
    smoke: { routes: [{ path: "/copy" }] },
    turns: [{ write: { "pages/notes.html": notesPage(), "pages/copy.html": `${home}<p>Again</p>` } }],
  });
  const held = [{ see: "Saving…" }, { see: "Save", enabled: false }, { release: true }, { see: "Stored" }];
  const lasting = [{ reload: true }, { order: ["Amy", "Zed"] }, { see: "li", by: "selector", count: 2 }];
  project.evaluator({
    loading: [steps([open]), steps([open, ...add("Zed", { hold: true }), ...held], pass)],
    sorted: [
      steps([open, { fill: "Note", with: "  " }, ...add("Zed"), { see: "Stored" }, ...add("Amy")], { fresh: true }),
      steps([{ saw: "Saving…" }, ...lasting], pass),
    ],
    old: [steps([{ goto: "/" }, { see: "Welcome to the coast" }], pass)],
    copy: [steps([{ goto: "/copy" }, { see: "Welcome to the coast" }], pass)],
    absent: [steps([open, { notSee: "Error" }], pass)],
  });
  const run = await project.cli(["run", "--json"]);

  const [{ tools, calls, prompt }, ...again] = project.evaluations();
  expect([run.code, again, calls.filter(({ isError }) => isError)]).toEqual([0, [], []]);
  expect(prompt).toContain("A pass needs an action, a reload");
  // The mirror node's tool may join them.
  expect(JSON.stringify(tools).length).toBeLessThan(9300);
  expect(calls.filter(({ text }) => /Menu One|Legal Four/.test(text))).toEqual([calls[0]]);
  expect(calls[2].text).toContain('Shown for a moment after the last action: "Saving…"');

  const weakness = { old: expect.stringContaining("before the work"), absent: expect.stringContaining("absent text") };
  const proofs = readdirSync(join(project.dir, ".harness/proofs")).map((name) =>
    parse(project.read(`.harness/proofs/${name}`)),
  );
  expect(proofs).toHaveLength(5);
  expect(Object.fromEntries(proofs.map(({ assertion, weak }) => [assertion.id, weak]))).toEqual(weakness);
  const graded = ofType(run, "assertion.graded");
  expect(Object.fromEntries(graded.map(({ assertion, weak }) => [assertion, weak]))).toEqual(weakness);
  expect(notices(run, "warning").filter(({ message }) => message.includes("is weak"))).toHaveLength(2);
  // The notes page has new words, and /copy was not found in the baseline.
  expect(notices(run, "note").map(({ message }) => message)).toContainEqual(expect.stringContaining("Trying 1 new"));
  expect([project.git("status", "--porcelain"), project.read("pages/notes.html")]).toEqual(["", notesPage()]);

  project.write({ "pages/notes.html": notesPage({ api: "/api/notes?key=1" }) });
  const broken = await project.cli(["validate", "--json"]);
  expect(gradesOf(broken)).toEqual([
    {
      loading: "replayed fail",
      sorted: "replayed fail",
      old: "replayed pass",
      copy: "replayed pass",
      absent: "replayed pass",
    },
  ]);
  expect(broken.open[0].message).toContain('(see "Stored") failed after GET /api/notes answered 404');
});

test("behaviour needs an action, F5 really reloads, and only a slip can be withdrawn", async () => {
  const project = await gradedProject({
    assertions: { visit: "A note can be added.", unloaded: "Notes survive a reload.", lost: "A", slip: "B" },
    files: { "pages/notes.html": notesPage({ stores: false }) },
  });
  const fields = [{ target: "#amount", type: "spinbutton", value: 12 }];
  const giveUp = report({ passed: false });
  project.evaluator({
    visit: [go("/notes"), { expect: { saw: "Notes of the day" } }, report(), giveUp],
    unloaded: [steps([open, ...add("Tea"), { see: "Tea" }], pass), giveUp],
    lost: [
      { browser_press_key: { key: "F5" } },
      see("Tea"),
      { expect: { see: "Notes of the day", withdraw: "A slip." } },
      report({ passed: true }),
      giveUp,
    ],
    slip: [
      { browser_fill_form: { fields } },
      click("Save"),
      steps([{ click: "Clear" }, { see: "Storred" }]),
      steps([{ see: "Stored" }, { see: "12", count: 1 }], { ...pass, withdraw: "One r." }),
    ],
  });
  const result = await project.cli(["validate-semantic", "--json"]);

  const [{ calls }] = project.evaluations();
  expect(calls.filter(({ isError }) => isError).map(({ text }) => text)).toEqual([
    expect.stringContaining("claim about behaviour"),
    expect.stringContaining("claim about a reload"),
    expect.stringContaining('see "Tea" does not hold'),
    expect.stringContaining("cannot be withdrawn"),
    expect.stringContaining("Not accepted as a pass"),
    expect.stringMatching(/Stopped at step 2 of 2[\s\S]*A dialog said "Sure\?", and was dismissed/),
  ]);
  expect(gradesOf(result)[0].slip).toBe("judged pass");
  expect(notices(result, "review")).toMatchObject([{ quote: expect.stringContaining('see "Storred"') }]);
});
