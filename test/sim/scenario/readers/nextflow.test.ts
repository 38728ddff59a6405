import { expect, it } from 'vitest';
import { jobCsvReader } from '../../../../sim/scenario/readers/csv/reader.js';
import { inSeconds, readText } from './tables.js';

const TRACE = `task_id|hash|name|status|exit|submit|start|duration|realtime|%cpu|cpus|memory|time
1|45/ab752a|QC (s1)|COMPLETED|0|2024-03-01 16:00:00.250|2024-03-01 16:00:05.250|1m 5s|1m|99.5%|2|4 GB|1h
2|72/db873d|QC (s2)|CACHED|0|2024-02-20 10:00:00.000|2024-02-20 10:00:05.000|5.2s|110ms|62.5%|2|4 GB|1h
4|53/d13188|MAP (s1)|FAILED|137|2024-03-01 16:02:00.250|2024-03-01 16:03:00.250|1d 1h 1m|1d 1h|-|8|32 GB|2d
3|26/f65116|MAP (s2)|ABORTED|-|2024-03-01 16:02:01.000|-|-|-|-|8|32 GB|2d
`.replaceAll('|', '\t');

it('a Nextflow trace gives the tasks that ran in it, and none that a resumed run took from the cache', () => {
  const log = readText(jobCsvReader, TRACE);
  expect(inSeconds(log)).toMatchObject([
    { id: '1', submit: 0, wait: 5, duration: 60, limit: 3600, cores: 2, request: { memoryBytes: 4_294_967_296 } },
    { id: '4', submit: 120, wait: 60, duration: 90_000, limit: 172_800, cores: 8 },
  ]);
  expect(log.report).toMatchObject({ read: 4, kept: 2 });
});
