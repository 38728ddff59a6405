import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { findInput } from '../../../../sim/experiments/sweep/node/find-input.js';
import { scratchFolder } from '../../../support/cli.js';

function findAmong(files) {
  const root = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const input = { path: join(root, 'old/data/log.swf'), sha256: createHash('sha256').update('right').digest('hex') };
  return findInput(input, join(root, 'new/results/out')).slice(root.length + 1);
}

test.each(['old/data/log.swf', 'new/data/log.swf', 'new/results/log.swf', 'new/results/out/log.swf'])(
  'an input is found at %s, whatever else has its name',
  (path) => {
    expect(findAmong({ [path]: 'right' })).toBe(path);
    expect(findAmong({ 'old/data/log.swf': 'other', 'new/log.swf': 'other', [path]: 'right' })).toBe(path);
  },
);

test('a missing input is told from a changed one', () => {
  expect(() => findAmong({})).toThrow(/needs the file .*old.data.log.swf/);
  expect(() => findAmong({ 'new/data/log.swf': 'other' })).toThrow(/new.data.log.swf has changed since the sweep/);
});
