import type { Emit } from "../core/events.ts";
import type { Agent, AgentRequest } from "./types.ts";

/** What another vendor's agent does not share. */
const PASSED_ON = new Set(["limit", "credit", "outage"]);
/** How long an agent is passed over if it has not said when it will be back. */
const PASS_OVER_MS = 3_600_000;
const TAKEN_OVER =
  "Another agent began this task and ran out of quota. Whatever it did is in your files: look, and carry on from there.";

/** Gives each request to the first of the agents that is not out of quota. */
export function withFallback(emit: Emit, first: Agent, rest: Agent[]): Agent {
  const all = [first, ...rest];
  const backAt = new Map<Agent, number>();
  const health = new Map<Agent, ReturnType<Agent["health"]>>();
  /** Whose conversation a request would resume. After a restart it is not known, and a wrong guess starts a new one. */
  let lastToWork: Agent | undefined;

  const addressedTo = (agent: Agent, request: AgentRequest): AgentRequest => {
    const isRepair = request.model !== undefined && request.model !== first.models.main;
    const model = agent === first ? request.model : agent.models[isRepair ? "fix" : "main"];
    return { ...request, model, resume: (lastToWork ?? agent) === agent ? request.resume : undefined };
  };

  const run: Agent["run"] = async (request) => {
    const isBack = (agent: Agent): boolean => (backAt.get(agent) ?? 0) <= Date.now();
    const order = [...all.filter(isBack), ...all.filter((agent) => !isBack(agent))];
    const causes: string[] = [];
    let { prompt } = request;
    for (let agent = (await firstUsable(order)) ?? first; ;) {
      const next = await firstUsable(order.slice(order.indexOf(agent) + 1));
      const resume = causes.length === 0 || lastToWork ? request.resume : undefined;
      const result = await agent.run(addressedTo(agent, { ...request, prompt, resume, hasFallback: !!next }));
      if (result.kind !== "fault") {
        lastToWork = agent;
        return result;
      }
      causes.push(result.fault.cause);
      const { kind = "", resetsAt = Infinity } = result.problem ?? {};
      // The first agent's login is for the user to mend. A later one's should not stand in the way of the rest.
      const isPassedOn = PASSED_ON.has(kind) || agent !== first;
      if (isPassedOn) backAt.set(agent, Number.isFinite(resetsAt) ? resetsAt : Date.now() + PASS_OVER_MS);
      if (!next || !isPassedOn || request.signal?.aborted)
        return { ...result, fault: { ...result.fault, cause: causes.join(" ") } };
      emit({ type: "notice", kind: "warning", message: `${result.fault.cause} ${next.title} takes over.` });
      if (await request.hasChanged?.()) prompt = `${request.prompt}\n\n${TAKEN_OVER}`;
      agent = next;
    }
  };

  async function firstUsable(agents: Agent[]): Promise<Agent | undefined> {
    for (const agent of agents) {
      const checks = await health.getOrInsertComputed(agent, () => agent.health());
      if (checks.every(({ status }) => status !== "fail")) return agent;
    }
    return undefined;
  }

  return {
    ...first,
    can: { ...first.can, parallel: all.every(({ can }) => can.parallel) },
    toolCallMs: Math.min(...all.map(({ toolCallMs }) => toolCallMs)),
    run,
    probe: (signal) => first.probe(signal, true),
    async health(options) {
      const [own = [], ...others] = await Promise.all(all.map((agent) => agent.health(options)));
      // The work can be done without them.
      const spare = others.flat().map((check) => ({
        ...check,
        id: `${check.id}-fallback`,
        status: check.status === "fail" ? ("warn" as const) : check.status,
      }));
      return [...own, ...spare];
    },
  };
}
