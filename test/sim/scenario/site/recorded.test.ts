import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { Simulation } from '../../../../dist/sim/run/simulation.js';
import { loadScenario } from '../../../../dist/sim/scenario/node/load-scenario.js';
import { requestedTres } from '../../../../dist/src/slurm/demand.js';
import { Directory } from '../../../../dist/src/slurm/directory.js';
import { FairShare } from '../../../../dist/src/slurm/fair-share.js';
import { Priority } from '../../../../dist/src/slurm/priority.js';
import { Usage } from '../../../../dist/src/slurm/usage.js';
import { rankCorrelation } from '../../../../scenarios/results/slurm-sites.js';
import { clustersim, ROOT, readCsv, scratchFolder } from '../../../support/cli.js';
import { scratchFiles } from '../../../support/inputs.js';

const DATA = join(ROOT, 'test/data/slurm-sites');
const WAITS = JSON.parse(readFileSync(join(DATA, 'waits.json'), 'utf8'));
const SEEDS = [1, 2, 3, 4, 5, 6];

const textOf = (...path) => readFileSync(join(DATA, ...path), 'utf8');
const rowsOf = (text) => parse(text, { columns: true, delimiter: '|', trim: true });
const seconds = (date) => Date.parse(`${date}Z`) / 1000;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function load(site, set = [], log = join(DATA, site, 'sacct.psv')) {
  return loadScenario(log, { set: [`site=${join(DATA, site)}`, ...set] });
}

function meanWaits(loaded) {
  const results = SEEDS.map((seed) => new Simulation(loaded.redraw(seed, [])).result());
  expect(results.map(({ verdict }) => verdict)).toEqual(SEEDS.map(() => 'ok'));
  const byPartition = Object.keys(results[0].queues).map((name) => [
    name,
    mean(results.map(({ queues }) => queues[name].meanWaitSeconds)),
  ]);
  return { all: mean(results.map(({ metrics }) => metrics.meanWaitSeconds)), ...Object.fromEntries(byPartition) };
}

