import fc from 'fast-check';
import { expect } from 'vitest';
import { Place } from '../../../../sim/input/data-document.js';
import { InputError } from '../../../../sim/input/input-error.js';

export function readText(reader, text, values = {}) {
  const endsInMidLine = !text.endsWith('\n');
  const lines = (endsInMidLine ? text : text.slice(0, -1)).split('\n');
  const place = new Place(() => ({ file: 'scenario.yaml' })).at('workload', 0, 'options');
  return reader.read({ file: 'jobs', head: lines, lines: () => lines, endsInMidLine }, { values, place });
}

/** Jobs with their times in seconds. */
export function inSeconds({ jobs }) {
  return jobs.map(({ submitUs, durationUs, limitUs, recordedWaitUs, line, ...rest }) => ({
    ...rest,
    submit: submitUs / 1e6,
    duration: durationUs / 1e6,
    limit: limitUs / 1e6,
    wait: recordedWaitUs === undefined ? undefined : recordedWaitUs / 1e6,
  }));
}

function expectSound({ jobs, report }) {
  expect(jobs.length).toBe(report.kept);
  expect(new Set(jobs.map(({ id }) => id)).size).toBe(jobs.length);
  const isSound = ({ submitUs, durationUs, limitUs, cores, recordedWaitUs = 0 }) =>
    [submitUs, durationUs, cores - 1, recordedWaitUs].every((value) => Number.isSafeInteger(value) && value >= 0) &&
    durationUs <= limitUs;
  expect(jobs.filter((job) => !isSound(job))).toEqual([]);
}

const PATCHES = [
  '',
  '|',
  ',',
  ';',
  '"',
  '\n',
  '\t',
  '-',
  ':',
  '.',
  '0',
  '1e999',
  '9'.repeat(15),
  'None',
  '_[',
  'Total',
];

/** Damages `text` in many ways. Each must give sound jobs or an InputError. */
export function fuzz(reader, text) {
  const edit = fc.tuple(fc.nat(text.length), fc.nat(12), fc.oneof(fc.constantFrom(...PATCHES), fc.string()));
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
    const damaged = edits.reduce((soFar, [at, cut, patch]) => soFar.slice(0, at) + patch + soFar.slice(at + cut), text);
    reader.recognises(damaged.split('\n'));
    try {
      expectSound(readText(reader, damaged));
    } catch (thrown) {
      if (!(thrown instanceof InputError)) {
        throw thrown;
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 700 });
}
