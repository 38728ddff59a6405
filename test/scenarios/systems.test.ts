import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { simulate } from '../../sim/index.js';
import { clustersim, ROOT, scratchFolder } from '../support/cli.js';
import { skipWithout } from '../support/programs.js';

beforeEach((context) => skipWithout('python3', context));

describe.for([
  { name: 'queue-race', file: 'system.ts', rule: 'ended-twice', faults: 'repeat', scanner: 'isDone' },
  { name: 'lease-race', file: 'lease_system.py', rule: 'two-owners', faults: 'pause', scanner: 'was_sent' },
])('$name', ({ name, file, rule, faults, scanner }) => {
  test('it has under 80 lines', () => {
    expect(readFileSync(join(ROOT, 'scenarios/systems', name, file), 'utf8').match(/\n/g).length).toBeLessThan(80);
  });

  test('only a search finds the race, and its case passes without the race', () => {
    expect(simulate(name, { variant: 'race' }).verdict).toBe('ok');
    const flags = [
      '--variant',
      'race',
      '--faults',
      faults,
      '--fail-fast',
      '--jobs',
      '1',
      '--json',
      '--out',
      scratchFolder(),
    ];
    const [{ scenario }] = JSON.parse(clustersim(['explore', name, ...flags]).stdout).failures;
    expect(simulate(scenario).findings[0].details.rule).toBe(rule);
    expect(simulate(scenario, { set: ['system.options.race=false'] }).expectation.met).toBe(true);
  });

  test('decay names the scan, the same in another process, and nothing without it', () => {
    const result = simulate(name, { variant: 'scan' });
    expect(result.findings).toMatchObject([{ kind: 'decay', details: { label: `${file}:${scanner}` } }]);
    const node = process.env.CLUSTERSIM_OTHER_NODE;
    expect(JSON.parse(clustersim(['run', name, '--variant', 'scan', '--json'], { node }).stdout).digest).toBe(
      result.digest,
    );
    expect(simulate(name, { variant: 'scan', set: ['system.options.scan=false'] }).verdict).toBe('ok');
  });
});
