import type { EventOf } from "../../core/events.ts";
import type { Session } from "../../core/session.ts";

/** Checks run again on every attempt, and the report needs each remark once. */
export function noticeOnce({ emit }: Pick<Session, "emit">, kind: EventOf<"notice">["kind"], message: string): void {
  emit({ type: "notice", kind, message }, { once: true });
}
