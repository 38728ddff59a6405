import { InputError } from '../../../input/input-error.js';
import { LIMITS } from '../../../input/limits.js';
import { checkFitsInHeap } from '../../../input/memory.js';
import { quote } from '../../../input/quote.js';
import { formatCount } from '../../../input/text/quantities.js';
import { LEAST_TELLING_WAIT_US } from '../cells/left-out.js';
import { ImportTally } from '../import-tally.js';
import { type LeftOut, type LoggedJob, ONLY_CORES } from '../job-log.js';
import type { Flaw, SwfOptions } from './options.js';
import { isPartialRun, PartialRuns } from './partial-runs.js';
import { readRecord, type SwfRecord } from './record.js';
import type { SwfRow } from './row.js';

const FLAWS: Readonly<Record<Flaw, { readonly reason: string; readonly fixed: string }>> = {
  noSubmitTime: { reason: 'no submit time', fixed: 'no submit time, so submitted with the job before' },
  noRunTime: { reason: 'no run time', fixed: 'no run time, so it ends at once' },
  noWidth: { reason: 'no processor count', fixed: 'no processor count, so given one' },
  tooWide: { reason: 'wider than the machine', fixed: 'wider than the machine, so narrowed to it' },
};

/** Cutting overruns is the field's custom, and costs the archive's logs under 1% of their work. */
const MOST_WORK_CUT = 0.02;
const CANCELLED = 5;

/** Turns rows into jobs by the cleaning rules, and counts what each rule did. */
export class SwfCleaner {
  readonly jobs: LoggedJob[] = [];
  readonly tally: ImportTally = new ImportTally('SWF');
  readonly leftOut: LeftOut[] = [];
  private readonly partialRuns: PartialRuns = new PartialRuns();
  private highestNumber: number = -Infinity;
  /** How many kept jobs have each number. It is not needed while the numbers rise, as they do in most logs. */
  private uses: Map<string, number> | undefined = undefined;

  constructor(
    private readonly file: string,
    private readonly options: SwfOptions,
    private readonly machineCores: number = Infinity,
  ) {}

  add(row: SwfRow): void {
    const record = readRecord(row, this.options.width);
    if (isPartialRun(record)) {
      this.partialRuns.add(record);
    } else {
      this.clean(record);
    }
  }

  /** Call it after the last row. */
  finish(): void {
    this.addPartialRuns();
    if (this.options.overrun !== 'kill') {
      this.settleOverruns();
    }
  }

  private settleOverruns(): void {
    const excessOf = ({ cores, durationUs, limitUs }: LoggedJob): number => cores * Math.max(0, durationUs - limitUs);
    const excess = this.jobs.reduce((sum, job) => sum + excessOf(job), 0);
    const work = this.jobs.reduce((sum, { cores, durationUs }) => sum + cores * durationUs, 0);
    const { overrun = excess <= MOST_WORK_CUT * work ? 'cut' : 'extend' } = this.options;
    for (const [index, job] of this.jobs.entries()) {
      const { submitUs, durationUs, limitUs } = job;
      if (durationUs > limitUs && overrun === 'cut') {
        this.tally.change('run time cut to the estimate');
        this.leftOut.push({ submitUs, jobs: 0, coreUs: excessOf(job) });
        this.jobs[index] = { ...job, durationUs: limitUs };
      } else if (durationUs > limitUs) {
        this.tally.change('estimate raised to the run time');
        this.jobs[index] = { ...job, limitUs: Infinity, estimateUs: durationUs };
      }
    }
  }

  /** Adds the jobs that the log gives only as their partial runs. */
  private addPartialRuns(): void {
    const { jobs: joined, lineCount } = this.partialRuns;
    if (lineCount === 0) {
      return;
    }
    const summarised = new Set(this.jobs.map(({ id }) => id));
    const unsummarised = joined.filter(({ id }) => !summarised.has(id));
    for (let line = unsummarised.length; line < lineCount; line++) {
      this.tally.drop('a partial run of a job that another line gives');
    }
    for (const record of unsummarised) {
      if (this.clean(record)) {
        this.tally.change('given only as partial runs, so it lasts as long as they do together');
      }
    }
    this.jobs.sort((left, right) => left.line - right.line);
  }

