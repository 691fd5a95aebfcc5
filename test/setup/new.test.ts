import { expect, test } from "vitest";
import { page, webApp } from "../rig/app.ts";
import { go, gradesOf, report, SCRIPTED_EVALUATOR, see, withEvaluator } from "../rig/evaluation.ts";
import { createProject } from "../rig/project.ts";

const says = (answer) => ({ sh: `cat <<'END'\nHere it is.\n\`\`\`json\n${JSON.stringify(answer)}\n\`\`\`\nEND` });

/** A feature that adds `<name>.txt`, which needs no browser. */
const fileFeature = (name) => ({
  name,
  increments: [
    {
      title: `Add ${name}`,
      brief: `Add a file, so that \`test -s ${name}.txt\` passes.`,
      commands: [{ name, command: `test -s ${name}.txt` }],
    },
  ],
});

const pageIncrement = (id, name) => ({
  title: `The ${name} page`,
  brief: `\`/${name}\` shows "All about ${name}".`,
  assumptions: ["It needs no wallet."],
  assertions: [{ id, statement: `The page tells of ${name}.`, route: `/${name}` }],
  routes: [{ path: `/${name}`, expect: { visibleText: [`All about ${name}`] } }],
});

test("an idea becomes increments that plain run grades, and their proofs hold after a squash merge", async () => {
  const app = await webApp({
    files: { ".harness/prd.md": null },
    recipe: { agent: "claude", validator: SCRIPTED_EVALUATOR },
  });
  const turns = [
    says({ name: "Sea state", increments: [pageIncrement("C1", "tides"), pageIncrement("C2", "wind")] }),
    { write: { "pages/tides.html": page("All about tides") } },
    { write: { "pages/wind.html": page("All about wind") } },
    says(fileFeature("moon")),
  ];
  const project = withEvaluator(createProject({ ...app, turns }));
  project.evaluator({
    C1: [go("/tides"), see("All about tides"), report()],
    C2: [go("/wind"), see("All about wind"), report()],
  });

  expect((await project.cli(["new", "tides and {{wind}}"])).stdout).toContain("Next: hedera-harness run\n");
  expect(project.calls()[0].prompt).toMatch(/Ask no questions.*tides and \{\{wind\}\}/s);
  expect(project.git("status", "--porcelain")).toBe("?? .harness/features/");
  expect(project.read(".harness/features/01-sea-state/1-the-tides-page.md")).toContain(
    "## Assumptions\n\n- It needs no wallet.",
  );

  const run = await project.cli(["run", "--json"]);
  expect(gradesOf(run)).toEqual([{ C1: "judged pass" }, { C1: "replayed pass", C2: "judged pass" }]);
  const visited = run.events.filter(({ type }) => type === "route.checked").map(({ path }) => path);
  expect(visited).toEqual(["/", "/tides", "/", "/tides", "/wind"]);
  expect(project.calls()[2].prompt).toContain('`/wind` shows "All about wind"');

  const branch = project.git("branch", "--show-current");
  project.git("switch", "main");
  project.git("merge", "--squash", branch);
  project.commit();
  expect((await project.cli(["run"])).stderr).toContain("Every feature is delivered");

  await project.cli(["new", "the moon"]);
  expect(project.calls()[3].prompt).toContain("The page tells of wind.");
  const validation = await project.cli(["validate", "--json"]);
  expect([validation.code, gradesOf(validation)]).toEqual([0, [{ C1: "replayed pass", C2: "replayed pass" }]]);
});

test("of two waiting features run builds the one that is named, and then plain run takes the other", async () => {
  const project = createProject({
    turns: [
      says(fileFeature("sun")),
      says(fileFeature("moon")),
      { write: { "other.txt": "wrong" } },
      { write: { "sun.txt": "up" } },
      { write: { "moon.txt": "full" } },
    ],
  });
  await project.cli(["new", "the sun"]);
  expect((await project.cli(["new", "the moon"])).stdout).toContain("Next: hedera-harness run moon\n");
  const refused = await project.cli(["run"]);
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/run sun\n.*run moon/)]);

  expect((await project.cli(["run", "sun", "--max-attempts", "1"])).code).toBe(1);
  expect((await project.cli(["run"])).code).toBe(0);
  expect(project.git("branch", "--show-current")).toMatch(/^harness\/run-sun-/);
  expect(project.git("status", "--porcelain")).toBe("?? .harness/features/02-moon/");

  expect((await project.cli(["run"])).code).toBe(0);
  expect(project.git("branch", "--show-current")).toMatch(/^harness\/run-moon-/);
  expect([project.read("sun.txt"), project.read("moon.txt")]).toEqual(["up", "full"]);

  project.write({ ".harness/prd.md": "Add the stars, in my own words.\n" });
  expect((await project.cli(["doctor", "--recipe-only"])).stdout).toContain(".harness/spec.yaml is valid");
});

test("a bad answer goes back once with its place, and the same command carries on from the second", async () => {
  const [increment] = fileFeature("sun").increments;
  const unnamed = { name: "sun", increments: [{ ...increment, brief: "A brief worth keeping." }] };
  const project = createProject({ turns: [says(unnamed), says(unnamed), says(fileFeature("../sun"))] });

  const failed = await project.cli(["new", "the sun"]);
  expect([failed.code, project.calls().length, project.git("status", "--porcelain")]).toEqual([3, 2, ""]);
  expect(project.calls()[1].prompt).toMatch(/answer\.json:8:9 +increments\[0\]\.commands\[0\]: the brief must name/);

  expect((await project.cli(["new", "the sun"])).code).toBe(0);
  expect(project.calls()[2].prompt).toContain("A brief worth keeping.");
  expect(project.exists(".harness/features/01-sun/feature.yaml")).toBe(true);
});

test("with no recipe it says to run init", async () => {
  const { code, stderr } = await createProject({ files: { ".harness/spec.yaml": null } }).cli(["new", "the sun"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("hedera-harness init")]);
});
