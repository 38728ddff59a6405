/** One line of `trace.jsonl`: a record with names in place of numbers. `RECORD_LAYOUTS` says which keys a kind has. */
export interface TraceEntry {
  readonly timeUs: number;
  readonly kind: string;
  readonly side: 'belief' | 'truth';
  readonly task?: string;
  readonly original?: string;
  readonly attempt?: number;
  readonly rank?: number;
  readonly transfer?: number;
  readonly worker?: string;
  readonly host?: string;
  readonly peer?: string;
  /** States in a move, and hosts in a message or a transfer. */
  readonly from?: string;
  readonly to?: string;
  readonly about?: string;
  readonly file?: string;
  readonly type?: string;
  readonly id?: number;
  readonly reason?: string;
  readonly belief?: string;
  readonly event?: string;
  readonly phase?: string;
  /** A fault's position in the scenario. */
  readonly fault?: number;
  /** The type of the message that a fault hit. */
  readonly message?: string;
  readonly arrivesUs?: number;
  readonly job?: number;
  readonly error?: string;
  readonly stoppedBy?: string;
  readonly cores?: number;
  readonly bytes?: number;
  readonly triesLeft?: number;
  readonly untilUs?: number;
  readonly ranUs?: number;
  readonly label?: string;
  readonly steps?: number;
  readonly busyUs?: number;
  readonly size?: number;
  readonly cap?: number;
  readonly value?: number;
  readonly limit?: number;
  readonly endedTasks?: number;
}

export function isFinalMove({ kind, to }: TraceEntry): boolean {
  return kind === 'move' && (to === 'DONE' || to === 'FAILED' || to === 'CANCELLED');
}

/** A record as text. It is parsed only if it is shown, or is not the same text as its counterpart. */
export interface TraceLine {
  readonly text: string;
  readonly lineNumber: number;
}

export interface TraceLines {
  readonly lines: IterableIterator<TraceLine>;
  parse(line: TraceLine): TraceEntry;
}
