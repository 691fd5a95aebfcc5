import { escapeMarkup } from "../../core/plain.ts";

/** Text that is already HTML. Whatever else goes into a template is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

export function html(strings: TemplateStringsArray, ...values: Content[]): Markup {
  // The templates' own indentation would only add weight.
  const parts = strings.map((literal, index) => literal.replace(/\n +/g, "\n") + render(values[index]));
  return new Markup(parts.join(""));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join("");
  return content === undefined || content === false ? "" : escapeMarkup(String(content));
}
