import { stringify } from "lossless-json";
import { withRegexDeadline } from "../../core/regex.ts";
import { oneLine } from "../../core/text.ts";
import type { MirrorConditions } from "../../recipe/schema/chain.ts";
import type { TopicMessageRecord } from "../mirror-records.ts";
import { type Observation, type Scope, succeeded } from "./observation.ts";

export async function topicMessage(expected: MirrorConditions["topicMessage"], scope: Scope): Promise<Observation[]> {
  const submissions = succeeded(scope, "CONSENSUSSUBMITMESSAGE");
  const observations: Observation[] = [];
  for (const topic of new Set(submissions.map((record) => record.entity_id))) {
    const toTopic = submissions.filter((record) => record.entity_id === topic);
    const idAt = new Map(toTopic.map((record) => [record.consensus_timestamp, record.transaction_id]));
    const [from = "", to = from] = [toTopic[0], toTopic.at(-1)].map((record) => record?.consensus_timestamp);
    const rows = await scope.source.topicMessages(topic ?? "", from, to);

    for (const chunks of groupChunks(rows.filter((row) => idAt.has(row.consensus_timestamp)))) {
      const total = Number(chunks[0]?.chunk_info?.total ?? 1);
      const whole = chunks.length === total;
      // A chunk can end inside a character, so the bytes are joined before they are decoded.
      const message = Buffer.concat(chunks.map((chunk) => Buffer.from(chunk.message, "base64"))).toString();
      observations.push({
        matches:
          whole &&
          (expected.topic ?? topic) === topic &&
          (expected.contains ?? []).every((part) => message.includes(part)) &&
          withRegexDeadline(expected.matches ?? "", () => new RegExp(expected.matches ?? "").test(message)),
        text: `sent ${whole ? "" : `only ${chunks.length} of the ${total} chunks of `}"${oneLine(message)}" to topic ${topic}`,
        transactionIds: chunks.flatMap((chunk) => idAt.get(chunk.consensus_timestamp) ?? []),
      });
    }
  }
  return observations;
}

/** Each message's chunks in order. They can reach consensus in any order, among other messages' chunks. */
function groupChunks(rows: TopicMessageRecord[]): TopicMessageRecord[][] {
  const messages = new Map<string, Map<number, TopicMessageRecord>>();
  for (const row of rows) {
    const chunk = row.chunk_info;
    const id = chunk && chunk.total > 1n ? String(stringify(chunk.initial_transaction_id)) : row.consensus_timestamp;
    messages.set(id, (messages.get(id) ?? new Map()).set(Number(chunk?.number ?? 1), row));
  }
  return [...messages.values()].map((chunks) => [...chunks].sort(([a], [b]) => a - b).map(([, row]) => row));
}
