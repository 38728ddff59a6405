import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OutputFile } from '../../../sim/input/node/output-file.js';
import { BIN, execute, folderWith, scratchFolder } from '../../support/cli.js';

const MIB = 1 << 20;
const CONTENT = randomBytes(41 * MIB);

// After 32 MiB, a file goes on in direct blocks of 4 MiB, where the file system has those.
test.for([
  ['in odd pieces', 41 * MIB - 3, 300_007],
  ['in pieces that end with the blocks', 40 * MIB, MIB],
  ['in one piece', 41 * MIB, 41 * MIB],
])('a large file that is written %s has every byte', ([, size, pieceBytes]) => {
  const path = join(scratchFolder(), 'large');
  const content = CONTENT.subarray(0, size);
  const file = new OutputFile(path);
  for (let start = 0; start < size; start += pieceBytes) {
    file.write(content.subarray(start, start + pieceBytes));
  }
  file.finish();
  expect(readFileSync(path).equals(content)).toBe(true);
});

test('a disk that fills within a direct block is reported, and no file is left', () => {
  const cwd = folderWith({ cluster: { workers: [{ count: 4 }] }, workload: [{ bag: { count: 35_000, duration: 1 } }] });
  const script = `ulimit -f ${(34 * MIB) / 1024 + 1}; exec "$@" run s.json --out kept`;
  const outcome = execute('bash', ['-c', script, 'bash', process.execPath, BIN], { cwd });
  expect(outcome).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('file too large') });
  expect(readdirSync(cwd)).toEqual(['s.json']);
});
