import { posix, resolve } from "node:path";
import type { WorkDiff } from "../../core/check.ts";
import { relativePath } from "../../core/files.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Session } from "../../core/session.ts";
import { secretsOfSetting } from "../../process/env-values.ts";
import type { StaticChecks } from "../../recipe/types.ts";
import { isEnvFile, isTemplate, readAllSettings } from "../../workspace/env-files.ts";
import { askGit, statOf, workingTree } from "./project-files.ts";

const KEY_FILE = /\.(pem|key|p12|pfx|jks|keystore)$|^id_(rsa|dsa|ecdsa|ed25519)$|^chain-signer\.json$/i;
const CREDENTIALS_FILE = /^(credentials|service-account[\w.-]{0,100})\.json$/i;

const KINDS = {
  recipe: { prefix: "forbidden-file", category: "files" },
  static: { prefix: "static-forbidden", category: "static" },
  secretScan: { prefix: "secret-file", category: "secret" },
} as const;

/** An env file or a key file. Templates, certificates and an app's own data under such a name are not. */
function holdsSecrets(workspace: string, path: string): boolean {
  const name = posix.basename(path);
  const text = (): string => workingTree(workspace)(path) ?? "";
  if (isTemplate(name)) return false;
  if (CREDENTIALS_FILE.test(name)) return /(key|secret|password|token)"\s{0,20}:/i.test(text());
  if (KEY_FILE.test(name)) return !/-BEGIN (CERTIFICATE|[A-Z ]{0,8}PUBLIC KEY)/.test(text());
  return isEnvFile(name);
}

/** Frameworks expect a mode's defaults to be committed. `.env` and `.env.local` are where a key goes next. */
function isPublicDefaults(workspace: string, path: string): boolean {
  if (!/^\.env\.(test|development|production)$/.test(posix.basename(path))) return false;
  const secrets = readAllSettings(resolve(workspace, path)).flatMap((setting) => secretsOfSetting(...setting));
  return secrets.every(({ guessable }) => guessable);
}

/** New env and key files that git would commit, whether or not the recipe names them. */
export function secretFileFindings(workspace: string, diff: WorkDiff): Finding[] {
  const named = (status: string) => diff.changes.filter((change) => change.status === status && change.kind === "file");
  const movedNames = new Set(named("deleted").map(({ path }) => posix.basename(path)));
  return named("added")
    .filter(({ path }) => !movedNames.has(posix.basename(path)) && holdsSecrets(workspace, path))
    .filter(({ path }) => !isPublicDefaults(workspace, path))
    .map(({ path }) => ({
      id: `secret-file:${path}`,
      category: "secret",
      message: `${path} is an env or key file, and git would commit it. Remove it, and name the variables in .env.example.`,
      file: path,
      withhold: [path],
    }));
}

export async function forbiddenFindings(
  session: Session,
  forbidden: StaticChecks["forbidden"],
  diff: WorkDiff | undefined,
): Promise<Finding[]> {
  const { workspace } = session;
  const findings: Finding[] = [];
  for (const entry of forbidden) {
    const path = relativePath(workspace, resolve(workspace, entry.path));
    const secret = entry.origin === "secretScan" || holdsSecrets(workspace, path);
    const byAgent = secret && diff?.ignored.some((written) => posix.join(written, "/") === posix.join(path, "/"));
    if (!byAgent && !statOf(workspace, path)) continue;
    // The user's own ignored .env is how their app is meant to be configured.
    if (secret && !byAgent && (await isIgnored(session, path))) continue;
    findings.push({
      id: `${KINDS[entry.origin].prefix}:${entry.path}`,
      category: KINDS[entry.origin].category,
      message: `${path} is forbidden, but exists.${diff ? ` ${adviceFor(path, secret, diff)}` : ""}`,
      file: path,
      withhold: secret ? [path, ...changedBelow(diff, path)] : undefined,
    });
  }
  return findings;
}

function adviceFor(path: string, secret: boolean, { changes, ignored }: WorkDiff): string {
  if (!secret) return "Remove it.";
  const written = [...ignored, ...changes.map((change) => change.path)];
  const exposed = written.some((each) => each.endsWith(".gitignore")) && !written.some((each) => overlaps(each, path));
  return exposed
    ? "It is the user's own file, so leave it, and restore the .gitignore rule that covered it."
    : "Take out what you added, and name the variables in .env.example.";
}

function overlaps(first: string, second: string): boolean {
  const [a, b] = [posix.join(first, "/"), posix.join(second, "/")];
  return a.startsWith(b) || b.startsWith(a);
}

function changedBelow(diff: WorkDiff | undefined, folder: string): string[] {
  return diff?.changes.map(({ path }) => path).filter((path) => path.startsWith(`${folder}/`)) ?? [];
}

async function isIgnored(session: Session, path: string): Promise<boolean> {
  const committable = await askGit(session, ["ls-files", "--cached", "--others", "--exclude-standard", "--", path]);
  return committable.ok && committable.stdout.length === 0;
}
