import { counted, formatCount, formatDuration, toSeconds, US_PER_SECOND } from '../../sim/input/text/quantities.js';
import { Simulation } from '../../sim/run/simulation.js';
import { RecordKind } from '../../sim/trace/record.js';
import type { RunResult } from '../../sim/verdict/result.js';
import { type CaseRun, casePanel, casesChart } from './cases-chart.js';
import { caseLink, commands, figure, lines, table } from './markdown.js';
import type { Cell, Page, Publication, Sources } from './publication.js';
import { type Step, watchDoneTasks } from './steps.js';

/** The first two have figures of their own. The others break a safety rule, which no count over time shows. */
const NOT_DRAWN: readonly string[] = ['stuck-task-loop', 'throughput-decay', 'cancel-race', 'repeated-release'];
/** Where the bug shows in something that the scheduler holds, and hardly in the progress. */
const DRAWN_SIZES: Readonly<Record<string, string>> = { 'pool-leak': 'pools' };

function watchSize(run: Simulation, label: string): Step[] {
  const steps: Step[] = [];
  run.trace.on(RecordKind.Size, ({ timeUs, code, value }) => {
    if (run.names.label(code) === label) {
      steps.push({ time: toSeconds(timeUs), value });
    }
  });
  return steps;
}

function runCase(sources: Sources, name: string, variant: string): CaseRun {
  const run = new Simulation(sources.scenario(name, { variant }));
  const size = DRAWN_SIZES[name];
  const steps = size === undefined ? watchDoneTasks(run) : watchSize(run, size);
  return { result: run.result(), steps };
}

function symptomOf({ findings: [finding], failureReasons, fetchFailures }: RunResult): string {
  const failures = [
    ...Object.entries(failureReasons).map(([reason, count]) => `${counted(count, 'task')} failed (\`${reason}\`).`),
    ...fetchFailures.map(({ cause, peer, count }) => {
      return `${counted(count, 'fetch', 'fetches')} failed (\`${cause}\`), naming ${peer ?? 'no peer'}.`;
    }),
  ];
  return finding?.message ?? failures.join(' ');
}

function outcomeCells({ verdict, tasks, makespanSeconds }: RunResult): Cell[] {
  const time = tasks.unfinished > 0 ? 'never' : formatDuration(makespanSeconds * US_PER_SECOND);
  return [`\`${verdict}\``, formatCount(tasks.done), time];
}

export const cases: Publication = {
  name: 'cases',
  title: 'The cases, faulty against fixed',
  method: 'Both variants of every bundled case, at its own seed',
  basis: 'Neither: each scenario was written to show its bug',
  make(sources: Sources): Page {
    const runs = sources.caseNames.map((name) => ({
      name,
      faulty: runCase(sources, name, 'faulty'),
      fixed: runCase(sources, name, 'fixed'),
    }));
    const panels = runs
      .filter(({ name }) => !NOT_DRAWN.includes(name))
      .map(({ name, faulty, fixed }) => casePanel(name, DRAWN_SIZES[name] ?? 'tasks done', { faulty, fixed }));
    return {
      figures: { cases: casesChart(panels) },
      tables: {
        cases: panels.flatMap(({ name, measure, points }) =>
          points.map(({ variant, time, value }) => ({ case: name, variant, measure, time_s: time, value })),
        ),
      },
      blocks: [
        lines(
          'The two variants of a case meet the same workload and faults. The scenarios were written to show their bugs, so the',
          'sizes of the effects are not those of the real systems. The [gallery](../docs/schedulers.md#gallery) names the reports.',
        ),
        commands('run CASE --variant faulty', 'run CASE --variant fixed'),
        table(
          ['Case', 'Tasks', 'Faulty', 'Done', 'Ends after', 'Fixed', 'Done', 'Ends after'],
          runs.map(({ name, faulty, fixed }) => [
            caseLink(name),
            formatCount(faulty.result.tasks.total),
            ...outcomeCells(faulty.result),
            ...outcomeCells(fixed.result),
          ]),
        ),
        'A task that is not done in a run that ends was cancelled, or failed with a reason.',
        figure('cases', 'The progress of twelve cases over time, faulty against fixed'),
        lines(
          'The [stuck-task loop](stuck-loop.md) and the [throughput decay](flux.md) have figures of their own. `cancel-race` and',
          '`repeated-release` break a safety rule, which no count over time shows.',
        ),
        '## What each faulty run reports',
        table(
          ['Case', 'Report'],
          runs.map(({ name, faulty }) => [`\`${name}\``, symptomOf(faulty.result)]),
        ),
      ],
    };
  },
};
