import { expect, test } from 'vitest';
import { SteppedRun } from '../../../../sim/run/api/stepped-run.js';
import { findingLines } from '../../../../sim/run/output/run-report.js';
import { scenarioFromData } from '../../../../sim/scenario/node/load-scenario.js';
import { tellStory } from '../../../../sim/views/explain/story.js';
import { relevantLines, StoryCollector } from '../../../../sim/views/explain/story-collector.js';
import { subjectIn } from '../../../../sim/views/explain/subject.js';
import { listed, workers } from '../../../support/runs.js';
import { play } from '../../verdict/checks/scripts.js';

function linesOf(task, document) {
  const scenario = scenarioFromData({ version: 1, ...document });
  const subject = subjectIn(scenario.workload, task);
  const collector = new StoryCollector(subject);
  const pattern = relevantLines(subject);
  const onRecord = (entry) => pattern.test(JSON.stringify(entry)) && collector.add(entry);
  new SteppedRun(scenario, { onRecord }).result();
  return tellStory(collector, []).lines;
}

const cluster = { ...workers(2), network: { latency: '1ms' } };
const workload = [{ bag: { count: 2, duration: 200 } }];
const cut = { kind: 'cut', link: 'manager', at: 15, for: 100 };
const kills = (lines) => lines.filter(({ entry }) => entry.type === 'kill');

test("attempts are counted from 1 for each task, and a task's ranks share a number", () => {
  const numbers = (lines) => [...new Set(lines.flatMap(({ text }) => /attempt (\d+)/.exec(text)?.[1] ?? []))];
  const wide = listed({ id: 'a', duration: 1, workers: 2, fails: 2 });
  expect(numbers(linesOf('bag-1', { cluster, workload, faults: [cut] }))).toEqual(['1', '2']);
  expect(numbers(linesOf('a', { cluster, workload: wide }))).toEqual(['1', '2', '3']);
});

test('a repeated kill is told once, unless the first was lost', () => {
  const drop = { kind: 'drop', type: 'kill', task: 'bag-1', nth: 1 };
  expect(kills(linesOf('bag-1', { cluster, workload, faults: [cut] }))).toMatchObject([{ repeats: 1 }]);
  expect(kills(linesOf('bag-1', { cluster, workload, faults: [cut, drop] }))).toHaveLength(2);
});

test.each([
  ['crash', ['crashed', 'up']],
  ['pause', ['paused', 'resumed']],
])('a %s of the manager is told as that, and cuts no worker off', (kind, events) => {
  const lines = linesOf('bag-1', { cluster, workload, faults: [{ kind, worker: 'manager', at: 15, for: 10 }] });
  const news = lines.filter(({ entry }) => entry.event !== undefined);
  expect(news.map(({ entry }) => entry)).toMatchObject(events.map((event) => ({ kind: 'manager', event })));
});

test('a fan-in takes no more lines for being wider, even if inputs are lost', () => {
  const lengthOf = (count) =>
    linesOf('sum', {
      cluster: workers(4, 4),
      workload: [
        { bag: { name: 'part', count, duration: 1, output: { size: '1MB' } } },
        ...listed({ id: 'sum', duration: 1, inputs: ['part'] }),
      ],
      faults: [{ kind: 'crash', worker: 'node3', on: { event: 'fetch', nth: 5 }, for: 5 }],
    }).length;
  expect(lengthOf(2000)).toBeLessThan(Math.min(200, 1.5 * lengthOf(200)));
});

test('a traceback keeps its lines, and its last names the error', () => {
  const frames = Array.from({ length: 100 }, (_, line) => `  File "mine.py", line ${line}, in step`);
  const message = ['Traceback (most recent call last):', ...frames, "KeyError: 'node0'", ''].join('\n');
  const [finding] = play([{ id: 'a', duration: 1 }], { 'submit a': [{ kind: 'error', message }] }).findings;
  expect(finding.details.error.text).toBe("KeyError: 'node0'");
  expect(findingLines(finding)).toEqual(expect.arrayContaining([`    ${frames[0]}`, `    ${frames[99]}`]));
});
