import type { Tool as McpTool } from "@modelcontextprotocol/sdk/types.js";

/**
 * The tools of Playwright MCP that are allowed, so that one added by a later version stays out until it has been read.
 * A model pays for the list at every turn, so each has a short description and only the inputs that grading needs.
 */
const LISTED: Record<string, [description: string, inputs: string]> = {
  navigate: ["Open a path of the app. Returns the page with refs.", "url"],
  snapshot: ["The whole page, or one element. Its refs, such as e12, serve as `target` in other tools.", "target"],
  click: ["Click a ref or selector, where browser_steps cannot name it.", "target doubleClick button"],
  type: ["Replace a field's text. `submit` presses Enter; `slowly` types key by key.", "target text submit slowly"],
  select_option: ["Choose options of a dropdown.", "target values"],
  press_key: ["Press a key, such as Escape.", "key"],
  drag: ["Drag one element onto another.", "startTarget endTarget"],
  handle_dialog: ["Answer the alert, confirm or prompt that browser_click opened.", "accept promptText"],
  wait_for: ["Wait for text to come or go, or for `time` seconds.", "text textGone time"],
  find: ["Search a long page's snapshot for text.", "text"],
  take_screenshot: ["A picture of the page or an element, to judge layout and colour.", "target fullPage"],
  evaluate: ["Run a function that reads the page or calls fetch, such as () => document.title.", "function target"],
  console_messages: ["The page's console messages.", "level"],
  network_requests: ["The page's requests, numbered. `filter` is a regular expression.", "filter"],
  network_request: ["Headers or body of one of those requests.", "index part"],
  tabs: ["List, open, close or select a tab.", "action index"],
  resize: ["Resize the window.", "width height"],
  emulate_media: ["Prefer the light or dark scheme.", "colorScheme"],
};
/** Evaluators that know these by name may still call them. */
const UNLISTED = ["navigate_back", "hover", "drop", "fill_form"];

export const LENT_TOOLS = new Set([...Object.keys(LISTED), ...UNLISTED].map((name) => `browser_${name}`));

export function shortList(tools: readonly McpTool[]): McpTool[] {
  return Object.entries(LISTED).flatMap(([short, [description, inputs]]) => {
    const tool = tools.find(({ name }) => name === `browser_${short}`);
    if (!tool) return [];
    const all: Record<string, { description?: string; default?: unknown }> = tool.inputSchema.properties ?? {};
    const kept = Object.entries(all).filter(([name]) => inputs.split(" ").includes(name));
    const properties = Object.fromEntries(kept.map(([name, { description: _long, ...rest }]) => [name, rest]));
    const required = tool.inputSchema.required?.filter((name) => all[name]?.default === undefined);
    return { name: tool.name, description, inputSchema: { type: "object", properties, required } };
  });
}

export const FILL_FORM: McpTool = {
  name: "browser_fill_form",
  description: 'Fill fields by ref. `type` is the role in the snapshot; a check box takes "true" or "false".',
  inputSchema: {
    type: "object",
    properties: {
      fields: {
        type: "array",
        items: {
          type: "object",
          properties: { target: { type: "string" }, type: { type: "string" }, value: { type: "string" } },
          required: ["target", "type", "value"],
        },
      },
    },
    required: ["fields"],
  },
};

/** Playwright MCP takes fewer roles than its own snapshots show. Any that is not chosen or ticked is typed into. */
export function withKnownRoles(fields: unknown): unknown {
  if (!Array.isArray(fields)) return fields;
  const known = new Map(Object.entries({ checkbox: "checkbox", switch: "checkbox", radio: "radio" }));
  known.set("combobox", "combobox").set("listbox", "combobox");
  return fields.map((field) => ({
    name: "field",
    ...field,
    type: known.get(field?.type) ?? "textbox",
    value: field?.value?.toString(),
  }));
}
