import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { batchScript, indexList } from '../../../../sim/experiments/node/slurm/batch-script.js';
import { parseSbatchOptions } from '../../../../sim/experiments/node/slurm/sbatch-options.js';
import { execute, scratchFolder } from '../../../support/cli.js';

describe('the batch script', () => {
  it("keeps the user's text as text", () => {
    const words = [
      "it's",
      '"a b"',
      '$(touch x)',
      '`touch x`',
      '%j',
      'a\\b',
      '\n#SBATCH -p x\r\n',
      '*',
      '',
      '=1',
      'é;;',
    ];
    const folder = join(scratchFolder(), words.join(''));
    mkdirSync(folder);
    const command = ['printf', '%s\\0', ...words];
    const tasks = [
      { index: 0, command: ['false'] },
      { index: 2, command },
    ];
    const script = batchScript({ firstShard: 1, tasks }, { working: folder, logs: folder });
    writeFileSync(join(folder, 'script'), script);
    execute('sh', [join(folder, 'script')], { env: { SLURM_ARRAY_JOB_ID: '7', SLURM_ARRAY_TASK_ID: '2' } });
    expect(readFileSync(join(folder, '7_2.log'), 'utf8').split('\0')).toEqual([...words, '']);
    expect(readdirSync(folder).sort()).toEqual(['7_2.log', 'script']);
    expect(script).not.toContain('\r\n');
  });

  it('lists indexes as ranges', () => {
    expect(indexList({ tasks: [0, 1, 2, 5, 7, 8].map((index) => ({ index })) })).toBe('0-2,5,7-8');
  });
});

describe('--sbatch', () => {
  it('splits at spaces outside quotes, and expands nothing', () => {
    const texts = [`-p short  --comment="it's $(x)"`, "--wait-all-nodes=1 -C 'a|b' --exclusive --nice -5"];
    const words = [
      '-p',
      'short',
      "--comment=it's $(x)",
      '--wait-all-nodes=1',
      '-C',
      'a|b',
      '--exclusive',
      '--nice',
      '-5',
    ];
    expect(parseSbatchOptions(texts)).toEqual(words);
  });

  it.each([
    ['--array=1-5', /--array cannot be passed on\n.*--shards/],
    ['-Jmine', /--job-name cannot/],
    ['--out x.log', /--output cannot/],
    ['--wait', /--wait cannot/],
    ['--cluster=b', /SLURM_CLUSTERS/],
    ['--time=5 job.sh', /"job.sh" is not an option/],
    ['--comment="a', /quote is not closed/],
  ])('refuses %s', (text, message) => {
    expect(() => parseSbatchOptions([text])).toThrow(message);
  });
});
