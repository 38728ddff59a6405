import { type FileId, NONE, type WorkerId } from '../../../src/protocol/ids.js';
import { WORKER_BELIEFS } from '../../../src/protocol/manager-io.js';
import { NumberColumn } from '../../../src/support/columns.js';
import { getOrCreate } from '../../../src/support/maps.js';
import { formatBytes } from '../../input/text/quantities.js';
import { FILE_EVENTS, messageCode, RecordKind, type TraceRecord } from '../../trace/record.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Violations } from './violations.js';

const STORED = FILE_EVENTS.indexOf('stored');
const CHANGES = [
  ['dispatch', 'add'],
  ['fetch', 'add'],
  ['kill', 'delete'],
  ['evict', 'delete'],
] as const;

/** No worker stores more than its disk holds. */
export class DiskRule {
  private readonly storedBytes: NumberColumn = new NumberColumn();
  /** The files that the manager has told each worker to make or fetch, and has not given up since. */
  private readonly wanted: Map<WorkerId, Set<FileId>> = new Map();

  constructor(
    private readonly ledger: Ledger,
    private readonly violations: Violations,
  ) {
    const { trace, facts } = ledger;
    if (facts.workload.files.length === 0 || facts.workers.every(({ capacity }) => capacity.diskBytes === Infinity)) {
      return;
    }
    trace.on(RecordKind.File, (record) => this.fileChanged(record));
    trace.on(RecordKind.WorkerBelief, ({ host, code }) => {
      if (WORKER_BELIEFS[code] === 'closed' || WORKER_BELIEFS[code] === 'silent') {
        this.wanted.delete(host);
      }
    });
    for (const [type, change] of CHANGES) {
      trace.onCode(RecordKind.Message, messageCode(type), ({ peer, task, file }) => {
        const wanted = getOrCreate(this.wanted, peer, () => new Set<FileId>());
        for (const id of file === NONE ? ledger.spec(task).outputs.map((output) => output.id) : [file]) {
          wanted[change](id);
        }
      });
    }
  }

  private bytesOf(file: FileId): number {
    return this.ledger.facts.workload.files[file]?.bytes ?? 0;
  }

  private fileChanged({ host, file, code, timeUs }: TraceRecord): void {
    const { facts, names } = this.ledger;
    const diskBytes = facts.workers[host]?.capacity.diskBytes ?? Infinity;
    if (diskBytes === Infinity) {
      return;
    }
    const storedBytes = this.storedBytes.get(host) + (code === STORED ? 1 : -1) * this.bytesOf(file);
    this.storedBytes.set(host, storedBytes);
    if (code === STORED && storedBytes > diskBytes && !this.isExcused(host, diskBytes)) {
      const stored = `${names.host(host)} stores ${formatBytes(storedBytes)} on a disk of ${formatBytes(diskBytes)}`;
      const excess = { resource: 'diskBytes', used: storedBytes, capacity: diskBytes };
      const details = { worker: names.host(host), file: names.file(file), ...excess };
      this.violations.report('overcommitted', NONE, timeUs, `With ${details.file}, ${stored}.`, details);
    }
  }

  /** Where messages went astray, a worker may still hold files that the manager has every reason to think gone. */
  private isExcused(worker: WorkerId, diskBytes: number): boolean {
    const { files, workers } = this.ledger;
    const held = [...(this.wanted.get(worker) ?? [])].filter((file) => files.isTrulyOn(file, worker));
    return workers.status(worker).wasDisturbed && held.reduce((sum, file) => sum + this.bytesOf(file), 0) <= diskBytes;
  }
}
