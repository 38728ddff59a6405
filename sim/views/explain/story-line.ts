import type { TraceEntry } from '../../trace/trace-entry.js';

/** Either one entry of the trace, or a count of the cycles that were left out. */
export interface StoryLine {
  readonly timeUs: number;
  readonly text: string;
  readonly side?: TraceEntry['side'];
  readonly entry?: TraceEntry;
  /** How many later entries like `entry` this line stands for. */
  readonly repeats?: number;
  readonly laps?: number;
}
