import { getOrCreate } from '../../../../src/support/maps.js';
import type { TraceEntry } from '../../../trace/trace-entry.js';
import { UNKNOWN_WORKER } from './attempts.js';
import type { EventWriter } from './event-writer.js';
import { type Hosts, MANAGER_NAME } from './hosts.js';

/** Viewers title it with its name and its unit, as in "busy cores". */
interface Counter {
  readonly pid: number;
  readonly name: string;
  readonly unit: string;
  value: number;
  writtenValue: number | undefined;
}

const COUNTED_STATES: ReadonlyMap<string | undefined, string> = new Map([
  ['WAITING', 'waiting'],
  ['READY', 'ready'],
  ['RUNNING', 'running'],
]);

/** The queue, the busy cores, the gauges and what the scheduler holds. Each has at most one value at one time. */
export class Counters {
  private readonly counters: Map<string, Counter> = new Map();
  private readonly changed: Set<Counter> = new Set();
  private nowUs = 0;

  constructor(
    private readonly writer: EventWriter,
    private readonly hosts: Hosts,
  ) {}

  add(entry: TraceEntry): void {
    const { kind, timeUs, from, to, worker = UNKNOWN_WORKER, cores = 0, label = '', size = 0 } = entry;
    if (timeUs > this.nowUs) {
      this.finish();
      this.nowUs = timeUs;
    }
    if (kind === 'move') {
      this.countTasks(from, -1);
      this.countTasks(to, 1);
    } else if (kind === 'process-started' || kind === 'process-ended') {
      const change = kind === 'process-started' ? cores : -cores;
      this.touch(worker, 'busy', 'cores').value += change;
      this.touch(MANAGER_NAME, 'all busy', 'cores').value += change;
    } else if (kind === 'size') {
      this.touch(MANAGER_NAME, `held ${label}`, 'size').value = size;
    } else if (kind === 'gauge') {
      this.touch(entry.host ?? MANAGER_NAME, `gauge ${label}`, 'value').value = entry.value ?? 0;
    }
  }

  /** Writes the values that the present instant has changed. */
  finish(): void {
    for (const counter of this.changed) {
      const { pid, name, unit, value } = counter;
      if (value !== counter.writtenValue) {
        this.writer.write({ ph: 'C', name, pid, ts: this.nowUs, args: { [unit]: value } });
        counter.writtenValue = value;
      }
    }
    this.changed.clear();
  }

  private countTasks(state: string | undefined, change: number): void {
    const name = COUNTED_STATES.get(state);
    if (name !== undefined) {
      this.touch(MANAGER_NAME, name, 'tasks').value += change;
    }
  }

  private touch(host: string, name: string, unit: string): Counter {
    const pid = this.hosts.pid(host);
    const create = (): Counter => ({ pid, name, unit, value: 0, writtenValue: undefined });
    const counter = getOrCreate(this.counters, `${pid} ${name}`, create);
    this.changed.add(counter);
    return counter;
  }
}
