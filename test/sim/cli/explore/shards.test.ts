import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeSearch } from '../../../../sim/experiments/explore/node/shard-file.js';
import { seedsOfShard } from '../../../../sim/experiments/explore/search-shard.js';
import { clustersim, contentsOf, ROOT, scratchFolder } from '../../../support/cli.js';

const RACE = ['explore', 'cancel-race', '--jobs', '1'];

function runShard(cwd, flags, shard, out) {
  return clustersim([...RACE, ...flags, '--shard', shard, '--out', out, '--json'], { cwd });
}

test('shards take each seed once, in order and evenly', () => {
  const property = fc.property(fc.nat(1e15), fc.integer({ min: 1, max: 1e7 }), fc.nat(99), (first, seeds, more) => {
    const count = more + 1;
    let next = first;
    for (let index = 1; index <= count; index++) {
      const own = seedsOfShard({ first, last: first + seeds - 1 }, { index, count });
      expect(own.first).toBe(next);
      expect(Math.abs(own.last - own.first + 1 - seeds / count)).toBeLessThan(1);
      next = own.last + 1;
    }
    expect(next).toBe(first + seeds);
  });
  fc.assert(property, { seed: 1 });
});

test.each([[[]], [['--fail-fast']]])('merged shards give the report and files of one search, with %j', (more) => {
  const cwd = scratchFolder();
  const flags = ['--seeds', '20..31', ...more];
  const whole = clustersim([...RACE, ...flags, '--out', 'found'], { cwd });
  const files = contentsOf(join(cwd, 'found'));
  rmSync(join(cwd, 'found'), { recursive: true });
  // Each finds the bug by a seed of its own, so the merge has to choose.
  expect([runShard(cwd, flags, '1/2', 'a').status, runShard(cwd, flags, '2/2', 'b').status]).toEqual([1, 1]);
  expect(clustersim(['merge', 'b', 'a', '--out', 'found'], { cwd })).toEqual(whole);
  expect(contentsOf(join(cwd, 'found'))).toEqual(files);
});

test('merge names shards that are missing, mismatched, repeated or damaged', () => {
  const cwd = scratchFolder();
  const merging =
    (...names) =>
    () =>
      mergeSearch(names.map((name) => join(cwd, name)));
  runShard(cwd, ['--seed', '4'], '1/2', 'a');
  expect(JSON.parse(runShard(cwd, ['--seed', '4'], '2/2', 'empty').stdout).runs).toBe(0);
  runShard(cwd, ['--seed', '5'], '2/2', 'other');
  expect(merging('a', 'empty')().tally.runs).toBe(1);
  expect(merging('a')).toThrow('missing: shard 2/2');
  expect(merging('a', 'other')).toThrow(/mismatched: .*other is of another search/);
  expect(merging('a', 'a', 'empty')).toThrow('repeated: shard 1/2');
  expect(merging('a', 'empty', 'nowhere')).toThrow(/mismatched: .*nowhere holds no search/);

  const file = join(cwd, 'a', 'explore-shard.json');
  const text = readFileSync(file, 'utf8');
  for (const damaged of [text.slice(0, 200), text.replace('"runs":1', '"runs":2'), 'null']) {
    writeFileSync(file, damaged);
    expect(merging('a', 'empty')).toThrow('not a shard as clustersim wrote it');
  }
});

test.each([
  ['it hangs: it did not return in 1 s. If it is only slow, raise --scheduler-timeout', true],
  ['no such task', false],
])('a shard of 0.1.0 tells of a hang only in its message: %s', (text, hung) => {
  const saved = JSON.parse(readFileSync(join(ROOT, 'test/data/formats/v1/search-shard/explore-shard.json'), 'utf8'));
  const group = { kind: 'violation', cause: 'mine', seeds: [1], message: `The scheduler threw on manager: ${text}` };
  saved.content.outcome.tally.failures = [group];
  saved.content.outcome.cases = [{ group }];
  saved.sha256 = createHash('sha256').update(JSON.stringify(saved.content)).digest('hex');
  const folder = scratchFolder();
  writeFileSync(join(folder, 'explore-shard.json'), JSON.stringify(saved));
  expect(mergeSearch([folder]).cases).toMatchObject([{ group: { hung } }]);
});
