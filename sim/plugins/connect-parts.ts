import type { ManagerSetup } from '../../src/manager/manager.js';
import { isManagerInstant } from '../scenario/costs.js';
import type { Part, Seams } from '../scenario/part.js';
import { DEFAULT_TIMEOUT_MS, SEAM_NAMES } from '../scenario/part.js';
import type { SchedulerPolicy } from '../scenario/policy.js';
import type { Scenario } from '../scenario/scenario.js';
import { GaugeRecorder } from '../trace/gauges.js';
import type { Trace } from '../trace/trace.js';
import { policyOf } from './declared-policy.js';
import { checkCreated, guardSeams } from './guard/guard-seams.js';
import { checkedGauge, hostOfPart } from './part-gauges.js';
import { PluginCalls } from './plugin-calls.js';
import { Tallies } from './tallies.js';
import type { OpenSchedulerFactory } from './wire/adapter.js';
import { WireAdapter } from './wire/adapter.js';
import type { Scheduler, SchedulerSetup } from './wire/protocol.js';

/** A scenario's parts, made ready for one run. */
export interface ConnectedParts {
  readonly seams: Seams;
  /** Present if a part comes from a file, and so must be watched for hangs. */
  readonly calls: PluginCalls | undefined;
  /** A whole scheduler adds its own as it is made, which is before the first record. */
  readonly policy: SchedulerPolicy;
}

/** A module may export a class, or a function that makes the scheduler. */
function factoryOf(exported: OpenSchedulerFactory): OpenSchedulerFactory {
  const isClass = typeof exported.prototype?.step === 'function' || /^class\b/.test(String(exported));
  return isClass ? (setup: SchedulerSetup): Scheduler => Reflect.construct(exported, [setup]) : exported;
}

/** Without a trace, gauges are checked and then dropped. */
export function connectParts(scenario: Scenario, trace?: Trace): ConnectedParts {
  const { parts, partTimeoutMs, workload, cluster } = scenario;
  const policy = policyOf(scenario);
  const calls = new PluginCalls(partTimeoutMs ?? DEFAULT_TIMEOUT_MS);
  const roster = { workload, workers: cluster.workers };
  const gaugeLabels = new Tallies();
  const chosen = SEAM_NAMES.flatMap((seam) => (parts[seam] === undefined ? [] : [[seam, parts[seam]] as const]));
  const factories = chosen.map(([seam, { code, origin, options }]) => {
    type Arguments = Parameters<Part['create']>;
    const create = (context: Arguments[0], builtin: Arguments[1]): unknown => {
      const gauges = trace && new GaugeRecorder(trace);
      if (typeof code === 'function') {
        const adapter = new WireAdapter(
          factoryOf(code as OpenSchedulerFactory),
          context as ManagerSetup,
          roster,
          calls,
          !isManagerInstant(scenario.costs),
          gauges,
        );
        Object.assign(policy, adapter.readPolicy());
        return adapter;
      }
      const gauge = checkedGauge(gauges, hostOfPart(seam, context), gaugeLabels);
      const created = code.create(context, builtin, options, gauge);
      return origin === 'file' ? checkCreated(created, seam) : created;
    };
    return [seam, create];
  });
  const fromFiles = chosen.filter(([, { origin }]) => origin === 'file').map(([seam]) => seam);
  const seams = guardSeams(Object.fromEntries(factories), fromFiles, roster, calls);
  return { seams, calls: fromFiles.length > 0 ? calls : undefined, policy };
}