describe.for(['campus', 'condo'])('%s', (site) => {
  const { base, repeat } = WAITS[site];
  const rows = rowsOf(textOf(site, 'sacct.psv'));
  const samples = JSON.parse(textOf(site, 'samples.json'));

  test('the mean wait is within 10% of two real runs, and that of each partition within 20%', () => {
    const loaded = load(site);
    expect(loaded.scenario.site.unmodelled).toEqual([]);
    for (const [name, wait] of Object.entries(meanWaits(loaded))) {
      expect(Math.abs(wait / mean([base[name], repeat[name]]) - 1), name).toBeLessThan(name === 'all' ? 0.1 : 0.2);
    }
  });

  test('tasks.csv has a row for each job, whose waits rank as the real ones do, and the folder replays', () => {
    const out = join(scratchFolder(), 'run');
    expect(clustersim(['run', join(DATA, site, 'sacct.psv'), '--site', join(DATA, site), '--out', out]).status).toBe(0);
    const tasks = readCsv(out, 'tasks.csv');
    const submit = (id) => seconds(rows.find(({ JobID }) => JobID === id).Submit);
    const recorded = tasks.map(
      ({ task }) => seconds(rows.findLast(({ JobID }) => JobID === task).Start) - submit(task),
    );

    expect(tasks.map(({ task }) => task)).toEqual([...new Set(rows.map(({ JobID }) => JobID))]);
    expect(tasks.map(({ submit_s }) => Number(submit_s))).toEqual(tasks.map(({ task }) => submit(task) - submit('1')));
    expect(
      rankCorrelation(
        tasks.map(({ start_s, submit_s }) => start_s - submit_s),
        recorded,
      ),
    ).toBeGreaterThan(0.7);
    expect(JSON.parse(clustersim(['replay', out, '--json']).stdout).same).toBe(true);
  });

  test('recorded starts, nodes and priorities change nothing', () => {
    const changed = rows.map((row) => ({
      ...row,
      Start: row.Eligible,
      End: '',
      Priority: 7,
      NodeList: 'cpu01',
      Flags: '',
    }));
    const text = [Object.keys(rows[0]), ...changed.map(Object.values)].map((cells) => `${cells.join('|')}\n`).join('');
    const digestOf = ({ scenario }) => new Simulation(scenario).result().digest;
    expect(digestOf(load(site, [], scratchFiles({ 'sacct.psv': text })('sacct.psv')))).toBe(digestOf(load(site)));
  });

  /** NormUsage is as of the last calculation, while RawUsage also has the jobs that have ended since. */
  function fairShareAt(sample, model) {
    const directory = new Directory(model);
    const fairShare = new FairShare(directory.associations, model.priority);
    const users = rowsOf(sample.sshare)
      .filter(({ User }) => User !== '')
      .map((row) => ({ ...row, association: directory.ownerOf(row.User, { account: row.Account }).association }));
    for (const { association, NormUsage } of users) {
      fairShare.charge(association, Number(NormUsage));
    }
    fairShare.recalculate();
    return { directory, fairShare, users };
  }

  test("given the same usage, fair share equals sshare's, and priority equals sprio's", () => {
    const { site: model, workload } = load(site).scenario;
    const priority = new Priority(model);
    let compared = 0;
    for (const sample of samples) {
      const { directory, fairShare, users } = fairShareAt(sample, model);
      expect(users.map(({ association }) => fairShare.factorOf(association).toFixed(6))).toEqual(
        users.map((row) => row.FairShare),
      );

      // Each job's age is from the last calculation, whose time is known only from the ages themselves.
      const jobs = rowsOf(sample.sprio).map((row) => {
        const spec = workload.spec(workload.findTask(row.JOBID));
        const owner = directory.ownerOf(spec.pool, spec.site);
        const run = rows.findLast(({ JobID, Submit }) => JobID === row.JOBID && Submit <= sample.at);
        const fixed = priority.fixedPart(owner, requestedTres(spec, owner.partition, model), spec.limitUs);
        return {
          row,
          fixed,
          factor: fairShare.factorOf(owner.association),
          eligible: seconds(run.Eligible),
          isRequeued: run !== rows.find(({ JobID }) => JobID === row.JOBID),
        };
      });
      const errorsAt = (time) =>
        jobs.map(({ row, fixed, factor, eligible }) =>
          Math.abs(priority.total(fixed, (time - eligible) * 1e6, factor) - row.PRIORITY),
        );
      const times = Array.from({ length: 400 }, (_, ago) => seconds(sample.at) + 30 - ago);
      const [errors] = times.map(errorsAt).sort((a, b) => mean(a) - mean(b));
      for (const [index, { row, fixed, factor, isRequeued }] of jobs.entries()) {
        expect(Math.abs(fixed - row.JOBSIZE - row.QOS)).toBeLessThanOrEqual(0.5);
        expect(Math.round(model.priority.weights.fairShare * factor)).toBe(Number(row.FAIRSHARE));
        // Slurm notes that a requeued job has begun to age only in its next pass.
        expect(isRequeued ? 0 : errors[index], `job ${row.JOBID} at ${sample.at}`).toBeLessThanOrEqual(1);
        compared += 1;
      }
    }
    expect(compared).toBeGreaterThan(100);
  });

  test("given the same runs, usage decays to sshare's", () => {
    const { site: model } = load(site).scenario;
    const sample = samples[4];
    const { directory, users } = fairShareAt(sample, model);
    const used = new Map();
    const ledger = {
      charge: (association, amount) => used.set(association, (used.get(association) ?? 0) + amount),
      decay: (factor) => used.forEach((amount, association) => void used.set(association, amount * factor)),
    };
    const runs = rows.map((row) => ({
      job: { owner: directory.ownerOf(row.User, { account: row.Account }) },
      tres: { billing: Number(row.AllocCPUS) },
      startUs: seconds(row.Start) * 1e6,
      endUs: seconds(row.End) * 1e6,
    }));
    // The periods end on whole five minutes, as nearly as the recording shows.
    const [periodUs, sampleUs] = [300e6, seconds(sample.at) * 1e6];
    let fromUs = runs[0].startUs - (runs[0].startUs % periodUs);
    const usage = new Usage(ledger, model.priority, fromUs);
    for (; fromUs < sampleUs; fromUs += periodUs) {
      const untilUs = Math.min(fromUs + periodUs, sampleUs);
      for (const run of runs.filter(({ endUs }) => endUs > fromUs && endUs <= untilUs)) {
        usage.runEnded(run, run.endUs);
      }
      if (untilUs < sampleUs) {
        usage.closePeriod(
          runs.filter(({ startUs, endUs }) => startUs < untilUs && endUs > untilUs),
          untilUs,
        );
      }
    }
    for (const { association, RawUsage, User } of users.filter((row) => row.RawUsage > 0)) {
      expect(Math.abs(used.get(association) / RawUsage - 1), User).toBeLessThan(0.05);
    }
  });
});

test.for([
  ['campus', 'more-cpu', 'batch', 'site.nodes.cpu.add=3'],
  ['campus', 'more-gpu', 'gpu', 'site.nodes.gpu.count=3'],
  ['condo', 'no-preemption', 'scavenge', 'site.settings.PreemptType=preempt/none'],
])(
  '%s with %s changes the wait in %s by the recorded amount, to within a quarter',
  ([site, change, partition, flag]) => {
    const files = ['qos.psv', 'associations.psv', 'reservations.txt'].map((name) => [name, textOf(site, name)]);
    const folder = scratchFiles({ ...Object.fromEntries(files), 'slurm.conf': textOf(site, `${change}.conf`) })();
    const { base, repeat, [change]: changed } = WAITS[site];
    const [before, after] = [load(site), load(site, [`site.folder=${folder}`])].map(meanWaits);

    const recorded = changed[partition] - mean([base[partition], repeat[partition]]);
    expect(Math.abs((after[partition] - before[partition]) / recorded - 1)).toBeLessThan(0.25);
    expect(meanWaits(load(site, [flag]))).toEqual(after);
  },
);
