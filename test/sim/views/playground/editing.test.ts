import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BUNDLED_PARTS } from '../../../../scenarios/parts.js';
import { Simulation } from '../../../../sim/run/simulation.js';
import { withEdit } from '../../../../sim/views/playground/drafts.js';
import { pageEnvironment, resolveSetup } from '../../../../sim/views/playground/resolve-setup.js';
import { reviewSetup } from '../../../../sim/views/playground/review.js';
import { terminalCommand } from '../../../../sim/views/playground/terminal-command.js';
import { ROOT } from '../../../support/cli.js';
import { digestInShell } from './shell.js';

const environment = pageEnvironment(BUNDLED_PARTS, {});

describe('the review of an edit', () => {
  const bundled = `version: 1
cluster: { workers: [{ count: 2 }] }
scheduler: { replicas: 2, queue: fifo }
parts: { history: wrong-end-history }
workload: [{ bag: { count: 4, duration: 1 } }]
defaultVariant: faulty
variants:
  faulty:
    scheduler: { replicas: 3 }
  fixed:
    cluster: { workers: [{ count: 4 }] }
    parts: { history: null }
  other:
    scheduler: { queue: easy }`;
  const BOTH = ['faulty', 'fixed'];

  it.for([
    ['count: 4, d', 'count: 5, d', [], BOTH],
    ['queue: fifo', 'queue: greedy', [], BOTH],
    ['replicas: 2', 'replicas: 3', [], BOTH],
    ['replicas: 2', 'replicas: 1', [['warning', 3, /"faulty".*line 9/]], BOTH],
    ['count: 2', 'count: 3', [['warning', 2, /"fixed".*line 11/]], BOTH],
    ['history: wrong-end-history', 'history: { use: wrong-end-history }', [['warning', 4, /"fixed".*line 12/]], BOTH],
    ['queue: easy', 'queue: greedy', [['warning', 14, /"other"/]], BOTH],
    ['queue: easy', 'queue: eesy', [['error', 14, /"other".*"easy"/]], BOTH],
    ['count: 4 }', 'cuont: 4 }', [['error', 11, /"fixed".*"count"/]], ['faulty']],
    ['duration', 'duraton', [['error', 5, /^workload.*"duration"/]], []],
  ])('that turns %s into %s', ([from, to, expected, variants]) => {
    const review = reviewSetup({ name: 'x', text: bundled.replace(from, to) }, bundled, environment);
    const remarks = review.remarks.map(({ severity, location, problem, hint }) => [
      severity,
      location.line,
      problem + hint,
    ]);
    expect(remarks).toEqual(expected.map(([severity, line, words]) => [severity, line, expect.stringMatching(words)]));
    expect(review.variants).toEqual(variants);
  });
});

it('keeps one draft for each line of edits, also when two tabs edit the same one', () => {
  const edits = [
    ['bundled', 'a'],
    ['a', 'ab'],
    ['bundled', 'c'],
    ['ab', 'ab, in one tab'],
    ['ab', 'ab, in another'],
  ];
  const drafts = edits.reduce((kept, [before, text]) => withEdit(kept, { name: 'x', text }, before), []);
  expect(drafts.map(({ text }) => text)).toEqual(['ab, in another', 'ab, in one tab', 'c']);
});

describe('the terminal command gives the same digest', () => {
  const text = readFileSync(join(ROOT, 'scenarios/lessons/four-jobs.yaml'), 'utf8');

  it.for([
    ['shell syntax', { text: `${text}name: "$(exit 1) \`x\` '"\n`, set: ['scheduler={ queue: easy }'] }],
    [
      'a variant that looks like a flag',
      { text: `${text}variants: { "-x y": { scheduler: { queue: easy } } }`, variant: '-x y' },
    ],
    ['control characters', { text: `${text}#\t\u001b[201~\u0003 'é'`, seed: 3 }],
  ])('for a scenario with %s', ([, setup]) => {
    const spec = { name: 'four-jobs', isKnownByName: false, ...setup };
    const command = terminalCommand(spec);
    expect(command.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    expect(digestInShell(command)).toBe(new Simulation(resolveSetup(spec, environment)).result().digest);
  });

  it('and ends the text with a word that it lacks', () => {
    expect(terminalCommand({ text: 'END\nEND_\n' }).split('\n').at(-1)).toBe('END__');
  });
});
