import { NONE } from '../../../src/protocol/ids.js';
import { Simulation } from '../../run/simulation.js';
import { TRIGGER_EVENTS } from '../../scenario/faults/trigger-events.js';
import type { Scenario } from '../../scenario/scenario.js';
import { RecordKind, SUCCESS_CODE } from '../../trace/record.js';
import type { Trace } from '../../trace/trace.js';
import type { RunResult } from '../../verdict/result.js';
import type { Declared } from '../../world/programs/host-programs.js';
import type { Amounts } from './growth.js';
import { GrowthWatch } from './growth.js';

export type EventCounts = Record<string, number>;

/** What a run without faults is like. Generated faults are scaled to it. It is plain data. */
export interface Baseline {
  readonly firstSubmitUs: number;
  /** From the first submission to the last success. What follows is the tail of a run that is stuck. */
  readonly lengthUs: number;
  readonly meanProcessUs: number;
  /** Up to that success. Where polls make more events than there are records, it is those that the limit counts. */
  readonly records: number;
  /** How often each event that can set a fault off occurred. */
  readonly events: Readonly<EventCounts>;
  /** What the scheduler held at the end. */
  readonly finalSizes: Amounts;
  /** For a hosted system: what it declares, and the types of message that it sent. */
  readonly hosted?: Declared & {
    readonly types: readonly string[];
    /** Whether it reports work or sizes, without which a long run shows nothing new. */
    readonly isMetered: boolean;
  };
}

/** Stands in for a length where tasks take no time, or none ran. */
const LEAST_LENGTH_US = 1000;

/** Counts the events that can set a fault off, as the run goes. */
export function watchEvents(trace: Trace): EventCounts {
  const events: EventCounts = {};
  for (const [event, { kind, code }] of TRIGGER_EVENTS) {
    trace.on(kind, (record) => {
      if (code === undefined || record.code === code) {
        events[event] = (events[event] ?? 0) + 1;
      }
    });
  }
  return events;
}

export function measureBaseline(scenario: Scenario, run: (simulation: Simulation) => RunResult): Baseline {
  const simulation = new Simulation({ ...scenario, faults: [] });
  const { trace } = simulation;
  const events = watchEvents(trace);
  let firstSubmitUs = NONE;
  let lastEndUs = 0;
  let processUs = 0;
  let records = 0;
  let usefulRecords = 0;
  const { declared } = simulation;
  const types = new Set<string>();
  let isMetered = declared?.timeouts === undefined;
  if (declared !== undefined) {
    for (const kind of [RecordKind.Work, RecordKind.Size]) {
      trace.on(kind, () => {
        isMetered = true;
      });
    }
    trace.on(RecordKind.Message, ({ code }) => {
      const type = trace.labels[code] as string;
      types.add(type);
      events[type] = (events[type] ?? 0) + 1;
    });
  }
  trace.on(RecordKind.Submitted, ({ timeUs }) => {
    firstSubmitUs = firstSubmitUs === NONE ? timeUs : firstSubmitUs;
  });
  trace.on(RecordKind.ProcessEnded, ({ timeUs, reason, value: ranUs }) => {
    if (reason === SUCCESS_CODE) {
      lastEndUs = timeUs;
      usefulRecords = Math.max(records, simulation.eventCount - simulation.idleEvents.total);
    }
    processUs += ranUs;
  });
  trace.onEvery(() => {
    records += 1;
  });
  const growth = new GrowthWatch(trace);
  run(simulation);
  return {
    firstSubmitUs: Math.max(0, firstSubmitUs),
    lengthUs: Math.max(LEAST_LENGTH_US, lastEndUs - firstSubmitUs),
    meanProcessUs: Math.max(LEAST_LENGTH_US, Math.round(processUs / (events['process-ended'] ?? 1))),
    records: usefulRecords,
    events,
    finalSizes: { ...growth.sizes },
    ...(declared !== undefined && { hosted: { ...declared, types: [...types], isMetered } }),
  };
}
