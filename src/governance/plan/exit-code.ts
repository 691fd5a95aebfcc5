// Plans are written for an agent that reads a command's output. The harness reads only the exit code.
import { type AndOr, type If, type PipelineNode, parse, type Statement } from "unbash";
import { simpleCommands } from "../../core/shell.ts";
import { singleQuoted } from "../../core/text.ts";
import { Edits, type Span } from "./edits.ts";
import { seeksFailure, type Tone, toneOf } from "./messages.ts";
import { isChecker, type Purpose, purposeOf } from "./programs.ts";

export interface Verdict {
  line: string;
  /** The commands in it that run the project's code and must fail, each as its words. */
  mustFail: string[][];
}

/** Set for a task whose words say that its new tests fail. `shown`: one of its commands now demands that. */
export interface RedTask {
  shown: boolean;
}

type Node = PipelineNode | AndOr;

const DISPLAYS = /^(head|tail|cat|tee|less|more|sort|uniq|cut|tr|column|nl|wc|sed|awk(?!.*\bexit\b))( |$)/s;
const FAILS = /^(false|exit [1-9])/;
const STATUS_IS_FAILURE = /\$\S+ +((-ne|!=|-gt) +"?0|(-eq|==?) +"?1)\b/;
const RUNS_A_FILE = /^((node|tsx|python3?|ruby|sh|bash) (?!-[ecpm] )|\.\/)/;

const runsCode = (words: string[]): boolean => purposeOf(words) === "other" || isChecker(purposeOf(words));

/** The line, changed so that its exit code is the verdict that its author meant. Absent: it has no such verdict. */
export function withVerdict(source: string, red?: RedTask): Verdict | undefined {
  const rewriter = new Rewriter(source, red);
  rewriter.list(parse(source).commands);
  const line = rewriter.edits.result();
  const { judges, neverEnds, mustFail } = rewriter;
  return judges && !neverEnds && simpleCommands(line) ? { line, mustFail } : undefined;
}

/** Each method mends a part of the line, and says whether that part's exit code now counts. */
class Rewriter {
  readonly edits: Edits;
  judges = false;
  neverEnds = false;
  readonly mustFail: string[][] = [];
  /** The last code whose `$?` the line reads, to draw its own conclusion. */
  private statusOf: Node | undefined;

  constructor(
    source: string,
    private readonly red: RedTask | undefined,
  ) {
    this.edits = new Edits(source);
  }

  /** `a; b` hides a failure of `a`, and so does a loop. */
  list(statements: readonly Statement[], inLoop = false): boolean {
    let counts = false;
    for (const [at, { command, background }] of statements.entries()) {
      if (background) continue;
      const next = statements[at + 1]?.command;
      const isRead = !!next && /\$\?|PIPESTATUS/.test(this.edits.textOf(next)) && !this.isMessage(next);
      if (isRead && this.runsCode(command)) this.statusOf = command;
      // A count in the middle of a line is there to be read, and may well be meant to be 0.
      if (next && !this.isMessage(next) && /^grep -\w*c[^|&]*$/.test(this.edits.textOf(command))) continue;
      if (!this.node(command, !!next || inLoop) || isRead) continue;
      const exits =
        command.type === "AndOr" && /\|\| (exit \d+|\{[^{}]*exit \d+; \})$/.test(this.edits.textOf(command));
      if ((next || inLoop) && !exits) this.edits.insert(command.end, " || exit");
      counts = true;
    }
    return counts;
  }

  private node(node: Node, moreFollows = false, negate = false): boolean {
    switch (node.type) {
      case "AndOr":
        return this.chain(node, moreFollows);
      case "Pipeline":
      case "Command":
      case "TestCommand":
        return this.pipeline(node, negate);
      case "Redirected":
        return this.node(node.command, moreFollows, negate);
      case "Subshell":
      case "BraceGroup":
        return negate ? this.negated(node) : this.list(node.body.commands);
      case "For":
      case "While":
        this.list(node.body.commands, true);
        return false;
      case "If":
        return this.conditional(node);
      default:
        this.judges ||= node.type !== "Function";
        return negate ? this.negated(node) : false;
    }
  }

