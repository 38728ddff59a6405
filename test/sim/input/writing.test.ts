import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { IndexedFiles } from '../../../sim/input/node/indexed-files.js';
import { writeWholeFile } from '../../../sim/input/node/write-whole.js';
import { contentsOf, scratchFolder } from '../../support/cli.js';

const KIND = { writer: 'export', indexName: 'index.json', format: 'test' };
const MOVES = [0, 1, 2, 3, 4, 5];

function write(folder, text, subject = text) {
  new IndexedFiles(folder, KIND).write(subject, new Map(['a', 'b'].map((name) => [name, text])));
}

function folderWithEarlier() {
  const folder = scratchFolder();
  write(folder, 'old');
  return folder;
}

/** Calls `act` just before the nth call from now of a function of node:fs. */
function beforeCall(name, nth, act) {
  const real = fs[name];
  const install = (replacement) => {
    fs[name] = replacement;
    syncBuiltinESMExports();
  };
  let calls = 0;
  install((...given) => {
    if (calls++ === nth) {
      act();
    }
    return real(...given);
  });
  onTestFinished(() => install(real));
}

function fail() {
  throw new Error('no space');
}

describe('files that are written together', () => {
  test.for([...MOVES.map((nth) => ['renameSync', nth]), ['writeFileSync', 0], ['writeFileSync', 2]])(
    'leave the earlier ones if %s fails at call %i',
    ([name, nth]) => {
      const folder = folderWithEarlier();
      const before = contentsOf(folder);
      beforeCall(name, nth, fail);
      expect(() => write(folder, 'new')).toThrow('no space');
      expect(contentsOf(folder)).toEqual(before);
    },
  );

  test.for(MOVES)('lose and mix nothing if the process is killed before move %i', (nth) => {
    const [folder, killed] = [folderWithEarlier(), scratchFolder()];
    beforeCall('renameSync', nth, () => fs.cpSync(folder, killed, { recursive: true }));
    write(folder, 'new');

    const { a, b } = contentsOf(killed);
    expect([a, b].sort()).not.toEqual(['new', 'old']);
    const paths = fs.readdirSync(killed, { recursive: true }).filter((path) => /(^|\/)[ab]$/.test(path));
    expect(paths.filter((path) => fs.readFileSync(join(killed, path), 'utf8') === 'old')).toHaveLength(2);
    write(killed, 'new');
    expect(contentsOf(killed)).toEqual(contentsOf(folder));
  });

  test('replace neither an edited file nor a link', () => {
    const [edited, linked] = [folderWithEarlier(), folderWithEarlier()];
    fs.writeFileSync(join(edited, 'a'), 'mine');
    fs.rmSync(join(linked, 'b'));
    fs.symlinkSync(join(edited, 'b'), join(linked, 'b'));
    expect(() => write(edited, 'new')).toThrow('will not overwrite a');
    expect(() => write(linked, 'new')).toThrow('will not overwrite b');
    expect(contentsOf(edited)).toMatchObject({ a: 'mine', b: 'old' });
  });

  test('join earlier ones of the same subject only', () => {
    const folder = folderWithEarlier();
    new IndexedFiles(folder, KIND).write('old', new Map([['c', 'more']]));
    expect(contentsOf(folder)).toMatchObject({ a: 'old', b: 'old', c: 'more' });
    write(folder, 'new');
    expect(Object.keys(contentsOf(folder))).toEqual(['a', 'b', 'index.json']);
  });
});

test('a file that cannot be written leaves no new folder', () => {
  const folder = scratchFolder();
  beforeCall('writeFileSync', 0, fail);
  expect(() => writeWholeFile(join(folder, 'new/deeper'), 'a', 'text')).toThrow('no space');
  expect(contentsOf(folder)).toEqual({});
});
