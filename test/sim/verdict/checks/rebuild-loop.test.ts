import { describe, expect, test } from 'vitest';
import { listed, run, workers, wrapping } from '../../../support/runs.js';

/** A manager that reports this many tries left at every recomputation. */
function reporting(triesLeft) {
  const change = (output) =>
    output.kind === 'move' && output.reason === 'input-lost' ? { ...output, triesLeft } : output;
  return { manager: wrapping({ outputs: (outputs) => outputs.map(change) }) };
}

const UNCOUNTED = reporting(-1);
const scheduler = { retry: { maxRecoveries: 1e9, maxSetbacks: 1e9 } };

/** Each holder idles out while the other file is being made. */
function seesaw(more = {}, ...otherTasks) {
  return {
    cluster: { workers: ['left', 'right', 'other'].map((name) => ({ name, features: [name] })) },
    scheduler,
    workload: listed(
      { id: 'a', duration: 100, requires: 'left', outputs: [{ name: 'fa' }] },
      { id: 'b', duration: 200, requires: 'right', outputs: [{ name: 'fb' }] },
      { id: 'reader', duration: 1, inputs: ['fa', 'fb'] },
      ...otherTasks,
    ),
    faults: [{ kind: 'idle-exit', worker: ['left', 'right'], idle: 60, at: 0, for: 1 }],
    ...more,
  };
}

const resultOf = (document, seams) => run(document, { seams, keepRecords: false }).result;

describe('files that are rebuilt for ever', () => {
  test.each([
    ['nothing counts the rebuilds', -1],
    ['the count never goes down', 3],
  ])('are a livelock when %s', (_, triesLeft) => {
    const { findings, stoppedBy } = resultOf(seesaw(), reporting(triesLeft));
    expect(stoppedBy).toBe('no-progress');
    expect(findings).toMatchObject([{ kind: 'livelock', tasks: ['reader'] }]);
    const { rebuilt } = findings[0].details;
    expect(rebuilt.map(({ file }) => file).sort()).toEqual(['fa', 'fb']);
    expect(new Set(rebuilt.flatMap(({ lastLapSeconds }) => lastLapSeconds))).toEqual(new Set([300]));
    expect(findings[0].evidence.join('\n')).toMatch(/fa has been rebuilt \d+ times.* when left0 exited/);
  });

  test('are found when a limit ends the run, but not after a cycle or two', () => {
    expect(resultOf(seesaw({ limits: { time: '1h' } }), UNCOUNTED).verdict).toBe('livelock');
    expect(resultOf(seesaw({ limits: { time: '15min' } }), UNCOUNTED).verdict).toBe('inconclusive');
  });

  test('let healthy work finish first', () => {
    const document = seesaw({}, { id: 'long', duration: '2d', requires: 'other' });
    expect(resultOf(document, UNCOUNTED)).toMatchObject({ verdict: 'livelock', tasks: { done: 3, unfinished: 1 } });
  });
});

describe('no finding', () => {
  const bounded = { scheduler: { retry: { maxRecoveries: 300 } } };

  test('on rebuilds that count down, however many', () => {
    expect(resultOf(seesaw(bounded))).toMatchObject({ verdict: 'tasks-failed', failureReasons: { 'input-lost': 1 } });
    expect(resultOf(seesaw({ ...bounded, limits: { time: '12h' } })).verdict).toBe('inconclusive');
  });

  test('on a loop that a worker still to come will end', () => {
    const document = seesaw();
    // It joins late enough for 100 cycles, and never idles out.
    document.cluster.workers.push({ name: 'steady', features: ['left', 'right'], joinAt: '1d' });
    document.scheduler = { ...scheduler, placement: 'random' };
    const result = resultOf(document, UNCOUNTED);
    expect(result).toMatchObject({ verdict: 'ok', tasks: { done: 3 } });
    expect(result.metrics.recoveryTasks).toBeGreaterThan(500);
  });

  const oneFileManyReaders = {
    cluster: workers(1),
    scheduler,
    workload: [
      ...listed({ id: 'source', duration: 5, outputs: [{ name: 'shared' }] }),
      { bag: { count: 2000, duration: 10, inputs: 'shared' } },
    ],
    faults: [{ kind: 'crash', worker: 'all', mtbf: 60, mttr: 5 }],
  };

  test('on one file that is rebuilt hundreds of times while its readers get on', () => {
    const result = resultOf(oneFileManyReaders, UNCOUNTED);
    expect(result).toMatchObject({ verdict: 'ok', tasks: { done: 2001 } });
    expect(result.metrics.recoveryTasks).toBeGreaterThan(200);
    expect(resultOf({ ...oneFileManyReaders, limits: { time: '4h' } }, UNCOUNTED).verdict).toBe('inconclusive');
  });

  test.each([1, 2, 3, 4, 5])('on a reduction whose workers keep crashing (seed %d)', (seed) => {
    const document = {
      seed,
      cluster: workers(8, 2),
      scheduler,
      workload: [{ reduction: { leaves: 128, duration: { uniform: [10, 30] }, outputSize: '1MB' } }],
      faults: [{ kind: 'crash', worker: 'all', mtbf: '6min', mttr: 10 }],
    };
    const result = resultOf(document, UNCOUNTED);
    expect(result).toMatchObject({ findings: [], tasks: { done: 255 } });
    expect(result.metrics.recoveryTasks).toBeGreaterThan(30);
  });
});
