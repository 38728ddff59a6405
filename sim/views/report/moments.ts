import { counted, formatCount, formatNumber, listSome } from '../../input/text/quantities.js';
import { capitalized } from '../../input/text/words.js';
import type { RunResult } from '../../verdict/result.js';
import { describeTime } from '../charts/time-axis.js';
import { describeKind, reasonPhrase } from '../explain/wording.js';
import type { Trouble } from './first-troubles.js';
import type { RunData } from './run-data.js';

const MOST_OF_A_KIND = 3;
const MOST_TROUBLES = 8;

/** Something that happens for the first time. */
export interface Moment {
  readonly timeUs: number;
  readonly text: string;
  readonly task?: string | undefined;
}

function describeTrouble({ first, count }: Trouble): string {
  const { kind, task, worker, to, reason } = first;
  const times = count > 1 ? ` (the first of ${formatCount(count)})` : '';
  if (kind === 'process-ended') {
    return `An attempt of ${task} ends on ${worker}: ${reasonPhrase(reason)}${times}.`;
  }
  if (kind === 'move') {
    const what = to === 'FAILED' ? `${task} fails` : `${worker ?? 'A worker'} gives ${task} back unstarted`;
    return `${what}: ${reasonPhrase(reason)}${times}.`;
  }
  const words = describeKind(first);
  return `${task === undefined ? words.replace(/^(a|the) /, capitalized) : `${task}: ${words}`}${times}.`;
}

/** When gauges reach their limits. */
export function limitMoments({ gauges }: RunData): Moment[] {
  return gauges.flatMap(({ label, tracks }) =>
    tracks.slice(0, MOST_OF_A_KIND).flatMap(({ hostName, limit = 0, fullUs }) => {
      const text = `${hostName} reaches its limit of ${formatNumber(limit)} ${label}.`;
      return fullUs === undefined ? [] : { timeUs: fullUs, text };
    }),
  );
}

/** Each kind of trouble as it first appears. They are in order of time, which need not be that of cause. */
export function momentsOf(data: RunData, { tasks }: RunResult): Moment[] {
  const fetches = data.fetches.sources.slice(0, MOST_OF_A_KIND).map(({ source, failed, firstUs }) => {
    const text =
      failed > 1
        ? `Fetches from ${source} begin to fail (${formatCount(failed)} in all).`
        : `A fetch from ${source} fails.`;
    return { timeUs: firstUs, text };
  });
  const troubles = data.troubles.slice(0, MOST_TROUBLES).map((trouble) => {
    return { timeUs: trouble.first.timeUs, text: describeTrouble(trouble), task: trouble.first.task };
  });
  const moments: Moment[] = [...limitMoments(data), ...fetches, ...troubles];
  if (tasks.unfinished > 0 && data.lastEndUs !== undefined && moments.length > 0) {
    // Nothing need be wrong when the last task finishes, so this is told as the outcome, after all that led to it.
    moments.push({
      timeUs: Math.max(data.endUs, ...moments.map(({ timeUs }) => timeUs)),
      text: `The run ends with ${counted(tasks.unfinished, 'task')} unfinished. None has finished since ${describeTime(data.lastEndUs, data.calendar)}.`,
    });
  }
  // A fetch is asked for a latency before it uses up what its source has left, and is told after that.
  const roughly = ({ timeUs }: Moment): number => Number(timeUs.toPrecision(3));
  return moments.sort((a, b) => (data.calendar ? a.timeUs - b.timeUs : roughly(a) - roughly(b)));
}

/** What ran out, and how many of the failed fetches were from the hosts where it did. */
export function describeLimits({ gauges, fetches, calendar }: RunData): string[] {
  return gauges.flatMap(({ label, tracks, fullCount }) => {
    const full = tracks.filter(({ fullUs }) => fullUs !== undefined).map(({ hostName }) => hostName);
    const { limit = 0, fullUs } = tracks[0] ?? {};
    if (fullUs === undefined) {
      return [];
    }
    const [first, ...others] = full;
    const later = others.length === 0 ? '' : ` (and later ${listSome(others, MOST_OF_A_KIND, fullCount - 1)})`;
    const reached = `${first} reached its limit of ${formatNumber(limit)} ${label} at ${describeTime(fullUs, calendar)}${later}.`;
    const theirs = fetches.sources.reduce((sum, { source, failed }) => sum + (full.includes(source) ? failed : 0), 0);
    const whose = others.length === 0 ? first : 'these hosts';
    const share = `${formatCount(theirs)} of ${counted(fetches.total, 'failed fetch', 'failed fetches')} had ${whose} as the source.`;
    return theirs === 0 ? reached : `${reached} ${share}`;
  });
}
