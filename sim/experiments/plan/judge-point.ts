import { counted } from '../../input/text/quantities.js';
import { isWorthRetrying, type RunRow } from '../sweep/row.js';
import { sumTasks } from '../sweep/task-tally.js';
import { type Goal, meets } from './goal.js';
import { groupMetricName } from './group.js';
import { limitOf } from './limit.js';
import type { PointRuns } from './point-runs.js';
import type { GoalOutcome, PlanPoint } from './report.js';
import type { RunJudge } from './run-judge.js';

function describeProblems(problems: readonly (string | undefined)[], firstSeed: number): string | null {
  const position = problems.findIndex((problem) => problem !== undefined);
  const first = problems[position];
  if (first === undefined || problems.every((problem) => problem === first)) {
    return first ?? null;
  }
  const count = problems.filter((problem) => problem !== undefined).length;
  return `${count} of ${counted(problems.length, 'run')} cannot count; with seed ${firstSeed + position}, ${first}`;
}

function meanWaitsByQueue(runs: PointRuns): PlanPoint['queueWaitsSeconds'] {
  const names = new Set(runs.rows.flatMap(({ queues = {} }) => Object.keys(queues)));
  return Object.fromEntries(
    [...names]
      .sort()
      .map((name) => [name, runs.estimate(groupMetricName({ kind: 'queues', name }, 'meanWaitSeconds'))]),
  );
}

export function judgePoint(
  value: unknown,
  runs: PointRuns,
  goals: readonly Goal[],
  firstSeed: number,
  judge: RunJudge,
  today: PointRuns | undefined,
): PlanPoint {
  const problems = runs.rows.map((row) => judge.problemOf(row));
  const problem = describeProblems(problems, firstSeed);
  const outcomes = goals.map((goal): GoalOutcome => {
    const estimate = runs.estimate(goal.metric);
    const change = today === undefined ? null : runs.changeFrom(today, goal.metric);
    return { estimate, change, met: problem === null && meets(goal, estimate?.mean ?? null) };
  });
  const meetsAll = (row: RunRow): boolean => goals.every((goal) => meets(goal, runs.figure(row, goal.metric)));
  const [cost, energy] = [runs.estimate('cost'), runs.estimate('energyKwh')];
  return {
    value,
    met: problem === null && outcomes.every(({ met }) => met),
    problem,
    cutShort: runs.rows.some(isWorthRetrying),
    goals: outcomes,
    seedsMet: runs.rows.filter((row, position) => problems[position] === undefined && meetsAll(row)).length,
    workerHours: runs.estimate('workerHours'),
    price: runs.tariff.upFront ?? null,
    cost: cost?.max === 0 && runs.tariff.upFront === undefined ? null : cost,
    energyKwh: energy?.max === 0 ? null : energy,
    queueWaitsSeconds: meanWaitsByQueue(runs),
    failedTasks: runs.estimate('tasksFailed')?.mean ?? null,
    tasks: sumTasks(runs, runs.rows),
    undoneTasks: runs.rows.reduce((sum, row) => sum + judge.undoneIn(row), 0),
    limit: limitOf(runs),
  };
}
