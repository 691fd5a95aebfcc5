import { posix } from "node:path";
import { z } from "zod";
import type { WorkDiff } from "../../core/check.ts";
import type { Fault } from "../../core/errors.ts";
import type { Session } from "../../core/session.ts";
import { isManifest, parseConfig, readPackage } from "./integrity/packages.ts";
import { baseTree, type Tree, workingTree } from "./project-files.ts";

const ASK_TIMEOUT_MS = 30_000;
/** npm's codes for a server's error, a rate limit and a connection that fails. */
const OUTAGE = /^(E5\d\d|E429|E408|ECONN\w+|ENOTFOUND|EAI_AGAIN|E(NET|HOST)UNREACH|E\w*TIME(D)?OUT|FETCH_ERROR)$/;
const answerSchema = z.object({ error: z.object({ code: z.string() }) });

/** What the work did to the project's dependencies. `hosts`: it changed where they come from. */
export function dependencyEdits(before: Tree, after: Tree, diff: WorkDiff | undefined) {
  const paths = diff?.changes.map(({ path }) => path) ?? [];
  const hosts = paths.some((path) => /\.(npm|yarn)rc(\.yml)?$/.test(path));
  const edits = { added: [] as string[], removed: false, manager: false, hosts };
  for (const dir of paths.filter(isManifest).map((path) => posix.dirname(path))) {
    const [was, now] = [readPackage(before, dir), readPackage(after, dir)];
    const [old = {}, fresh = {}] = [was, now].map((found) => ({ ...found?.dependencies, ...found?.devDependencies }));
    const changed = Object.entries(fresh).filter(([name, range]) => old[name] !== range);
    edits.added.push(...changed.filter(([, range]) => !/[:/]/.test(range)).map(([name]) => name));
    edits.removed ||= Object.keys(old).some((name) => fresh[name] === undefined);
    edits.manager ||= was?.packageManager !== now?.packageManager;
    edits.hosts ||= changed.some(([, range]) => range.includes("://"));
  }
  return edits;
}

/** The user's commit installs from the cache while the registry is down, so the registry is asked for a new package itself. */
export async function registryFault(session: Session, diff: WorkDiff): Promise<Fault | undefined> {
  const { workspace, supervisor, signal } = session;
  const files = workingTree(workspace);
  const { added, hosts } = dependencyEdits(await baseTree(workspace, diff), files, diff);
  const name = added.find((each) => /^[@\w][\w./-]*$/.test(each));
  if (!name || hosts) return undefined;
  const ofYarn =
    supervisor.childEnv.YARN_NPM_REGISTRY_SERVER ?? Object(parseConfig(files(".yarnrc.yml"))).npmRegistryServer;
  const flags = ["--json", "--fetch-retries=0", "--prefer-online", ...(ofYarn ? [`--registry=${ofYarn}`] : [])];
  const command = { file: "npm", args: ["view", ...flags, "--", name, "name"] };
  const { ending, stdout } = await supervisor.start({ command, cwd: workspace, timeoutMs: ASK_TIMEOUT_MS, signal })
    .result;
  const code = ending === "timeout" ? "ETIMEDOUT" : answerSchema.safeParse(parseConfig(stdout)).data?.error.code;
  if (!code || !OUTAGE.test(code)) return undefined;
  return {
    cause: `The install needs ${name} from the package registry, which does not serve it now (${code}).`,
    remedy: "Check the network and the registry, then run again to continue.",
  };
}
