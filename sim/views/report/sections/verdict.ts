import { counted, formatNumber, US_PER_SECOND } from '../../../input/text/quantities.js';
import { describeError } from '../../../run/output/import-report.js';
import { formatSeconds } from '../../../run/output/run-report.js';
import { describeVerdict } from '../../../run/output/verdict-text.js';
import type { Verdict } from '../../../scenario/verdicts.js';
import type { Finding, RunResult } from '../../../verdict/result.js';
import { describeWindow, inUnit, lengthUnitFor } from '../../charts/time-axis.js';
import { type Html, html, htmlList } from '../html.js';
import { typicalWaitUsOf } from '../job-load.js';
import { describeLimits } from '../moments.js';
import type { ReportedRun } from '../reported-run.js';
import { taskButton } from './buttons.js';

const MEANINGS: Readonly<Record<Verdict, string>> = {
  ok: 'Every task ended, and no check found a fault in the scheduler.',
  violation: 'The scheduler broke a safety rule.',
  livelock: 'Work keeps going round in a circle, and gets no further.',
  stall: 'Work remains that could run, and nothing under way will advance it.',
  starvation: 'A task waits without end while later ones pass it.',
  decay: 'Scheduling costs more and more for each task, and cores sit idle.',
  leak: 'Something that the scheduler holds keeps growing, though the load does not.',
  'tasks-failed': 'Tasks failed that the workload does not make fail.',
  waste: 'The scheduler left room unused, or did work again, for no reason.',
  blocked: 'Work remains that no correct scheduler could run.',
  inconclusive: 'The run was cut short while it was still making progress.',
};

const TASKS_SHOWN_AT_ONCE = 4;

function taskButtons(tasks: readonly string[]): Html {
  const buttons = tasks.map(taskButton);
  const more = buttons.slice(TASKS_SHOWN_AT_ONCE);
  return html`<div class="tasks">Stories: ${buttons.slice(0, TASKS_SHOWN_AT_ONCE)}</div>${
    more.length > 0 &&
    html`<details><summary>${String(more.length)} more</summary><div class="tasks">${more}</div></details>`
  }`;
}

function findingOf({ kind, message, evidence, tasks }: Finding): Html {
  return html`<div class="finding"><p><strong>${kind}:</strong> ${message}</p>${htmlList(evidence)}${tasks.length > 0 && taskButtons(tasks)}</div>`;
}

/** The run in a sentence. For a batch log it is what a planner asks first. */
function outline({ result, data }: ReportedRun): string {
  const { metrics, recorded, tasks, makespanSeconds } = result;
  const use = `used ${formatNumber(100 * metrics.utilization)}% of the cores`;
  if (data.jobs === undefined) {
    return `${counted(tasks.total, 'task')} ended in ${formatSeconds(makespanSeconds)}, and ${use}.`;
  }
  const unit = lengthUnitFor(typicalWaitUsOf(result));
  const length = (seconds: number): string => `${inUnit(seconds * US_PER_SECOND, unit)} ${unit.name}`;
  const error = recorded && describeError((recorded.simulated ?? metrics).meanWaitSeconds, recorded.meanWaitSeconds);
  const record =
    recorded === null ? '' : `; the log records ${length(recorded.meanWaitSeconds)}, so the replay's error is ${error}`;
  return `${counted(tasks.total, 'job')} from ${describeWindow(data, data.calendar)} ${use}. They waited ${length(metrics.meanWaitSeconds)} on average${record}.`;
}

/** No verdict judges this, so it stands beside the verdict. Undefined if the log records no waits. */
export function describeFit({ metrics, recorded }: RunResult): string | undefined {
  if (recorded === null) {
    return undefined;
  }
  const [simulated, logged] = [(recorded.simulated ?? metrics).meanWaitSeconds, recorded.meanWaitSeconds];
  if (simulated === logged) {
    return "Mean wait equal to the log's";
  }
  const amount = logged === 0 ? '' : `${formatNumber(100 * Math.abs(simulated / logged - 1))}% `;
  return `Mean wait ${amount}${simulated < logged ? 'below' : 'above'} the log's`;
}

export function verdictSection(run: ReportedRun, isOneOfSeveral: boolean, description: string | undefined): Html {
  const { result, data, warnings } = run;
  const { verdict, findings, expectation } = result;
  const expected = expectation.met && verdict !== 'ok' && ' The scenario expects this.';
  const fit = describeFit(result);
  const okTone = fit === undefined ? 'good' : 'neutral';
  return html`<section class="verdict ${verdict === 'ok' ? okTone : 'bad'}">
${isOneOfSeveral && html`<p class="run">${data.label}</p>`}<h2>Verdict: ${describeVerdict(result)}${fit !== undefined && `. ${fit}`}</h2>
${description !== undefined && html`<p class="description">${description}</p>`}<p>${MEANINGS[verdict]}${expected}</p>
${describeLimits(data).map((sentence) => html`<p class="cause">${sentence}</p>`)}
${(verdict === 'ok' || data.jobs !== undefined) && html`<p class="outline">${outline(run)}</p>`}
${warnings.map((warning) => html`<p class="warning">Warning: ${warning}.</p>`)}
${findings.map(findingOf)}
${!expectation.met && !data.isFromLog && html`<p><strong>Not as expected:</strong></p>${htmlList(expectation.problems.slice(0, 20))}`}
${data.isFromLog && html`<p>This is a real system's log, so all that follows is what its manager believed or was told.</p>`}
${data.isLive && html`<p>This run was live: real processes and sockets, under the real clock.</p>`}</section>`;
}
