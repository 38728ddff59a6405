import { readFileSync } from 'node:fs';
import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { inferOutages } from '../../../../sim/experiments/calibrate/site/outages.js';
import { MachineRecord } from '../../../../sim/experiments/calibrate/site/record.js';
import { inferUserLimits } from '../../../../sim/experiments/calibrate/site/user-limits.js';
import { clustersim } from '../../../support/cli.js';
import { scratchFiles } from '../../../support/inputs.js';

const CORES = 32;
const HOUR = 60;
const DAY = 24 * HOUR;
const NO_CAPS = { jobs: null, cores: null };

/** Six users submit bursts of like jobs for twelve days. Times are in minutes. */
function drawJobs(seed) {
  const random = seedrandom.xor4096(`jobs ${seed}`);
  const upTo = (most) => 1 + Math.floor(random() * most);
  const jobs = [];
  for (let at = 0; at < 12 * DAY; at += upTo(140)) {
    const [user, cores] = [`u${upTo(6)}`, upTo(8)];
    for (let left = upTo(7); left > 0; left--) {
      jobs.push({ user, cores, at, minutes: 10 + upTo(100), limit: 120 });
    }
  }
  return jobs;
}

/** A site that shares no code with the product: EASY, a minute at a time, with whatever limits and outage are planted. */
function recordOn(jobs, { capsOf = () => NO_CAPS, outage = { from: 0, to: 0 } } = {}) {
  const { from, to, cores: lost = CORES, isPlanned = false } = outage;
  const sum = (some) => some.reduce((total, { cores }) => total + cores, 0);
  const started = [];
  let [waiting, running, next] = [[], [], 0];
  for (let now = 0; started.length < jobs.length; now++) {
    running = running.filter(({ start, minutes }) => start + minutes > now);
    while (jobs[next]?.at <= now) {
      waiting.push(jobs[next++]);
    }
    const usable = CORES - (from <= now && now < to ? lost : 0);
    let shadow = Infinity;
    waiting = waiting.filter((job) => {
      const own = running.filter(({ user }) => user === job.user);
      const caps = capsOf(job.user);
      const meetsOutage = isPlanned && now < to && now + job.limit > from;
      if (meetsOutage || own.length >= (caps.jobs ?? Infinity) || sum(own) + job.cores > (caps.cores ?? Infinity)) {
        return true;
      }
      if (sum(running) + job.cores > usable || now + job.limit > shadow) {
        const ends = running.map(({ start, limit }) => start + limit).sort((a, b) => a - b);
        const fitsAt = (time) => sum(running.filter(({ start, limit }) => start + limit > time)) + job.cores <= usable;
        shadow = shadow === Infinity ? (ends.find(fitsAt) ?? Infinity) : shadow;
        return true;
      }
      running.push({ ...job, start: now });
      started.push(running.at(-1));
      return false;
    });
  }
  return started.sort((a, b) => a.at - b.at);
}

function inferFrom(recorded) {
  const jobs = recorded.map(({ user, cores, at, start, minutes, limit }) => {
    const [submitUs, recordedWaitUs, durationUs, limitUs] = [at, start - at, minutes, limit].map((time) => time * 60e6);
    return { user, cores, submitUs, recordedWaitUs, durationUs, limitUs };
  });
  const record = new MachineRecord(jobs, CORES);
  const { usual, users } = inferUserLimits(record);
  const outages = inferOutages(record).map(({ fromUs, toUs, ...rest }) => ({
    from: fromUs / 60e6,
    to: toUs / 60e6,
    ...rest,
  }));
  return { outages, usual, users: Object.fromEntries(users) };
}

