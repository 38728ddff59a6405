import { LogRun } from '../../sim/run/logs/log-run.js';
import { Simulation } from '../../sim/run/simulation.js';
import type { RunResult } from '../../sim/verdict/result.js';
import { caseLink, commands, lines, table } from './markdown.js';
import type { Page, Publication, Sources } from './publication.js';

const RECORDING = 'test/data/taskvine/leak-loop-7.10.0';
const SCENARIO = 'scenarios/stuck-task-loop/recorded.yaml';
const SEEDS = 20;

const MEASURES = {
  done: 'Done',
  hung: 'Hung in RUNNING',
  circling: 'Circling',
  never_dispatched: 'Never dispatched',
  forsaken_attempts: 'Forsaken attempts',
} as const;
type Measure = keyof typeof MEASURES;

function census({ findings, tasks, metrics }: RunResult): Record<Measure, number> {
  const count = (key: string): number => (findings[0]?.details[key] as unknown[] | undefined)?.length ?? 0;
  return {
    done: tasks.done,
    hung: count('hung'),
    circling: count('circling'),
    never_dispatched: count('neverDispatched'),
    forsaken_attempts: metrics.forsakenAttempts,
  };
}

function rangeOf(counts: readonly number[]): string {
  return [...new Set([Math.min(...counts), Math.max(...counts)])].join(' to ');
}

export const loopRecording: Publication = {
  name: 'loop-recording',
  title: 'The stuck-task loop against TaskVine',
  method: 'The workload of a recorded run of TaskVine 7.10.0, simulated with the faulty parts, beside its analysed log',
  basis: 'Fitted: two limits, which set the done and hung counts. Predicted: the rest',
  make(sources: Sources): Page {
    const recorded = new LogRun(sources.readLog(RECORDING), 'recorded').result();
    const simulated = Array.from({ length: SEEDS }, (_, index) =>
      new Simulation(sources.scenario(SCENARIO, { seed: index + 1 })).result(),
    );
    const [first] = simulated as [RunResult];
    const sameVerdicts = simulated.filter(({ verdict }) => verdict === recorded.verdict).length;
    const countRows = (Object.keys(MEASURES) as Measure[]).map((measure) => [
      MEASURES[measure],
      census(recorded)[measure],
      census(first)[measure],
      rangeOf(simulated.map((result) => census(result)[measure])),
    ]);
    const rowOf = (run: string, result: RunResult): object => ({ run, verdict: result.verdict, ...census(result) });
    return {
      tables: {
        'loop-recording': [
          rowOf('recorded', recorded),
          ...simulated.map((result) => rowOf(`seed ${result.seed}`, result)),
        ],
      },
      blocks: [
        table(
          [`At ${Math.round(recorded.makespanSeconds)} s`, 'Recorded', 'Simulated, seed 1', `Seeds 1 to ${SEEDS}`],
          [['Verdict', `\`${recorded.verdict}\``, `\`${first.verdict}\``, `the same in ${sameVerdicts}`], ...countRows],
        ),
        lines(
          `The [recording](../test/data/taskvine/README.md) has ${recorded.tasks.total} tasks, on workers that could each open 64 files. The same checks`,
          `judge its log and the simulation, which uses the parts of ${caseLink('stuck-task-loop')}.`,
          '[loop-recording.csv](loop-recording.csv) has each seed.',
        ),
        lines(
          'The 57 transfers that succeed and the length of the listen queue are **taken from this run**, and they set how many tasks',
          'are done and how many hang. The other counts are predicted. They depend on the order in which TaskVine 7.10 tried tasks,',
          'which is modelled as random.',
        ),
        commands(`analyze ${RECORDING}`, `run ${SCENARIO}`),
      ],
    };
  },
};
