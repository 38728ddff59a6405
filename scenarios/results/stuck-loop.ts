import { formatCount, formatNumber, toSeconds } from '../../sim/input/text/quantities.js';
import { Simulation } from '../../sim/run/simulation.js';
import { REASONS, RecordKind } from '../../sim/trace/record.js';
import { TaskState } from '../../src/protocol/task-state.js';
import { VARIANTS, type Variant } from './chart-parts.js';
import { caseLink, commands, figure, lines } from './markdown.js';
import type { Page, Publication, Sources } from './publication.js';
import { type Step, watchDoneTasks } from './steps.js';
import { type LoopRun, type LoopStory, stuckLoopChart } from './stuck-loop-chart.js';

const CASE = 'stuck-task-loop';

function follow(sources: Sources, variant: Variant, taskName: string): LoopRun {
  const run = new Simulation(sources.scenario(CASE, { variant }));
  const done = watchDoneTasks(run);
  const states: Step[] = [];
  const refusalSeconds: number[] = [];
  run.trace.on(RecordKind.Move, ({ timeUs, task, code }) => {
    if (run.names.task(task) === taskName) {
      states.push({ time: toSeconds(timeUs), value: code });
    }
  });
  run.trace.on(RecordKind.Message, ({ timeUs, reason }) => {
    if (REASONS[reason] === 'refused') {
      refusalSeconds.push(toSeconds(timeUs));
    }
  });
  const result = run.result();
  const unfinished = done.map(({ time, value }) => ({ time, value: run.taskCount - value }));
  return { result, states, unfinished, refusalSeconds };
}

function storyOf(sources: Sources): LoopStory {
  const task = new Simulation(sources.scenario(CASE)).result().findings[0]?.tasks[0] as string;
  const faulty = follow(sources, 'faulty', task);
  const returns = faulty.states.filter(({ value }) => value === TaskState.WAITING_RETRIEVAL);
  return { task, faulty, fixed: follow(sources, 'fixed', task), cycleSeconds: returns.map(({ time }) => time) };
}

export const stuckLoop: Publication = {
  name: 'stuck-loop',
  title: 'The stuck-task loop',
  method: 'The traces of both variants of `stuck-task-loop`, at its own seed',
  basis: 'The leak is fitted to a recording; the seed is one that loops',
  make(sources: Sources): Page {
    const story = storyOf(sources);
    const { task, faulty, fixed, cycleSeconds } = story;
    const rows = VARIANTS.flatMap((variant) => [
      ...story[variant].unfinished.map(({ time, value }) => ({ variant, measure: 'unfinished', time_s: time, value })),
      ...story[variant].states.map(({ time, value }) => ({
        variant,
        measure: task,
        time_s: time,
        value: TaskState[value],
      })),
    ]);
    return {
      figures: { 'stuck-loop': stuckLoopChart(story) },
      tables: { 'stuck-loop': rows },
      blocks: [
        figure('stuck-loop', 'Unfinished tasks, and the state of one task, in three windows of time'),
        lines(
          `Both variants of ${caseLink(CASE)} run one reduction of ${faulty.result.tasks.total} tasks, at seed ${faulty.result.seed}.`,
          `The fixed run ends after ${formatNumber(fixed.result.makespanSeconds)} s. In the faulty run, a worker first refuses a fetch at ${formatNumber(faulty.refusalSeconds[0] as number)} s.`,
          `\`${task}\` then waits for an input until ${formatNumber(cycleSeconds[0] as number)} s, and has come back unstarted ${formatCount(cycleSeconds.length)} times when`,
          `the simulator ends the run, at ${formatNumber(faulty.result.makespanSeconds)} s, with the verdict \`${faulty.result.verdict}\`.`,
        ),
        'See also [how often it happens](stuck-share.md), and [the same parts against a real run](loop-recording.md).',
        commands(`run ${CASE} --out loop`, `explain loop --task ${task}`, `run ${CASE} --variant fixed`),
      ],
    };
  },
};