describe.each([1, 2, 3, 4, 5])('from the jobs of seed %i', (seed) => {
  const jobs = drawJobs(seed);

  test('a site with no limits and no outage is left alone', () => {
    expect(inferFrom(recordOn(jobs))).toEqual({ outages: [], usual: NO_CAPS, users: {} });
  });

  test('a limit on the jobs of all users but one is found', () => {
    const capsOf = (user) => (user === 'u1' ? { jobs: 3, cores: null } : { jobs: 2, cores: null });
    const { outages, usual, users } = inferFrom(recordOn(jobs, { capsOf }));
    const found = ['u1', 'u2', 'u3', 'u4', 'u5', 'u6'].map((user) => (users[user] ?? usual).jobs);
    expect([outages, found]).toEqual([[], [3, 2, 2, 2, 2, 2]]);
  });

  test("a limit on all users' cores is found", () => {
    const caps = { jobs: null, cores: 12 };
    expect(inferFrom(recordOn(jobs, { capsOf: () => caps }))).toMatchObject({ outages: [], usual: caps });
  });

  test.each([
    ['planned', { from: 5 * DAY, to: 5.5 * DAY, isPlanned: true }],
    ['sudden', { from: 5 * DAY, to: 5.5 * DAY }],
  ])('a %s outage is found, from when it first kept a job waiting', (_, outage) => {
    const { outages, users } = inferFrom(recordOn(jobs, { outage }));
    expect([outages, users]).toMatchObject([[{ to: outage.to, cores: CORES }], {}]);
    expect(Math.abs(outages[0].from - outage.from)).toBeLessThanOrEqual(140);
    expect(outages[0].isPlanned || !outage.isPlanned).toBe(true);
  });

  test('the loss of half the machine is found', () => {
    const recorded = recordOn(jobs, { outage: { from: 4 * DAY, to: 6 * DAY, cores: CORES / 2 } });
    const isHidden = recorded.some(({ start, minutes }) => Math.abs(start + minutes - (6 * DAY - 2)) < 3);
    const spans = inferFrom(recorded).outages.map(({ from, to, cores }) => [
      from < 4.2 * DAY,
      to,
      cores > 8 && cores <= 16,
    ]);
    // A job's end just before the nodes return would account for the starts.
    expect(spans).toEqual(isHidden ? [] : [[true, 6 * DAY, true]]);
  });
});

describe('calibrate, on a log of jobs', () => {
  const planted = { capsOf: () => ({ jobs: 2, cores: null }), outage: { from: 8 * DAY, to: 9 * DAY, isPlanned: true } };
  const rows = recordOn(drawJobs(1), planted).map(({ user, cores, at, start, minutes, limit }) =>
    [user, 'long queue', cores, at * 60, start * 60, minutes * 60, limit * 60].join(','),
  );
  const folder = () =>
    scratchFiles({ 'jobs.csv': ['user,queue,cores,submit,start,duration,limit', ...rows, ''].join('\n') });

  test('predicts the second half from the first alone, and writes a scenario that reproduces the whole', () => {
    const path = folder();
    const { status, stdout, stderr } = clustersim([
      'calibrate',
      path('jobs.csv'),
      '--out',
      path('site.yaml'),
      '--json',
    ]);
    expect(status, stderr).toBe(0);
    const { cores, limits, outages, predictions } = JSON.parse(stdout);
    expect({ cores, limits, outages }).toMatchObject({
      cores: CORES,
      limits: { usual: { jobs: 2 } },
      outages: [{ toSeconds: 9 * DAY * 60, planned: true }],
    });
    const [plain, forecast, hindsight] = predictions.map(({ meanError }) => meanError);
    // The outage lies in the second half, so only hindsight can know of it.
    expect([plain < forecast, forecast < -0.5, Math.abs(hindsight) < 0.1]).toEqual([true, true, true]);

    const { verdict, metrics, recorded, site } = JSON.parse(clustersim(['run', path('site.yaml'), '--json']).stdout);
    expect([verdict, site.unmodelled]).toEqual(['ok', []]);
    expect(Math.abs(metrics.meanWaitSeconds / recorded.meanWaitSeconds - 1)).toBeLessThan(0.1);
  });

  test.each([
    [['scenarios/examples/small-site/sacct.psv']],
    [['scenarios/examples/small-machine.swf', 'scenarios/examples/pbs.log']],
    [['scenarios/examples/small-machine.swf', '--set', 'workload.0.load=2']],
  ])('refuses %j', (words) => {
    expect(clustersim(['calibrate', ...words]).status).toBe(2);
  });

  test('never writes over the log', () => {
    const log = folder()('jobs.csv');
    const before = readFileSync(log, 'utf8');
    expect(clustersim(['calibrate', log, '--out', log, '--force']).status).toBe(2);
    expect(readFileSync(log, 'utf8')).toBe(before);
  });
});
