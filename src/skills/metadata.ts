import { parseDocument, stringify } from "yaml";
import { z } from "zod";
import { oneLine, slugify } from "../core/text.ts";
import { flag, text } from "../recipe/schema/fields.ts";
import { ENTRY, type SkillFiles } from "./files.ts";
import type { SkillRiskLevel } from "./skill.ts";

export interface ResolvedSkill {
  /** Safe as a folder's name. */
  name: string;
  description: string;
  files: SkillFiles;
  /** A git URL, an absolute path, or `inline`. */
  source: string;
  sha?: string;
  /** Present when a gate had it audited. */
  risk?: SkillRiskLevel;
  harnessDir?: string;
}

const FRONTMATTER = /^---[ \t]*\r?\n([\s\S]*?\n)?---[ \t]*(?:\r?\n|$)/;
const DESCRIPTION_CHARS = 1024;
const frontmatterSchema = z.looseObject({
  name: text.nullish(),
  description: text.nullish(),
  metadata: z.looseObject({ internal: flag.optional() }).optional().catch(undefined),
});

export const isFolderName = (name: string): boolean => /^[A-Za-z0-9](?:[\w.-]{0,78}[\w-])?$/.test(name);

export function parseEntry(content: Uint8Array): { fields: z.output<typeof frontmatterSchema>; body: string } {
  const whole = new TextDecoder().decode(content);
  const [block = "", yaml = ""] = FRONTMATTER.exec(whole) ?? [];
  // Authors often leave a value such as `Use when: x` or `[port] [week]` unquoted, and agents accept that.
  const quoted = yaml.replace(/^([\w-]+):[ \t]+(\S.*)(?=\r?\n(?![ \t]))/gm, (line, key, value) =>
    parseDocument(line).errors.length > 0 ? `${key}: ${JSON.stringify(value)}` : line,
  );
  const document = [yaml, quoted]
    .map((option) => parseDocument(option, { logLevel: "error" }))
    .find(({ errors }) => errors.length === 0);
  const fields = document && frontmatterSchema.safeParse(document.toJS() ?? {}).data;
  if (!fields) throw new Error(`the frontmatter of its ${ENTRY} is not YAML with text for name and description`);
  return { fields, body: whole.slice(block.length) };
}

/** Settles a skill's name and description. Agents find skills by their frontmatter, so overrides are written into it. */
export function describe(
  files: SkillFiles,
  given: { name?: string; description?: string; fallbackName?: string },
): Pick<ResolvedSkill, "name" | "description" | "files"> {
  const entry = files.get(ENTRY);
  if (!entry) throw new Error(`it has no ${ENTRY}`);
  const { fields, body } = parseEntry(entry.content);
  const title = given.name ?? fields.name ?? given.fallbackName ?? "";
  const name = isFolderName(title) ? title : slugify(title, slugify(given.fallbackName ?? "", ""));
  if (/[/\\\0]|^\./.test(title)) throw new Error(`its name ${JSON.stringify(title)} is a path`);
  if (!name) throw new Error("it has no name");
  const description = given.description ?? fields.description;
  if (!description?.trim()) throw new Error(`it has no description, either given or in the frontmatter of ${ENTRY}`);

  const sameName = fields.name && (!given.name || given.name === fields.name);
  const content = Buffer.from(`---\n${stringify({ ...fields, name, description }, { lineWidth: 0 })}---\n${body}`);
  return {
    name,
    description: oneLine(description, DESCRIPTION_CHARS),
    files: sameName && description === fields.description ? files : new Map(files).set(ENTRY, { content }),
  };
}
