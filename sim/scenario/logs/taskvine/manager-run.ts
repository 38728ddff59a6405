import { ImportTally } from '../../readers/import-tally.js';
import { BadLine } from '../line-reading.js';
import { amount, BYTES_PER_MB, Quantities, UNKNOWN_KIND, type Words, word } from './fields.js';
import { FileRecords, type Passage } from './file-records.js';
import { LibraryRecords } from './library-records.js';
import { applyTaskLine, type RunSoFar } from './task-line.js';
import { type Refusal, TaskRecords } from './task-records.js';
import { WorkerRecords } from './worker-records.js';

export const TRANSACTIONS_FORMAT = 'TaskVine transactions';

const DECIMAL = /^-?\d+\.\d+$/;
const DISCONNECTION_REASONS = /^(UNKNOWN|IDLE_OUT|FAST_ABORT|FAILURE|STATUS_WORKER|EXPLICIT|XFER_ERRORS)$/;

/** Follows the records that one manager wrote, from its start. */
export class ManagerRun implements RunSoFar {
  readonly tally: ImportTally = new ImportTally(TRANSACTIONS_FORMAT);
  readonly tasks: TaskRecords = new TaskRecords();
  readonly workers: WorkerRecords = new WorkerRecords();
  readonly files: FileRecords = new FileRecords();
  readonly libraries: LibraryRecords = new LibraryRecords();
  /** TaskVine had it too, until February 2023. */
  hasWorkQueueLayout: boolean = false;
  private hasCacheUpdates: boolean = false;
  hasEnded: boolean = false;
  /** The time of the latest record. */
  nowUs: number = 0;
  /** The time of the record in hand. */
  timeUs: number = 0;

  constructor(
    readonly file: string,
    readonly originUs: number,
  ) {}

  get isWorkQueue(): boolean {
    return this.hasWorkQueueLayout && !this.hasCacheUpdates;
  }

  add(epochUs: number, words: Words, line: number): void {
    this.timeUs = Math.max(this.nowUs, epochUs - this.originUs);
    const refusal = this.apply(words, line);
    if (refusal !== undefined) {
      this.tally.drop(refusal);
      return;
    }
    this.tally.keep();
    this.nowUs = this.timeUs;
    if (epochUs - this.originUs < this.nowUs) {
      this.tally.change('dated before the record above it, and moved up to that');
    }
  }

  private apply(words: Words, line: number): Refusal {
    switch (words[0]) {
      case 'MANAGER':
      case 'MASTER':
        return this.manager(words);
      case 'WORKER':
        return this.worker(word(words[1], 'worker id'), words.slice(2));
      case 'TASK':
        return applyTaskLine(this, words, line);
      case 'TRANSFER':
        return this.workQueueTransfer(words);
      case 'DUTY':
      case 'LIBRARY':
        word(words[2], "library's state");
        this.libraries.ids.add(words[1] as string);
        return undefined;
      case 'CATEGORY':
      case 'APPLICATION':
        return undefined;
      default:
        return UNKNOWN_KIND;
    }
  }

  private manager([, first, second]: Words): Refusal {
    const hasPid = /^\d+$/.test(first ?? '');
    const event = hasPid ? second : first;
    if (event !== 'START' && event !== 'END') {
      throw new BadLine('the manager has neither START nor END');
    }
    this.hasWorkQueueLayout = !hasPid;
    this.hasEnded = event === 'END';
    return undefined;
  }

  private worker(id: string, words: Words): Refusal {
    const { workers, files, timeUs } = this;
    // Work Queue puts the address before the event.
    const hasAddressFirst = words[0]?.includes(':') === true;
    const [event, ...rest] = hasAddressFirst ? words.slice(1) : words;
    if (id === '(null)') {
      return 'is of a worker that never identified itself';
    }
    switch (word(event, "worker's event")) {
      case 'CONNECTION':
        workers.connect(id, hasAddressFirst ? (words[0] as string) : id, timeUs);
        this.hasWorkQueueLayout ||= hasAddressFirst;
        return undefined;
      case 'DISCONNECTION':
        if (!DISCONNECTION_REASONS.test(word(rest[0], 'reason'))) {
          this.tally.change('gives an unknown reason for a disconnection, taken as a failure');
        }
        return workers.disconnect(id, timeUs, rest[0] === 'EXPLICIT') ? undefined : 'is of no connected worker';
      case 'RESOURCES':
        workers.describe(id, timeUs, new Quantities(rest[0]));
        return undefined;
      case 'CACHE-UPDATE':
      case 'CACHE_UPDATE': {
        const passage = this.passageIn(rest);
        this.hasCacheUpdates = true;
        files.cached(workers.find(id, timeUs), passage, Number(rest.at(-1)));
        return undefined;
      }
      case 'TRANSFER': {
        const passage = this.passageIn(rest.slice(1));
        files[rest[0] === 'OUTPUT' ? 'returned' : 'sent'](workers.find(id, timeUs), passage);
        return undefined;
      }
      default:
        return UNKNOWN_KIND;
    }
  }

  /** The name comes first, and may have spaces. The start is left aside, as it may be by a worker's clock. */
  private passageIn(words: Words): Passage {
    if (DECIMAL.test(words.at(-1) ?? '')) {
      return this.earlyPassageIn(words);
    }
    word(words[3], "transfer's start");
    const name = words.slice(0, -3).join(' ');
    return this.passage(name, amount(words.at(-3), 'size'), amount(words.at(-2), 'duration'));
  }

  /** Until March 2023 the units were megabytes and seconds, with decimals, and at first there was no start. */
  private earlyPassageIn(words: Words): Passage {
    const figureCount = words.length > 3 && DECIMAL.test(words.at(-3) ?? '') ? 3 : 2;
    const name = words.slice(0, -figureCount);
    const [megabytes, seconds] = words.slice(-figureCount);
    word(name[0], "file's name");
    return this.passage(name.join(' '), amount(megabytes, 'size') * BYTES_PER_MB, amount(seconds, 'duration') * 1e6);
  }

  private passage(name: string, bytes: number, durationUs: number): Passage {
    const startUs = Math.max(0, this.timeUs - Math.max(0, Math.round(durationUs)));
    return { name, bytes: Math.max(0, Math.round(bytes)), startUs, endUs: this.timeUs };
  }

  private workQueueTransfer([, direction, id = '', , megabytes, seconds, ...name]: Words): Refusal {
    const bytes = amount(megabytes, 'size') * BYTES_PER_MB;
    const passage = this.passage(name.join(' '), bytes, amount(seconds, 'duration') * 1e6);
    word(name[0], "file's name");
    if (direction === 'INPUT') {
      this.files.sentForTask(id, passage);
      return undefined;
    }
    const worker = this.tasks.byId.get(id)?.attempts.at(-1)?.worker;
    if (worker === undefined) {
      return 'is an output of a task that never ran';
    }
    this.files.returned(worker, passage);
    return undefined;
  }
}
