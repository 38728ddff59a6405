import type { Resources } from '../../../../src/protocol/task.js';
import { BYTES_PER_MB } from '../../../scenario/logs/taskvine/fields.js';
import type { TraceEntry } from '../../../trace/trace-entry.js';
import type { ExportSource } from '../export-format.js';
import { type LogWriter, ORIGIN_US } from './log-writer.js';

function resourcesJson({ cores, memoryBytes, diskBytes, gpus }: Resources): string {
  const megabytes = (bytes: number): unknown => (bytes === Infinity ? undefined : [bytes / BYTES_PER_MB, 'MB']);
  const sizes = { memory: megabytes(memoryBytes), disk: megabytes(diskBytes) };
  return JSON.stringify({ ...sizes, gpus: [gpus, 'gpus'], cores: [cores, 'cores'] });
}

/** Writes the WORKER records: connections, resources and transfers. */
export class WorkerLines {
  private readonly workerIds: Map<string, string> = new Map();
  private readonly connected: Set<string> = new Set();
  private readonly capacities: ReadonlyMap<string, Resources>;
  private readonly transferStartsUs: Map<number | undefined, number> = new Map();
  private connectionCount: number = 0;

  constructor(
    { facts }: ExportSource,
    private readonly log: LogWriter,
  ) {
    this.capacities = new Map(facts?.workers.map(({ name, capacity }) => [name, capacity]));
  }

  add(entry: TraceEntry): void {
    if (entry.kind === 'worker-belief') {
      this.believed(entry);
    } else if (entry.kind === 'transfer-started') {
      this.transferStartsUs.set(entry.transfer, entry.timeUs);
    } else if (entry.kind === 'transfer-ended') {
      this.transferred(entry);
    }
  }

  /** Gives the worker's id in the log. */
  connect(name: string): string {
    let id = this.workerIds.get(name);
    if (id === undefined) {
      id = `worker-${(this.workerIds.size + 1).toString(16).padStart(32, '0')}`;
      this.workerIds.set(name, id);
      this.log.comment({ worker: id, name });
    }
    if (!this.connected.has(name)) {
      this.connected.add(name);
      this.log.write(`WORKER ${id} CONNECTION 127.0.0.1:${++this.connectionCount}`);
      const capacity = this.capacities.get(name);
      if (capacity !== undefined) {
        this.log.write(`WORKER ${id} RESOURCES ${resourcesJson(capacity)}`);
      }
    }
    return id;
  }

  private believed({ worker = '', belief }: TraceEntry): void {
    if (belief === 'joined') {
      this.connect(worker);
    } else if ((belief === 'closed' || belief === 'silent') && this.connected.delete(worker)) {
      this.log.write(`WORKER ${this.workerIds.get(worker)} DISCONNECTION FAILURE`);
    }
  }

  private transferred({ transfer, file = '', from = '', to = '', bytes = 0, reason }: TraceEntry): void {
    const startUs = this.transferStartsUs.get(transfer) ?? this.log.nowUs;
    this.transferStartsUs.delete(transfer);
    const worker = to === 'manager' ? from : to;
    if (reason !== 'success' || !this.connected.has(worker)) {
      return;
    }
    const inward = from === 'manager' ? 'TRANSFER INPUT' : 'CACHE_UPDATE';
    const passage = `${file.replace(/[^!-~]/g, '_')} ${bytes} ${this.log.nowUs - startUs} ${ORIGIN_US + startUs}`;
    this.log.write(`WORKER ${this.workerIds.get(worker)} ${to === 'manager' ? 'TRANSFER OUTPUT' : inward} ${passage}`);
  }
}
