import { couldRun } from '../../../../src/protocol/capacity.js';
import type { DataObject } from '../../../input/data-document.js';
import type { Quantity } from '../../../input/units.js';
import { parseTimeUs } from '../../../input/units.js';
import type { Scenario, WorkerConfig } from '../../../scenario/scenario.js';
import type { Dice } from '../dice.js';
import { writeTime } from '../shrink/amounts.js';
import type { Draft } from '../shrink/draft.js';
import { compact, without } from '../shrink/draft.js';
import { withTaskKeys } from './source-keys.js';
import type { TaskKind, Vocabulary } from './vocabulary.js';
import { vocabularyOf } from './vocabulary.js';
import { withScaledTimes } from './workload-shape.js';

const GIVEN_FILE = 'given';
const MOST_GROUPS = 3;
const MOST_SOURCES = 7;
/** Tasks as short as a message, or longer than a timeout. */
const TIME_FACTORS: readonly number[] = [1, 1, 1, 1, 0.001, 10, 30];

/** A group of the scenario's workers, with what one of them has. */
interface Group {
  readonly keys: DataObject;
  readonly worker: WorkerConfig;
}

/** What a miniature has so far, for later sources to name. */
interface Sketch {
  readonly dice: Dice;
  readonly kinds: readonly TaskKind[];
  /** How likely a source is to have each thing. It is 0 for some in most miniatures, since one thing often masks another. */
  readonly shares: Readonly<
    Record<'dependency' | 'input' | 'output' | 'return' | 'failure' | 'cancel' | 'delay', number>
  >;
  /** A submission this late comes after a worker can have been given up. */
  readonly lateUs: number;
  readonly sources: string[];
  readonly files: string[];
}

/** Draws scenarios of a few tasks on a few workers, which combine in new ways what a larger one asks for. */
export class Miniatures {
  private readonly vocabulary: Vocabulary;
  private readonly groups: readonly Group[];

  constructor(
    private readonly draft: Draft,
    private readonly scenario: Scenario,
  ) {
    let nextWorker = 0;
    this.vocabulary = vocabularyOf(scenario.workload);
    this.groups = draft.cluster.workers.flatMap((keys) => {
      const [worker, count] = [scenario.cluster.workers[nextWorker], Number(keys.count ?? 1)];
      nextWorker += count;
      return worker === undefined || count === 0 ? [] : [{ keys, worker }];
    });
  }

  /** It may not be valid, as when no task fits the workers that were drawn. */
  draw(dice: Dice): Draft {
    const chosen = new Set(dice.times(1, MOST_GROUPS, () => dice.pick(this.groups)));
    const counts = new Map([...chosen].map((group) => [group, dice.pick([1, 1, 1, 2, 2, 5])]));
    const workers = [...counts].map(([{ keys }, count]) => ({ ...without(keys, 'elastic'), count }));
    const available = [...counts].map(([{ worker }, count]) => ({ ...worker, count }));
    const kinds = this.vocabulary.kinds.filter(({ spec }) => couldRun(spec, available));
    const workload = kinds.length === 0 ? [] : this.workload(dice, kinds);
    return { ...this.draft, cluster: { ...this.draft.cluster, workers }, workload };
  }

  private workload(dice: Dice, fitting: readonly TaskKind[]): DataObject[] {
    const { givenBytes } = this.vocabulary;
    const share = (usual: number): number => dice.pick([0, usual, usual, 2 * usual]);
    const given = givenBytes.length > 0 && dice.chance(0.5) ? [{ name: GIVEN_FILE, size: dice.pick(givenBytes) }] : [];
    const sketch: Sketch = {
      dice,
      // Tasks of the same kind contend for the same things. The first kind is the likeliest to be a plain one.
      kinds: [fitting[0] as TaskKind, ...dice.times(0, 3, () => dice.pick(fitting))],
      shares: {
        dependency: share(0.3),
        input: share(0.5),
        output: share(0.5),
        return: share(0.25),
        failure: share(0.1),
        cancel: share(0.07),
        delay: share(0.3),
      },
      lateUs: 2 * this.scenario.scheduler.heartbeat.timeoutUs,
      sources: [],
      files: given.map(({ name }) => name),
    };
    const factor = dice.pick(TIME_FACTORS);
    const sources = [...dice.times(2, MOST_SOURCES, () => this.source(sketch)), ...this.epilogue(sketch)];
    return [
      ...given.map((file) => ({ files: [file] })),
      ...sources.map((source) => withTaskKeys(source, (keys) => withScaledTimes(keys, factor))),
    ];
  }

