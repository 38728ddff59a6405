import { lstatSync, mkdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../../input/input-error.js';
import { readStoredJson, refuseNewerFormat } from '../../../input/node/stored-json.js';
import { writeWholeFile } from '../../../input/node/write-whole.js';
import { quote } from '../../../input/quote.js';
import type { Trial } from '../trial.js';
import { inFolder } from './case-folder.js';

const CORPUS_FORMAT = 'clustersim-corpus';
const CORPUS_FORMAT_VERSION = 1;

/** The searches that a corpus is of use to. Any other would throw its trials away. */
export interface CorpusSubject {
  readonly name: string;
  readonly kinds: readonly string[];
  readonly varies: boolean;
}

export interface SavedCorpus {
  readonly subject: CorpusSubject;
  /** The first that no search with this corpus has tried. */
  readonly nextSeed: number;
  readonly trials: readonly Trial[];
}

const seed = z.int().min(0);
const MOST_COPIES = 10_000;
/** Faults are checked against the scenario, when their trial is run. */
const corpusSchema = z.object({
  format: z.literal(CORPUS_FORMAT),
  subject: z.object({ name: z.string(), kinds: z.array(z.string()), varies: z.boolean() }),
  nextSeed: seed,
  trials: z.array(
    z.object({
      seed,
      shape: z
        .object({
          variation: seed,
          miniature: z.boolean(),
          timeouts: seed,
          copies: z.int().min(1).max(MOST_COPIES),
          sources: z.array(z.int().min(0)),
          periodUs: z.number().min(1),
          turnover: z.boolean(),
          stepCost: z.object({ label: z.string(), eachUs: z.number().min(0) }),
        })
        .partial(),
      faults: z.array(z.record(z.string(), z.unknown())),
    }),
  ),
});

/** A file that is not there yet is an empty corpus. */
export function readCorpus(file: string, subject: CorpusSubject): SavedCorpus {
  const status = inFolder(dirname(file), () => lstatSync(file, { throwIfNoEntry: false }));
  if (status === undefined) {
    return { subject, nextSeed: 1, trials: [] };
  }
  const saved = status.isFile() ? readStoredJson(file) : undefined;
  refuseNewerFormat(saved, CORPUS_FORMAT_VERSION, file);
  const { data } = corpusSchema.safeParse(saved);
  if (data === undefined) {
    throw new InputError('this is not a corpus as clustersim wrote it', 'Name a new file for --corpus.', { file });
  }
  const { name, kinds, varies } = data.subject;
  if (name !== subject.name || kinds.some((kind) => !subject.kinds.includes(kind)) || (varies && !subject.varies)) {
    const problem = name === subject.name ? 'a search with more --faults, or without --no-vary' : quote(name);
    throw new InputError(`this is the corpus of ${problem}`, 'Name a new file for --corpus.', { file });
  }
  return { ...data, subject };
}

export function writeCorpus(file: string, { subject, nextSeed, trials }: SavedCorpus): void {
  const head = JSON.stringify({ format: CORPUS_FORMAT, formatVersion: CORPUS_FORMAT_VERSION, subject, nextSeed }).slice(
    0,
    -1,
  );
  const lines = trials.map((trial) => `\n${JSON.stringify(trial)}`);
  inFolder(dirname(file), () => {
    mkdirSync(dirname(file), { recursive: true });
    writeWholeFile(dirname(file), basename(file), `${head},"trials":[${lines.join(',')}\n]}\n`);
  });
}
