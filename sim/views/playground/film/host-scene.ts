import { MANAGER, NONE } from '../../../../src/protocol/ids.js';
import { WORKER_BELIEFS } from '../../../../src/protocol/manager-io.js';
import type { WatchedRun } from '../../../run/observed-run.js';
import { FAULT_PHASES, MANAGER_EVENTS, RecordKind, type TraceRecord, WORKER_EVENTS } from '../../../trace/record.js';
import type { Gauge } from './film.js';

const MOST_GAUGES = 4;
const TIME_PER_TASK = 'ms of work per task';

type Conditions = Readonly<Record<string, string>>;

/** What each event does to the words that describe its host. */
const TRUE_CHANGES: Readonly<Record<(typeof WORKER_EVENTS)[number], Conditions>> = {
  up: { life: '' },
  crashed: { life: 'crashed', pause: '', drain: '' },
  exited: { life: 'exited', pause: '', drain: '' },
  paused: { pause: 'frozen' },
  resumed: { pause: '' },
  draining: { drain: 'draining' },
  unreachable: { reach: 'cut off' },
  reachable: { reach: '' },
  requested: { life: 'starting' },
  released: { life: 'off' },
};
const BELIEVED_CHANGES: Readonly<Record<(typeof WORKER_BELIEFS)[number], Conditions>> = {
  joined: { life: '', drain: '' },
  closed: { life: 'gone' },
  silent: { life: 'gone' },
  draining: { drain: 'draining' },
  excluded: { rest: 'avoided' },
  readmitted: { rest: '' },
};

interface Host {
  believed: Conditions;
  truly: Conditions;
  /** Replaced when one changes. */
  gauges: readonly Gauge[];
}

function inWords(conditions: Conditions): string {
  return Object.values(conditions).filter(Boolean).join(', ');
}

/** Each host's health, by belief and in truth, and its gauges. */
export class HostScene {
  private readonly hosts: Map<number, Host> = new Map([[MANAGER, { believed: {}, truly: {}, gauges: [] }]]);
  private busyUs = 0;
  private sampledTasks = 0;

  /** `sizeLabels` are the sizes of the manager's that are shown as gauges. */
  constructor({ trace, names }: WatchedRun, drawnWorkers: number, sizeLabels: readonly string[]) {
    for (let worker = 0; worker < drawnWorkers; worker++) {
      this.hosts.set(worker, { believed: { life: 'unknown' }, truly: { life: 'off' }, gauges: [] });
    }
    const onEvent = <Event extends string>(
      kind: RecordKind,
      side: 'believed' | 'truly',
      events: readonly Event[],
      changes: Readonly<Record<Event, Conditions>>,
    ): void =>
      trace.on(kind, ({ host, code }) =>
        this.change(kind === RecordKind.Manager ? MANAGER : host, side, changes[events[code] as Event]),
      );
    onEvent(RecordKind.Worker, 'truly', WORKER_EVENTS, TRUE_CHANGES);
    onEvent(RecordKind.Manager, 'truly', MANAGER_EVENTS, TRUE_CHANGES);
    onEvent(RecordKind.WorkerBelief, 'believed', WORKER_BELIEFS, BELIEVED_CHANGES);
    trace.on(RecordKind.Fault, ({ host, id, code, detail }) => {
      const [type, phase] = [names.label(code), FAULT_PHASES[detail]];
      if (phase !== 'hit' && ['slow', 'disk-full', 'fail-tasks'].includes(type)) {
        this.change(host, 'truly', { [`fault ${id}`]: phase === 'began' ? type : '' });
      }
    });
    const gaugeOf = ({ code, value, detail }: TraceRecord): Gauge => {
      return { label: names.label(code), value, limit: detail === NONE ? undefined : detail };
    };
    trace.on(RecordKind.Gauge, (record) => this.setGauge(record.host, gaugeOf(record)));
    trace.on(RecordKind.Size, (record) => {
      if (sizeLabels.includes(names.label(record.code))) {
        this.setGauge(MANAGER, gaugeOf(record));
      }
    });
    trace.on(RecordKind.WorkTime, ({ value }) => {
      this.busyUs += value;
    });
    trace.on(RecordKind.Sample, ({ value }) => this.sampled(value));
  }

  of(id: number): { believedStatus: string; trueStatus: string; gauges: readonly Gauge[] } {
    const { believed, truly, gauges } = this.hosts.get(id) as Host;
    return { believedStatus: inWords(believed), trueStatus: inWords(truly), gauges };
  }

  private change(id: number, side: 'believed' | 'truly', change: Conditions): void {
    const host = this.hosts.get(id);
    if (host !== undefined) {
      host[side] = { ...host[side], ...change };
    }
  }

  private setGauge(id: number, gauge: Gauge): void {
    const host = this.hosts.get(id);
    if (host !== undefined) {
      const position = host.gauges.findIndex(({ label }) => label === gauge.label);
      host.gauges = position < 0 ? [...host.gauges, gauge].slice(0, MOST_GAUGES) : host.gauges.with(position, gauge);
    }
  }

  private sampled(endedTasks: number): void {
    if (this.busyUs > 0 && endedTasks > this.sampledTasks) {
      const value = this.busyUs / 1000 / (endedTasks - this.sampledTasks);
      this.setGauge(MANAGER, { label: TIME_PER_TASK, value, limit: undefined });
      this.busyUs = 0;
      this.sampledTasks = endedTasks;
    }
  }
}
