import type { EventOf } from "../../core/events.ts";
import type { Session } from "../../core/session.ts";

const said = new WeakMap<Session, Set<string>>();

/** Checks run again on every attempt, and the report needs each remark once. */
export function noticeOnce(session: Session, kind: EventOf<"notice">["kind"], message: string): void {
  const messages = said.get(session) ?? new Set();
  said.set(session, messages);
  if (!messages.has(message)) session.emit({ type: "notice", kind, message });
  messages.add(message);
}
