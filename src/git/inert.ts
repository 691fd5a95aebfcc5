import { plain } from "../core/plain.ts";
import { oneLine } from "../core/text.ts";

/** One line for a commit message. A code host would act on "Fixes #12", an issue's address or "@name". */
export const inert = (text: string, most?: number): string =>
  oneLine(plain(text), most).replace(/#(?=\d)|(?<!\w)@(?=\w)|\/(?:issues|pull)\/(?=\d)|\bGH-(?=\d)/gi, "$& ");