  /** `a && echo PASS || echo FAIL` becomes `a && echo PASS`, and `a && echo FAIL || echo PASS` becomes `! a`. */
  private chain({ commands, operators }: AndOr, moreFollows: boolean): boolean {
    let counts = false;
    for (let at = 0; at < commands.length; at++) {
      const subject = commands[at] as PipelineNode;
      let last = at;
      const take = (operator: string, fits: (node: Node) => boolean): Node[] => {
        const from = last;
        while (operators[last] === operator && fits(commands[last + 1] as Node)) last++;
        return commands.slice(from + 1, last + 1);
      };
      const onSuccess = take("&&", (node) => this.isMessage(node) || this.onlyFails(node));
      const onFailure = take("||", (node) => this.isMessage(node));
      const end = (commands[last] as Node).end;
      const guards = onSuccess.some((node) => this.onlyFails(node));
      const purpose = this.purpose(subject);
      const meaning = guards ? "fails" : this.meaning(subject, onSuccess, onFailure.length > 0 ? onFailure : undefined);
      at = last;

      if (purpose === "chore" || purpose === "message") {
        // `test -f .env && source .env` is a condition, and no check.
        if (last === commands.length - 1 && moreFollows && !commands.some((node) => this.runsCode(node))) return false;
      } else if (guards && moreFollows && onFailure.length === 0) {
        this.judges = true;
        if (this.runsCode(subject) && !this.edits.textOf(subject).includes("|")) this.demandsFailure(subject);
        return false;
      } else if (meaning === "unclear") {
        this.edits.replace({ pos: subject.pos, end }, "true");
      } else if (meaning === "fails") {
        this.edits.replace({ pos: subject.end, end }, "");
        counts = this.node(subject, false, true) || counts;
      } else {
        if (onFailure.length > 0) this.edits.replace({ pos: (onSuccess.at(-1) ?? subject).end, end }, "");
        // An `exit` inside braces would skip the alternative that comes after them.
        const hasAlternative = subject.type === "BraceGroup" && operators.slice(last).includes("||");
        this.judges ||= hasAlternative;
        counts = hasAlternative || this.node(subject) || counts;
      }
    }
    return counts;
  }

  /** What the messages on either side say that the subject should do. */
  private meaning(subject: Node, onSuccess: Node[], onFailure?: Node[]): "passes" | "fails" | "unclear" {
    const [success, failure] = [this.tone(onSuccess), this.tone(onFailure ?? [])];
    if (success === "bad" && failure !== "bad") return "fails";
    if (!onFailure || success === "good" || success === "red" || failure === "bad") return "passes";
    if (failure === "red") return "fails";
    const stages = subject.type === "Pipeline" ? subject.commands : [subject];
    const search = stages.findLast((stage) => this.purpose(stage) === "search");
    if (failure === "good") return search || !this.runsCode(subject) ? "fails" : "passes";
    if (!search || isChecker(this.purpose(subject))) return "passes";
    // `grep old file || true` may hope for a match, or for none.
    return failure === "absent" || !this.isQuiet(search) ? "unclear" : "passes";
  }

  /** An `if` that only prints becomes its condition. */
  private conditional(node: If): boolean {
    const branches = [node.then, ...node.elif.map(({ then }) => then), ...(node.else ? [node.else] : [])];
    const [then = [], otherwise = []] = branches.map(({ commands }) => commands.map(({ command }) => command));
    const condition = node.clause.commands.length === 1 ? node.clause.commands[0]?.command : undefined;
    if (condition && node.elif.length === 0 && [...then, ...otherwise].every((each) => this.isMessage(each))) {
      const meaning = this.meaning(condition, then, otherwise);
      if (meaning === "unclear") return false;
      const negate = meaning === "fails";
      this.edits.replace({ pos: node.pos, end: condition.pos }, "");
      this.edits.replace({ pos: condition.end, end: node.end }, "");
      return negate && condition.type === "AndOr" ? this.negated(condition) : this.node(condition, false, negate);
    }
    if (condition?.type === "Command" || condition?.type === "Pipeline") {
      const isGuard = then.some((each) => this.onlyFails(each));
      if (isGuard && condition.type === "Command" && this.runsCode(condition)) this.demandsFailure(condition);
      else if (condition.type === "Pipeline") this.trim(condition.commands, this.shownPart(condition.commands));
    }
    return branches.map(({ commands }) => this.list(commands)).includes(true);
  }

