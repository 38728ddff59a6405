import * as z from 'zod';
import { getOrCreate } from '../../../src/support/maps.js';
import type { DataObject } from '../../input/data-document.js';
import { Place, valueAt } from '../../input/data-document.js';
import { count, name } from '../../input/fields.js';
import type { InputText } from '../../input/input-text.js';
import { linesOfItems, looksLikeJson } from '../../input/json-document.js';
import { LIMITS } from '../../input/limits.js';
import { suggest } from '../../input/nearest.js';
import { printable, quote } from '../../input/quote.js';
import { listSome, US_PER_SECOND } from '../../input/text/quantities.js';
import { validate } from '../../input/validate.js';
import { checkJobCount } from './cells/cell.js';
import { finishedJobs } from './cells/job-list.js';
import { ImportTally } from './import-tally.js';
import type { JobLog, LoggedJob } from './job-log.js';
import { ONLY_CORES } from './job-log.js';

const FORMAT = 'Batsim';
const LONGEST_SECONDS = 9_000_000_000;
const MOST_LISTED = 8;
/** Batsim 5 renamed the types of profiles. */
const DELAY_TYPES: readonly string[] = ['delay', 'DelayProfile'];
const SEQUENCE_TYPES: readonly string[] = ['composed', 'SequentialCompositionProfile'];

const seconds = z.number().min(0).max(LONGEST_SECONDS);
const jobSchema = z.looseObject({
  id: name,
  subtime: seconds,
  res: count(1, LIMITS.cores),
  profile: name,
  walltime: z.number().max(LONGEST_SECONDS).nullish(),
});
const workloadSchema = z.object({
  nb_res: count(1, LIMITS.cores).optional(),
  jobs: z.array(jobSchema).min(1),
  profiles: z.record(z.string(), z.unknown()),
});
const typeSchema = z.object({ type: z.string() });
const delaySchema = z.object({ delay: seconds });
const sequenceSchema = z.object({ seq: z.array(name), repeat: count(1).optional(), nb: count(1).optional() });

function toUs(timeSeconds: number): number {
  return Math.round(timeSeconds * US_PER_SECOND);
}

/** Only the profiles that jobs use are read, since a file may also hold some that need a platform. */
class Profiles {
  private readonly durationsUs: Map<string, number> = new Map();

  constructor(
    private readonly profiles: DataObject,
    private readonly place: Place,
  ) {}

  /** `within` are the sequences that lead here. */
  durationUs(profile: string, usedAt: Place, within: readonly string[] = []): number {
    if (!Object.hasOwn(this.profiles, profile)) {
      const hint = suggest(profile, Object.keys(this.profiles), 'profiles');
      throw usedAt.error(`no profile is named ${quote(profile)}`, hint);
    }
    if (within.includes(profile) || within.length > LIMITS.nesting) {
      throw usedAt.error(
        `the sequence that holds ${quote(profile)} holds itself, or is nested too deeply`,
        'Take it out of "seq".',
      );
    }
    return getOrCreate(this.durationsUs, profile, () => this.read(profile, within));
  }

  private read(profile: string, within: readonly string[]): number {
    const [data, place] = [this.profiles[profile], this.place.at(profile)];
    const { type } = validate(typeSchema, data, place);
    if (DELAY_TYPES.includes(type)) {
      return toUs(validate(delaySchema, data, place).delay);
    }
    if (!SEQUENCE_TYPES.includes(type)) {
      const problem = `the profile ${quote(profile)} has the type ${quote(type)}, which states no run time`;
      throw place
        .at('type')
        .error(problem, 'Write { "type": "delay", "delay": SECONDS }. Other types need a model of the hardware.');
    }
    const { seq, nb = 1, repeat = nb } = validate(sequenceSchema, data, place);
    const stepsUs = seq.map((step, position) => this.durationUs(step, place.at('seq', position), [...within, profile]));
    const durationUs = repeat * stepsUs.reduce((sum, stepUs) => sum + stepUs, 0);
    if (durationUs > toUs(LONGEST_SECONDS)) {
      throw place.error(`the profile ${quote(profile)} lasts more than 285 years`, 'Lower its "repeat".');
    }
    return durationUs;
  }
}

function notesOn(jobs: readonly object[]): string[] {
  const keys = new Set(jobs.flatMap((job) => Object.keys(job).filter((key) => !Object.hasOwn(jobSchema.shape, key))));
  return keys.size === 0 ? [] : [`These keys of jobs are ignored: ${printable(listSome([...keys], MOST_LISTED))}.`];
}

export function isBatsimWorkload(input: InputText): boolean {
  if (!looksLikeJson(input.text) || !/"(nb_res|subtime)"\s*:/.test(input.text)) {
    return false;
  }
  const has = (key: string): boolean => valueAt(input.json().data, [key]) !== undefined;
  return (has('jobs') || has('nb_res')) && !has('cluster');
}

/** A workload of the Batsim simulator. Each of its resources is one core. */
export function readBatsimWorkload(input: InputText): JobLog {
  const { data, locate } = input.json();
  const top = new Place(locate);
  const workload = validate(workloadSchema, data, top);
  const profiles = new Profiles(valueAt(data, ['profiles']) as DataObject, top.at('profiles'));
  const lines = linesOfItems(input.text, 'jobs');
  const tally = new ImportTally(FORMAT);
  const jobs = workload.jobs.map(({ id, subtime, res, profile, walltime }, position): LoggedJob => {
    const line = lines[position] as number;
    checkJobCount(position + 1, { file: input.file, line });
    const durationUs = profiles.durationUs(profile, top.at('jobs', position, 'profile'));
    const limitUs = walltime && walltime > 0 ? Math.max(1, toUs(walltime)) : Infinity;
    tally.keep();
    return {
      id,
      line,
      submitUs: toUs(subtime),
      durationUs,
      limitUs,
      estimateUs: undefined,
      cores: res,
      request: ONLY_CORES,
      priority: 0,
      user: undefined,
      queue: undefined,
      recordedWaitUs: undefined,
    };
  });
  return {
    jobs: finishedJobs(jobs, 0, tally),
    machineCores: workload.nb_res,
    peakGpus: 0,
    report: tally.report(),
    leftOut: [],
    notes: notesOn(workload.jobs),
  };
}