  private source(sketch: Sketch): DataObject {
    const { dice, shares } = sketch;
    const { hasThrottles, readsOutputs, outputBytes } = this.vocabulary;
    const name = `t${sketch.sources.length + 1}`;
    const keys = this.taskKeys(sketch);
    const hasOutput = outputBytes.length > 0 && dice.chance(shares.output);
    const count = dice.chance(0.25) ? dice.int(2, 5) : 1;
    sketch.sources.push(name);
    if (count > 1) {
      sketch.files.push(...(hasOutput && readsOutputs ? [name, `${name}-0.out`] : []));
      const throttle = hasThrottles && dice.chance(0.5) ? dice.int(1, count - 1) : undefined;
      return { bag: compact({ name, count, ...keys, throttle, output: hasOutput ? this.output(sketch) : undefined }) };
    }
    const outputCount = hasOutput ? dice.pick([1, 1, 2]) : 0;
    const outputs = dice.times(outputCount, outputCount, (index) => ({
      name: `${name}.out${index + 1}`,
      ...this.output(sketch),
    }));
    sketch.files.push(...(readsOutputs ? outputs.map((output) => output.name) : []));
    return { tasks: [compact({ id: name, ...keys, outputs })] };
  }

  /** A task that comes when all else is long over shows what the scheduler remembers, and what it has left behind. */
  private epilogue({ dice, kinds, lateUs, sources, files }: Sketch): DataObject[] {
    const { dependencyKeys } = this.vocabulary;
    const task = compact({
      id: 'last',
      ...dice.pick(dice.pick(kinds).examples),
      at: writeTime(dice.pick([2, 4]) * lateUs),
      after: dependencyKeys.includes('after') && dice.chance(0.7) ? dice.some(0.5, sources) : undefined,
      inputs: files.length > 0 && dice.chance(0.5) ? [dice.pick(files)] : undefined,
    });
    return dice.chance(0.4) ? [{ tasks: [task] }] : [];
  }

  private output({ dice, shares }: Sketch): DataObject {
    const { outputBytes, returnedBytes } = this.vocabulary;
    const isReturned = returnedBytes.length > 0 && dice.chance(shares.return);
    return isReturned ? { size: dice.pick(returnedBytes), returned: true } : { size: dice.pick(outputBytes) };
  }

  private taskKeys({ dice, kinds, shares, lateUs, sources, files }: Sketch): DataObject {
    const { dependencyKeys, failures, hasCancels } = this.vocabulary;
    const example = dice.pick(dice.pick(kinds).examples);
    const durationUs = parseTimeUs(example.duration as Quantity);
    const soonUs = (): number => Number(dice.int(0, dice.pick([durationUs, lateUs])).toPrecision(2));
    const atUs = dice.chance(shares.delay) ? soonUs() + dice.pick([0, 0, lateUs]) : 0;
    const someOf = (names: readonly string[]): string[] => [...new Set(dice.times(1, 2, () => dice.pick(names)))];
    const keys: Record<string, unknown> = { ...example, at: atUs === 0 ? undefined : writeTime(atUs) };
    for (const key of sources.length === 0 ? [] : dependencyKeys) {
      keys[key] = dice.chance(shares.dependency / (key === 'after' ? 1 : 2)) ? someOf(sources) : undefined;
    }
    return compact({
      ...keys,
      inputs: files.length > 0 && dice.chance(shares.input) ? someOf(files) : undefined,
      fails: failures.length > 0 && dice.chance(shares.failure) ? dice.pick(failures) : undefined,
      cancelAt: hasCancels && dice.chance(shares.cancel) ? writeTime(atUs + 1 + soonUs()) : undefined,
    });
  }
}