  private pipeline(node: PipelineNode, negate: boolean): boolean {
    const stages = node.type === "Pipeline" ? node.commands : [node];
    const negation = node.type === "Pipeline" ? node.prefixes.find(({ type }) => type === "Negation") : undefined;
    const [first] = stages;
    if (!first) return false;
    const purpose = this.purpose(first);
    let isNegated = negate !== !!negation;
    let kept = this.shownPart(stages);
    // `tsc` prints only errors, so a search for a file's name hopes to find none.
    isNegated ||= this.picksTypeErrors(stages, kept);
    if (isChecker(purpose) && !isNegated) kept = this.readSearch(stages, kept, purpose);
    const dropped = stages.slice(kept).map((stage) => this.words(stage).join(" "));
    this.neverEnds ||= purpose === "server";
    // Only its author knows what the count should be.
    if (!this.runsCode(first) && dropped.some((text) => /^wc\b/.test(text))) return false;

    if (kept === 1 && !isNegated && this.red && !this.statusOf && this.runsTests(first)) {
      // Of a second test command, no one can tell whether it holds new tests or old ones.
      if (this.red.shown) this.edits.replace(node, "true");
      if (this.red.shown) return false;
      isNegated = true;
    }
    if (isNegated !== !!negation) this.edits.replace({ pos: node.pos, end: first.pos }, isNegated ? "! " : "");
    if (isNegated && kept === 1 && this.runsCode(first)) this.demandsFailure(first);
    if (!isNegated && this.statusOf && STATUS_IS_FAILURE.test(this.edits.textOf(node)))
      this.demandsFailure(this.statusOf);

    const savesOutput = dropped.some((text) => /^tee .*[^-]/.test(text) && !isNegated);
    const alsoSearched =
      kept > 1 && isChecker(purpose) && !isNegated && this.mustFail.length === 0 && this.endsInMatch(stages, kept);
    if (savesOutput || alsoSearched) this.requireFirst(stages, savesOutput ? stages.length : kept);
    else this.trim(stages, kept);

    if (kept === 1 && first.type !== "Command" && first.type !== "TestCommand" && !isNegated) return this.node(first);
    return this.simple(stages[kept - 1] as Node);
  }

  /** How many stages are left without those at the end that only shape the output. */
  private shownPart(stages: readonly Node[]): number {
    return stages.findLastIndex((stage, at) => at === 0 || !DISPLAYS.test(this.words(stage).join(" "))) + 1;
  }

  /** `npm test | grep …` picks lines to read, unless it names what a success prints, or quietly awaits a failure. */
  private readSearch(stages: readonly Node[], kept: number, purpose: Purpose): number {
    if (kept === 1 || !this.endsInMatch(stages, kept)) return kept;
    const search = stages[kept - 1] as Node;
    const words = this.words(search);
    const [isQuiet, seeks] = [this.isQuiet(search), seeksFailure(words.slice(1).join(" "))];
    const excludes = words.some((word) => /^-[a-zA-Z]*v/.test(word));
    const isRed = purpose === "tests" && !!this.red;
    if (purpose === "tests" && seeks && !excludes && (isRed || (isQuiet && !/pass/i.test(words.join(" "))))) {
      this.demandsFailure(stages[0] as Node);
      return kept;
    }
    return isRed || seeks || excludes || kept < stages.length || (purpose === "lint" && !isQuiet) ? 1 : kept;
  }

  private picksTypeErrors([first, search]: readonly Node[], kept: number): boolean {
    if (!first || !search || kept !== 2 || !this.words(first).includes("tsc")) return false;
    const words = this.words(search).slice(1).join(" ");
    return this.purpose(search) === "search" && !seeksFailure(words) && !/(^| )-\w*[qvc]/.test(words);
  }

  /** The last stage looks for a match in the first one's output, and not in a count of it. */
  private endsInMatch(stages: readonly Node[], kept: number): boolean {
    const counts = stages
      .slice(1, kept - 1)
      .some((stage) => /^(wc|\w*grep (.* )?-\w*c)/.test(this.words(stage).join(" ")));
    return !counts && this.purpose(stages[kept - 1] as Node) === "search";
  }

  private trim(stages: readonly Node[], kept: number): void {
    this.edits.replace({ pos: (stages[kept - 1] as Node).end, end: (stages.at(-1) as Node).end }, "");
  }

  /** `pipefail` would not do: `grep -q` stops reading at its first match, which kills the first stage. */
  private requireFirst(stages: readonly Node[], kept: number): void {
    const [first, second] = stages as [Node, Node];
    const merges = this.edits.source.slice(first.end, second.pos).includes("|&") ? " 2>&1" : "";
    this.edits.insert(first.pos, "{ out=$( ");
    this.edits.replace({ pos: first.end, end: second.pos }, `${merges}); code=$?; echo "$out"; echo "$out" | `);
    this.edits.replace(
      { pos: (stages[kept - 1] as Node).end, end: (stages.at(-1) as Node).end },
      " && [ $code = 0 ]; }",
    );
  }

