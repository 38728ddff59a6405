import { expect, test } from 'vitest';
import { storyReport, tellStory } from '../../../../sim/views/explain/story.js';
import { relevantLines, StoryCollector } from '../../../../sim/views/explain/story-collector.js';

const SUBJECT = { task: 'b', inputs: ['f'], prerequisites: ['a', 'c'] };

const belief = (seconds, kind, fields) => ({ timeUs: seconds * 1e6, kind, side: 'belief', ...fields });
const truth = (seconds, kind, fields) => ({ timeUs: seconds * 1e6, kind, side: 'truth', ...fields });
const move = (seconds, from, to, fields) => belief(seconds, 'move', { task: 'b', from, to, ...fields });

function cycle(attempt) {
  const seconds = attempt * 15;
  const failure = { attempt, worker: 'w1', reason: 'input-missing' };
  return [
    move(seconds, 'READY', 'RUNNING', { attempt, worker: 'w1' }),
    move(seconds, 'RUNNING', 'WAITING_RETRIEVAL', failure),
    move(seconds, 'WAITING_RETRIEVAL', 'READY', failure),
  ];
}

const cycles = (first, count) => Array.from({ length: count }, (_, index) => cycle(first + index)).flat();

function storyOf(entries, findings = []) {
  const collector = new StoryCollector(SUBJECT);
  for (const entry of [...entries, truth(1000, 'end')]) {
    collector.add(entry);
  }
  return tellStory(collector, findings);
}

const textsOf = (story) => story.lines.map((line) => line.text);

test('a loop shows its first and last cycle, and counts the rest', () => {
  const story = storyOf(cycles(0, 25));
  expect(story.attempts).toBe(25);
  expect(story.lines).toHaveLength(7);
  expect(story.lines[3].text).toBe('... 23 more cycles like this, 15 s apart, on w1');
});

test('a crash in the middle of a loop is not folded away', () => {
  const story = storyOf([
    ...cycles(0, 10),
    truth(140, 'worker', { worker: 'w1', event: 'crashed' }),
    ...cycles(10, 10),
  ]);
  expect(textsOf(story).filter((text) => text.startsWith('w1 crashes'))).toHaveLength(1);
  expect(story.lines.flatMap((line) => line.laps ?? [])).toEqual([8, 9]);
});

test("it keeps its inputs' entries on its workers and their sources, and nobody else's", () => {
  const kept = [
    belief(0, 'replica-belief', { file: 'f', host: 'w0', belief: 'ready' }),
    ...cycle(1),
    truth(16, 'message', { type: 'fetch', from: 'manager', to: 'w1', file: 'f', about: 'w0' }),
    truth(17, 'worker', { worker: 'w0', event: 'crashed' }),
    belief(18, 'recovery', { task: 'a~recovery1', original: 'a', file: 'f' }),
    belief(19, 'move', { task: 'a~recovery1', from: 'READY', to: 'RUNNING', attempt: 5, worker: 'w2' }),
  ];
  const unrelated = [
    belief(20, 'replica-belief', { file: 'g', host: 'w1', belief: 'ready' }),
    truth(20, 'worker', { worker: 'w7', event: 'crashed' }),
    belief(20, 'move', { task: 'bb', from: 'READY', to: 'RUNNING', attempt: 6, worker: 'w1' }),
  ];
  expect(storyOf([...kept, ...unrelated]).lines.map((line) => line.entry)).toEqual(kept);
  expect(kept.filter((entry) => !relevantLines(SUBJECT).test(JSON.stringify(entry)))).toEqual([]);
});

test('a replica on another worker matters only if the file was lost', () => {
  const elsewhere = [belief(0, 'replica-belief', { file: 'f', host: 'w7', belief: 'ready' }), ...cycle(1)];
  const loss = belief(20, 'held', { task: 'b', reason: 'input-lost', file: 'f' });
  expect(textsOf(storyOf(elsewhere)).join()).not.toContain('w7');
  expect(textsOf(storyOf([...elsewhere, loss])).join()).toContain('w7');
});

test('at the end it sets a replica that the manager counts on beside the truth', () => {
  const story = storyOf([belief(0, 'replica-belief', { file: 'f', host: 'w1', belief: 'pending' }), ...cycle(1)]);
  expect(story.standing).toEqual([
    { side: 'belief', text: 'it is READY' },
    { side: 'belief', text: 'f is pending on w1' },
    { side: 'truth', text: 'that replica does not exist' },
  ]);
});

test('a task that never became ready names what it still waits for', () => {
  const story = storyOf([move(0, 'INITIAL', 'WAITING'), move(1, 'RETRIEVED', 'DONE', { task: 'a' })]);
  expect(story.standing).toEqual([{ side: 'belief', text: 'it is WAITING for c' }]);
});

test('only the findings that name the task are shown, before its events', () => {
  const finding = (message, tasks) => ({ kind: 'livelock', message, tasks, evidence: [], details: {} });
  const report = storyReport(storyOf(cycle(0), [finding('Other.', ['z']), finding('Mine.', ['b'])])).join('\n');
  expect(report).toMatch(/Mine\..*READY → RUNNING/s);
  expect(report).not.toContain('Other.');
});
