import { type Fault, FaultError, faultOf } from "../core/errors.ts";
import { type Emit, EVENT_VERSION, type EventBody, type HarnessEvent } from "../core/events.ts";
import type { Observed } from "./options.ts";

type Listener = (event: HarnessEvent) => void;

/** The one way by which anything that happens is told. Events wait until `open`, since a refusal leaves no record. */
export class EventStream {
  readonly events: HarnessEvent[] = [];
  /** The caller's signal, which `abort` and an event that cannot be kept set off too. */
  readonly signal: AbortSignal;
  redact = (text: string): string => text;
  private readonly failure = new AbortController();
  private readonly listeners: Listener[];
  private readonly told = new Set<string>();
  private held: EventBody[] | undefined = [];

  constructor({ signal, onEvent }: Observed) {
    this.signal = AbortSignal.any([this.failure.signal, ...(signal ? [signal] : [])]);
    this.listeners = onEvent ? [onEvent] : [];
  }

  /** These listeners come before the caller's. */
  open(first?: EventBody, ...listeners: Listener[]): void {
    const held = this.held ?? [];
    this.held = undefined;
    this.listeners.unshift(...listeners);
    for (const event of first ? [first, ...held] : held) this.emit(event);
  }

  /** What was undone before a refusal, which the user must still be told. */
  heldUndoings(): string[] {
    return (this.held ?? []).flatMap((event) =>
      event.type === "notice" && event.kind === "undone" ? [`${event.message} Saved at ${event.savedAt}`] : [],
    );
  }

  readonly abort = (fault: Fault): void => this.failure.abort(new FaultError(fault));

  readonly emit: Emit = (body, options) => {
    if (options?.once) {
      const text = JSON.stringify(body);
      if (this.told.has(text)) return;
      this.told.add(text);
    }
    if (this.held) return void this.held.push(body);
    const stamped = { v: EVENT_VERSION, at: new Date().toISOString(), ...body };
    const event: HarnessEvent = JSON.parse(
      JSON.stringify(stamped, (_, value) => (typeof value === "string" ? this.redact(value) : value)),
    );
    this.events.push(event);
    for (const listener of this.listeners) {
      try {
        listener(event);
      } catch (error) {
        this.abort(faultOf(error));
      }
    }
  };
}
