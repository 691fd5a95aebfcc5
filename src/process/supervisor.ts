import { startChild } from "./child.ts";
import { familyOf } from "./family.ts";
import { newTag, openRegistry } from "./orphans.ts";
import { Redactor } from "./redactor.ts";
import { likelySecrets, revealsAny } from "./secrets.ts";
import { WINDOWS } from "./table.ts";
import type { RunningProcess, Supervisor } from "./types.ts";

type Variables = Readonly<Record<string, string | undefined>>;

export interface SupervisorOptions {
  env: Variables;
  /** Variables whose values no child gets, under these names or any other. */
  secretNames: string[];
  /** Where to leave the record from which `reapOrphans` cleans up after a crash. */
  registryDir?: string;
}

const canonical = (name: string): string => (WINDOWS ? name.toUpperCase() : name);

export function createSupervisor({ env, secretNames, registryDir }: SupervisorOptions): Supervisor {
  const withheldNames = new Set(secretNames.map(canonical));
  const entries = Object.entries(env);
  const withheld = entries.flatMap(([name, value]) => (withheldNames.has(canonical(name)) && value) || []);
  const revealsSecret = revealsAny(withheld);
  const redactor = new Redactor();
  for (const secret of [...withheld, ...likelySecrets(env)]) redactor.add(secret);

  function merge(...layers: Variables[]): Record<string, string> {
    const all = new Map(layers.flatMap(Object.entries).map((entry) => [canonical(entry[0]), entry]));
    return Object.fromEntries([...all.values()].filter(([, value]) => value !== undefined && !revealsSecret(value)));
  }

  const tag = newTag();
  const registry = registryDir === undefined ? undefined : openRegistry(registryDir, tag);
  const inherited = Object.fromEntries(entries.filter(([name]) => !withheldNames.has(canonical(name))));
  const childEnv = merge(inherited, { [tag]: "shared" });
  const running = new Set<RunningProcess>();
  let started = 0;

  return {
    childEnv,
    start(request) {
      for (const secret of likelySecrets(request.env ?? {})) redactor.add(secret);
      // The dot keeps child 1 from claiming the descendants of child 10.
      const serial = `${++started}.`;
      const child = startChild(request, {
        env: merge(childEnv, request.env ?? {}, { [tag]: serial }),
        mark: `${tag}=${serial}`,
        redactor,
        onSpawn: (pid) => registry?.add(pid),
      });
      running.add(child);
      const forget = (): boolean => running.delete(child);
      child.result.then(forget, forget);
      return child;
    },
    addSecret: (secret) => redactor.add(secret),
    findKnown: (text) => redactor.known.find(text),
    redact: (text) => redactor.redact(text),
    async close() {
      await Promise.allSettled([...running].map((child) => child.stop()));
      await familyOf((entry) => entry.environment().includes(`${tag}=`)).end();
      await registry?.remove();
    },
  };
}