  private simple(node: Node): boolean {
    const text = this.edits.textOf(node);
    const [program, flag, script] = node.type === "Command" ? [node.name, ...node.args] : [];
    if (/^(ba)?sh$/.test(program?.text ?? "") && /^-l?c$/.test(flag?.text ?? "") && script?.type === "Word") {
      // Within double quotes, the outer shell fills in the variables.
      if (script.text.startsWith("'") || !/[$`]/.test(script.text)) {
        const inner = withVerdict(script.value, this.red);
        if (inner && inner.line !== script.value) this.edits.replace(script, singleQuoted(inner.line));
        this.mustFail.push(...(inner?.mustFail ?? []));
        this.judges ||= !!inner;
        return !!inner;
      }
    }
    if (node.type === "Command" && !node.name) return false;
    const purpose = this.purpose(node);
    // `node -e "console.log(ok ? 'PASS' : 'FAIL')"`
    const onlyPrints = purpose === "other" && / -[ecp] .*\bFAIL/s.test(text) && !/exit|throw|raise|assert/.test(text);
    const counts = purpose !== "message" && purpose !== "chore" && !/^exit( 0)?$/.test(text);
    this.judges ||= counts && !onlyPrints && !/^(cd|pushd|popd)\b/.test(text);
    return counts;
  }

  private negated(node: Span): boolean {
    this.edits.insert(node.pos, "! { ");
    this.edits.insert(node.end, "; }");
    if (this.runsCode(node)) this.demandsFailure(node);
    this.judges = true;
    return true;
  }

  private demandsFailure(node: Span): void {
    this.mustFail.push(...this.commands(node).filter(runsCode));
    if (this.red) this.red.shown = true;
  }

  private commands(node: Span): string[][] {
    // A here-document's body lies outside its command, which then does not parse alone.
    const text = this.edits.textOf(node);
    return simpleCommands(text) ?? [text.split(/\s+/)];
  }

  /** A command's own words. Those of a `$(…)` inside it come first in the parser's list. */
  private words(node: Node): string[] {
    if (node.type === "Pipeline") return node.commands[0] ? this.words(node.commands[0]) : [];
    return node.type === "TestCommand" ? ["test"] : (this.commands(node).at(-1) ?? []);
  }

  private purpose(node: Node): Purpose {
    if (node.type === "Pipeline" && this.shownPart(node.commands) > 1) {
      const purpose = this.purpose(node.commands[0] as Node);
      return purpose === "message" || purpose === "chore" ? "inspect" : purpose;
    }
    const isGroup = node.type !== "Command" && node.type !== "Pipeline" && node.type !== "TestCommand";
    if (!isGroup) return purposeOf(this.words(node));
    const purposes = this.commands(node).map(purposeOf);
    return (
      purposes.find(isChecker) ?? (purposes.every((each) => each === "chore" || each === "message") ? "chore" : "other")
    );
  }

  private runsCode(node: Span): boolean {
    return this.commands(node).some(runsCode);
  }

  private runsTests(node: Node): boolean {
    const purpose = this.purpose(node);
    return (
      node.type === "Command" &&
      (purpose === "tests" || (purpose === "other" && RUNS_A_FILE.test(this.words(node).join(" "))))
    );
  }

  private isQuiet(search: Node): boolean {
    return (
      this.words(search).some((word) => /^-[a-zA-Z]*q|^--quiet$/.test(word)) ||
      /> *\/dev\/null/.test(this.edits.textOf(search).replace(/2> *\S+/, ""))
    );
  }

  private isMessage(node: Node): boolean {
    if (node.type === "Command")
      return !!node.name && /^(echo|printf|true|:|exit( 0)$)( |$)/.test(this.words(node).join(" "));
    const isGroup = node.type === "Subshell" || node.type === "BraceGroup";
    return (
      isGroup && this.commands(node).every((words) => purposeOf(words) === "message" || words.join(" ") === "exit 0")
    );
  }

  /** `exit 1`, or `{ echo FAIL; exit 1; }`. */
  private onlyFails(node: Node): boolean {
    const rest = this.commands(node).filter((words) => purposeOf(words) !== "message");
    return rest.length === 1 && FAILS.test(rest.flat().join(" ")) && node.type !== "If";
  }

  private tone(messages: readonly Node[]): Tone {
    return toneOf(messages.flatMap((node) => this.commands(node).flatMap((words) => words.slice(1))).join(" "));
  }
}
