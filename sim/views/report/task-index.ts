import { nearest } from '../../input/nearest.js';
import { RECOVERY_MARK } from '../../trace/record.js';
import { GROUP_COLOURS } from '../charts/theme.js';
import type { TimelineRun } from '../charts/timeline-chart.js';
import type { GroupOf } from '../charts/timeline-colours.js';
import { Ending } from '../charts/timeline-data.js';
import { describeFacts } from '../explain/task-facts.js';
import type { Colouring } from './colourings.js';
import type { RunData } from './run-data.js';
import type { TaskRow } from './task-watch.js';

const SERIAL_NUMBER = /[-_. [#(]*(?:ID)?\d+[\])]?$/;
/** Only the end of a name is searched for its number, which keeps that linear. */
const LONGEST_SERIAL = 40;
const MOST_NEAR_NAMES = 3;
const FIELD_QUERY = /^(user|partition):\s*(.+)$/;

function withoutSerial(name: string): string {
  return name.slice(0, -LONGEST_SERIAL) + name.slice(-LONGEST_SERIAL).replace(SERIAL_NUMBER, '');
}

/** A task's kind is its name without its number: `sum-4-3` is a `sum-4`, or just a `sum` if that gives too many kinds. */
function kindsOf(names: readonly string[]): GroupOf {
  const fine = (name: string): string => (name.includes(RECOVERY_MARK) ? 'recovery' : withoutSerial(name));
  const isTooFine = new Set(names.map(fine)).size > GROUP_COLOURS.length;
  return (name) =>
    (isTooFine && /[-_.]\d+$/.test(fine(name).slice(-LONGEST_SERIAL)) ? withoutSerial(fine(name)) : fine(name)) ||
    undefined;
}

/** Looks up the tasks that a report knows of one run. */
export class TaskIndex {
  readonly names: readonly string[];
  private readonly rows: ReadonlyMap<string, TaskRow>;
  private readonly kindOf: GroupOf;

  constructor(readonly run: RunData) {
    this.rows = new Map(run.tasks.map((row) => [row.name, row]));
    const mentioned = [...run.stories, ...run.timeline.attempts].map(({ task }) => task);
    this.names = [...new Set([...this.rows.keys(), ...mentioned])];
    this.kindOf = kindsOf(this.names);
  }

  row(task: string): TaskRow | undefined {
    return this.rows.get(task);
  }

  groupOf(colouring: Colouring): GroupOf | undefined {
    if (colouring === 'outcome' || this.run.timeline.sums !== undefined) {
      return undefined;
    }
    if (colouring === 'kind') {
      return this.kindOf;
    }
    return (task): string | undefined => {
      const name = this.rows.get(task)?.[colouring];
      return name === undefined ? undefined : `${colouring} ${name}`;
    };
  }

  /** Whether it sorts the tasks into several groups, but not each into its own. */
  suits(colouring: Colouring): boolean {
    const groupOf = this.groupOf(colouring);
    const count = groupOf === undefined ? 0 : new Set(this.names.map(groupOf)).size;
    return colouring === 'outcome' || (count > 1 && (colouring !== 'kind' || count < this.names.length));
  }

  /** If so, colours by outcome would all be the same. */
  get isUneventful(): boolean {
    const { verdict, timeline } = this.run;
    return verdict === 'ok' && timeline.attempts.every(({ ending }) => ending === Ending.Succeeded);
  }

  forTimeline(colouring: Colouring): TimelineRun {
    return {
      ...this.run,
      groupOf: this.groupOf(colouring),
      describe: (task): string | undefined => {
        const row = this.rows.get(task);
        return row && describeFacts(row, this.run.calendar).join(' ');
      },
      queuedDuring: (task): ReturnType<NonNullable<TimelineRun['queuedDuring']>> => {
        const { eligibleUs, startUs } = this.rows.get(task) ?? {};
        return eligibleUs === undefined || startUs === undefined ? undefined : { startUs: eligibleUs, endUs: startUs };
      },
    };
  }
}

export interface Found {
  /** The task of that very name comes first. */
  readonly matches: readonly string[];
  /** That one alone, or else all the matches. */
  readonly highlighted: ReadonlySet<string>;
  /** Only if nothing matches. */
  readonly near: readonly string[];
}

function nearNames(text: string, names: readonly string[]): string[] {
  const near: string[] = [];
  for (let next = nearest(text, names); next !== undefined && near.push(next) < MOST_NEAR_NAMES; ) {
    next = nearest(
      text,
      names.filter((name) => !near.includes(name)),
    );
  }
  return near;
}

/** By any part of a name in either case, or by `user:NAME` or `partition:NAME`. */
export function findTasks(indexes: readonly TaskIndex[], query: string): Found {
  const names = [...new Set(indexes.flatMap((index) => index.names))];
  const text = names.includes(query) ? query : query.trim();
  const [, field, wanted] = FIELD_QUERY.exec(text) ?? [];
  const lower = text.toLowerCase();
  const isMatch = (name: string): boolean =>
    name.toLowerCase().includes(lower) ||
    (field !== undefined && indexes.some((index) => index.row(name)?.[field as 'user' | 'partition'] === wanted));
  const matches = text === '' ? [] : names.filter(isMatch);
  if (matches.includes(text)) {
    return { matches: [text, ...matches.filter((name) => name !== text)], highlighted: new Set([text]), near: [] };
  }
  return {
    matches,
    highlighted: new Set(matches),
    near: text === '' || matches.length > 0 ? [] : nearNames(text, names),
  };
}

/** If the run is known to have no such task, the names that may have been meant. Otherwise undefined. */
export function namesInPlaceOf(index: TaskIndex, task: string): readonly string[] | undefined {
  if (!index.run.hasEveryTask || index.names.includes(task)) {
    return undefined;
  }
  const { matches, near } = findTasks([index], task);
  return [...matches, ...near].slice(0, MOST_NEAR_NAMES);
}

/** The colouring that says most of these runs. */
export function firstColouring(indexes: readonly TaskIndex[]): Colouring {
  const telling = (['user', 'kind'] as const).find((colouring) => indexes.every((index) => index.suits(colouring)));
  return telling !== undefined && indexes.every(({ isUneventful }) => isUneventful) ? telling : 'outcome';
}
