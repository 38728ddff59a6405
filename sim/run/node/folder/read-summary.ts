import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../../input/input-error.js';
import { readStoredJson, refuseNewerFormat } from '../../../input/node/stored-json.js';
import { explainSystemError } from '../../../input/node/system-error.js';
import { quote } from '../../../input/quote.js';
import { FINDING_KINDS } from '../../../scenario/verdicts.js';
import { RESULT_FORMAT_VERSION } from '../../../verdict/result.js';
import { RUN_FILES } from './file-names.js';
import { damaged, missing } from './refusals.js';

const GIVE_A_RUN_FOLDER = 'Give a folder that "clustersim run --out DIR" wrote.';

/** The part of `summary.json` that other commands rely on. */
export const summarySchema = z.object({
  formatVersion: z.literal(RESULT_FORMAT_VERSION),
  version: z.string(),
  verdict: z.enum([...FINDING_KINDS, 'ok']),
  tasks: z.object({ failed: z.number(), cancelled: z.number() }),
  digest: z.string(),
  live: z.literal(true).optional(),
  system: z.object({ name: z.string(), version: z.string() }).optional(),
  findings: z.array(
    z.object({
      kind: z.enum(FINDING_KINDS),
      message: z.string(),
      tasks: z.array(z.string()),
      evidence: z.array(z.string()),
      details: z.record(z.string(), z.unknown()),
    }),
  ),
});

export type SavedSummary = z.infer<typeof summarySchema>;

function readDocument(folder: string, path: string): unknown {
  if (!existsSync(folder)) {
    throw new InputError('no such folder', GIVE_A_RUN_FOLDER, { file: folder });
  }
  if (!statSync(folder).isDirectory()) {
    const parent = dirname(folder);
    const hint = existsSync(join(parent, RUN_FILES.summary)) ? `Did you mean ${quote(parent)}?` : GIVE_A_RUN_FOLDER;
    throw new InputError("this is a file, not a run's folder", hint, { file: folder });
  }
  if (!existsSync(path)) {
    throw missing(folder, RUN_FILES.summary);
  }
  const document = readStoredJson(path);
  if (document === undefined) {
    throw damaged('it is not valid JSON', { file: path });
  }
  return document;
}

/** Refuses a folder that is incomplete, damaged or of a newer format. */
export function readSummary(folder: string): SavedSummary {
  return readSummaryAs(folder, summarySchema);
}

export function readSummaryAs<Summary>(folder: string, schema: z.ZodType<Summary>): Summary {
  const path = join(folder, RUN_FILES.summary);
  try {
    const document = readDocument(folder, path);
    refuseNewerFormat(document, RESULT_FORMAT_VERSION, path);
    const { data, error } = schema.safeParse(document);
    if (error !== undefined) {
      throw damaged(`"${error.issues[0]?.path.join('.') || 'formatVersion'}" is missing or wrong`, { file: path });
    }
    return data;
  } catch (error) {
    throw explainSystemError(error, 'read it', path);
  }
}