  /** Returns whether the job is kept. */
  private clean(record: SwfRecord): boolean {
    const { submitUs, waitUs, runUs, width, memoryBytesPerCore } = record;
    const flaws = this.flawsOf(submitUs, runUs, width);
    const id = flaws.length > 0 && !this.survives(flaws, record) ? undefined : this.idFor(record);
    if (id === undefined) {
      return false;
    }
    for (const flaw of flaws) {
      this.tally.change(FLAWS[flaw].fixed);
    }
    const { durationUs, limitUs, estimateUs } = this.timesFor(record.requestedUs, Math.max(0, runUs));
    const cores = this.coresFor(width);
    const memoryBytes = Math.min(memoryBytesPerCore * cores, Number.MAX_SAFE_INTEGER);
    this.keep(record, {
      id,
      line: record.line,
      submitUs: submitUs < 0 ? (this.jobs.at(-1)?.submitUs ?? 0) : submitUs,
      durationUs,
      limitUs,
      estimateUs,
      cores,
      request: memoryBytes > 0 ? { ...ONLY_CORES, memoryBytes } : ONLY_CORES,
      priority: 0,
      user: record.user,
      queue: record.queue,
      recordedWaitUs: waitUs < 0 ? undefined : waitUs,
    });
    return true;
  }

  private error({ line }: SwfRecord, problem: string, hint: string): InputError {
    return new InputError(problem, hint, { file: this.file, line });
  }

  private keep(record: SwfRecord, job: LoggedJob): void {
    if (this.jobs.length === LIMITS.distinctTasks) {
      const problem = `the log has more than the limit of ${formatCount(LIMITS.distinctTasks)} jobs`;
      throw this.error(record, problem, 'Cut it down to the part that you want to simulate.');
    }
    checkFitsInHeap({ swfJobs: this.jobs.length });
    this.jobs.push(job);
    this.tally.keep();
  }

  private flawsOf(submitUs: number, runUs: number, width: number): Flaw[] {
    const flaws: Flaw[] = [];
    if (submitUs < 0) {
      flaws.push('noSubmitTime');
    }
    if (runUs <= 0) {
      flaws.push('noRunTime');
    }
    if (width <= 0) {
      flaws.push('noWidth');
    }
    if (width > Math.min(this.machineCores, LIMITS.cores)) {
      flaws.push('tooWide');
    }
    return flaws;
  }

  /** The first flaw that is not to be fixed decides. */
  private survives(flaws: readonly Flaw[], record: SwfRecord): boolean {
    const flaw = flaws.find((candidate) => this.options[candidate] !== 'mend');
    if (flaw === undefined) {
      return true;
    }
    if (this.options[flaw] === 'refuse') {
      const hint = `Correct the line, or set the option "${flaw}" to drop or mend.`;
      throw this.error(record, `job ${quote(record.id)} is refused: ${FLAWS[flaw].reason}`, hint);
    }
    this.tally.drop(FLAWS[flaw].reason);
    const { submitUs, waitUs, runUs, width, status } = record;
    const wasWithdrawn = status === CANCELLED && runUs < 0 && waitUs <= LEAST_TELLING_WAIT_US;
    if (runUs !== 0 && !wasWithdrawn) {
      const coreUs = Math.max(1, width) * Math.max(0, runUs);
      this.leftOut.push({ submitUs: submitUs < 0 ? undefined : submitUs, jobs: 1, coreUs });
    }
    return false;
  }

  /** Undefined for a repeat that is dropped. */
  private idFor(record: SwfRecord): string | undefined {
    const { id, number } = record;
    if (this.uses === undefined && number > this.highestNumber) {
      this.highestNumber = number;
      return id;
    }
    this.uses ??= new Map(this.jobs.map((job) => [job.id, 1]));
    const ordinal = (this.uses.get(id) ?? 0) + 1;
    if (ordinal > 1 && !this.keepsRepeat(id, record)) {
      return undefined;
    }
    this.uses.set(id, ordinal);
    return ordinal === 1 ? id : `${id}#${ordinal}`;
  }

  private keepsRepeat(id: string, record: SwfRecord): boolean {
    switch (this.options.repeatedId) {
      case 'refuse':
        throw this.error(
          record,
          `two jobs have the number ${quote(id)}`,
          'Set the option "repeatedId" to rename or drop.',
        );
      case 'drop':
        this.tally.drop('repeats a job number');
        return false;
      case 'rename':
        this.tally.change('repeats a job number, so renamed');
        return true;
    }
  }

  private coresFor(width: number): number {
    if (width > 0 && !Number.isInteger(width)) {
      this.tally.change('rounded up to whole cores');
    }
    return Math.max(1, Math.min(Math.ceil(width), this.machineCores, LIMITS.cores));
  }

  /** Only a time that the log states is enforced. One that is made up serves for planning alone. */
  private timesFor(requestedUs: number, durationUs: number): Pick<LoggedJob, 'durationUs' | 'limitUs' | 'estimateUs'> {
    const { defaultEstimate, overrun } = this.options;
    if (requestedUs <= 0) {
      this.tally.change(`no estimate, so given ${defaultEstimate === undefined ? 'its run time' : 'the default'}`);
      const leastUs = overrun === 'extend' || defaultEstimate === undefined ? durationUs : 0;
      return { durationUs, limitUs: Infinity, estimateUs: Math.max(defaultEstimate ?? 1, leastUs) };
    }
    return { durationUs, limitUs: requestedUs, estimateUs: undefined };
  }
}
