import { join } from 'node:path';
import * as z from 'zod';
import { readStoredJson } from '../../../input/node/stored-json.js';
import { JOB_REQUESTS } from '../../../scenario/workload/source-schema.js';
import { RUN_FILES } from './file-names.js';

const summarySchema = z.object({ imports: z.array(z.object({ format: z.string() })) });
const scenarioSchema = z.object({
  workload: z.array(
    z.object({
      file: z.string().optional(),
      ignore: z.unknown().optional(),
      options: z.object({ arrival: z.string().optional(), overrun: z.string().optional() }).optional(),
    }),
  ),
});

const TABLE_FORMATS: readonly string[] = ['sacct', 'CSV'];

/**
 * A job log that was saved with no `ignore` is from version 0.1.0, which read only the jobs' cores. These assignments,
 * as for `--set`, read it that way again, so that it still fits the cluster that it ran on.
 */
export function olderImportSettings(folder: string): string[] {
  const imports = summarySchema.safeParse(readStoredJson(join(folder, RUN_FILES.summary))).data?.imports ?? [];
  const sources = scenarioSchema.safeParse(readStoredJson(join(folder, RUN_FILES.scenario))).data?.workload ?? [];
  return [...sources.entries()]
    .filter(([, { file }]) => file !== undefined)
    .flatMap(([position, { ignore, options }], index) => {
      const format = imports[index]?.format ?? '';
      const isTable = TABLE_FORMATS.includes(format);
      if (ignore !== undefined || !(isTable || format === 'SWF')) {
        return [];
      }
      const ofFormat = isTable
        ? ['options.cluster=all', `options.arrival=${options?.arrival ?? 'submit'}`]
        : [`options.overrun=${options?.overrun ?? 'cut'}`];
      const ofCsv = format === 'CSV' ? ['options.ignoreColumns=["*", AllocTRES, ReqTRES]'] : [];
      return [`ignore=[${JOB_REQUESTS.join(', ')}]`, ...ofFormat, ...ofCsv].map((key) => `workload.${position}.${key}`);
    });
}
