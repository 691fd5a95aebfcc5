import type { Page } from "playwright-core";
import { z } from "zod";
import type { PlaywrightTools } from "../browser/mcp-playwright.ts";
import { journeyStep } from "../recipe/schema/journey.ts";
import { findName } from "./naming.ts";
import type { TrailEntry } from "./trail.ts";

const MARK = "hedera-harness.target";

const UNRECORDABLE: Record<string, string> = {
  browser_drag: "dragging",
  browser_drop: "dropping",
  browser_file_upload: "uploading a file",
  browser_resize: "resizing the window",
  browser_emulate_media: "emulating media features",
};

const field = z.object({ target: z.string(), type: z.string(), value: z.string() });
const callInput = z
  .object({
    target: z.string(),
    text: z.string(),
    submit: z.boolean(),
    key: z.string(),
    values: z.array(z.string()),
    fields: z.array(field),
    action: z.string(),
    doubleClick: z.boolean(),
    button: z.string(),
    modifiers: z.array(z.string()),
  })
  .partial()
  .catch({});

/** Puts a browser tool call into a journey's words. Call it first, while the element is still on the page. */
export async function transcribe(
  playwright: PlaywrightTools,
  page: Page,
  call: { name: string; input: Record<string, unknown>; signal: AbortSignal },
): Promise<TrailEntry[]> {
  const input = callInput.parse(call.input);
  const gap = (what: string): TrailEntry => ({ kind: "gap", what });
  const action = (step: object): TrailEntry => ({ kind: "action", step: journeyStep.parse(step) });

  const on = async (verb: string, target = input.target, rest: object = {}): Promise<TrailEntry> => {
    // Only Playwright MCP knows all its ways of writing a target, so it is asked to point the element out.
    const point = `(element) => { globalThis[Symbol.for("${MARK}")] = element; }`;
    const { isError } = await playwright.call("browser_evaluate", { target, function: point }, call.signal);
    if (isError) return gap("an element that could not be found");
    const element = await page.evaluateHandle((mark): Element | undefined => {
      const marked = Reflect.get(globalThis, Symbol.for(mark));
      Reflect.deleteProperty(globalThis, Symbol.for(mark));
      return marked;
    }, MARK);
    const found = await findName(page, verb === "click" || verb === "hover" ? "control" : "field", element);
    return found
      ? action({ [verb]: found.name, ...rest, ...found.which })
      : gap("an element with no label, text or id");
  };

  switch (call.name) {
    case "browser_click": {
      const plain = !input.doubleClick && (input.button ?? "left") === "left" && !input.modifiers?.length;
      return [plain ? await on("click") : gap("a double, right or modified click")];
    }
    case "browser_navigate_back":
      return [action({ back: true })];
    case "browser_hover":
      return [await on("hover")];
    case "browser_type":
      return [
        await on("fill", input.target, { with: input.text }),
        ...(input.submit ? [action({ press: "Enter" })] : []),
      ];
    case "browser_press_key":
      return [action({ press: input.key })];
    case "browser_select_option":
      return [
        input.values?.length === 1
          ? await on("select", input.target, { with: input.values[0] })
          : gap("a multiple choice"),
      ];
    case "browser_fill_form": {
      const entries: TrailEntry[] = [];
      for (const { target, type, value } of input.fields ?? []) {
        if (type === "checkbox" || type === "radio")
          entries.push(await on(value === "true" ? "check" : "uncheck", target));
        else entries.push(await on(type === "combobox" ? "select" : "fill", target, { with: value }));
      }
      return entries;
    }
    case "browser_tabs":
      return input.action === "list" ? [] : [gap("changing tabs")];
    default: {
      const what = UNRECORDABLE[call.name];
      return what ? [gap(what)] : [];
    }
  }
}
