import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shellQuote } from '../../../input/text/escapes.js';
import type { ScenarioRequest } from '../../node/scenario-request.js';

/** A longer scenario goes into a file, and not into the command. */
const LONGEST_INLINE_SCENARIO = 2000;

interface Replay {
  readonly request: ScenarioRequest;
  /** For a scenario that was given as data. */
  readonly data?: unknown;
  /** The paths that stand for code that was given as objects. */
  readonly standIns: readonly string[];
  readonly hasInvariants: boolean;
}

function flagsOf({
  variant,
  seed,
  set = [],
  scheduler,
  schedulerCommand,
  schedulerTimeoutMs,
}: ScenarioRequest): string[] {
  const flags: [string, string | number | undefined][] = [
    ['--variant', variant],
    ['--seed', seed],
    ...set.map((assignment): [string, string] => ['--set', assignment]),
    ['--scheduler', scheduler],
    ['--scheduler-command', schedulerCommand],
    ['--scheduler-timeout', schedulerTimeoutMs === undefined ? undefined : `${schedulerTimeoutMs}ms`],
  ];
  return flags.flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)]));
}

function commandOf({ request, data }: Replay): string {
  const command = (scenario: string): string =>
    `npx clustersim run ${[scenario, ...flagsOf(request)].map(shellQuote).join(' ')}`;
  if (data === undefined) {
    return command(request.scenario);
  }
  const text = JSON.stringify(data);
  if (text.length <= LONGEST_INLINE_SCENARIO) {
    return `printf %s ${shellQuote(text)} | ${command('-')}`;
  }
  const path = join(mkdtempSync(join(tmpdir(), 'clustersim-')), 'scenario.json');
  writeFileSync(path, text);
  return `${command('-')} < ${shellQuote(path)}`;
}

export function replayLines(replay: Replay): string[] {
  return [
    'Replay it, and add --out DIR to keep the trace and charts:',
    `  ${commandOf(replay)}`,
    ...replay.standIns.map((path) => `In place of ${path}, name a module that has that object as its default export.`),
    ...(replay.hasInvariants ? ['To check your invariants too, add --invariants with a module that makes them.'] : []),
  ];
}
