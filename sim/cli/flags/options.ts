import { dirname, resolve } from 'node:path';
import type { Argv, PositionalOptions } from 'yargs';
import { InputError } from '../../input/input-error.js';
import { parseTimeUs } from '../../input/units.js';
import { SYSTEM_NAMES, systemKeysOf } from '../../scenario/system.js';

const LONGEST_TIMEOUT_MS = 86_400_000;

export interface CommonArguments {
  readonly json: boolean;
}

export interface SchedulerArguments {
  readonly scheduler?: string;
  readonly schedulerCommand?: string;
  readonly schedulerTimeoutMs?: number;
  readonly system?: string;
  readonly python?: string;
}

/** It can be passed as a `ScenarioRequest`. */
export interface ScenarioArguments extends CommonArguments, SchedulerArguments {
  readonly scenario: string;
  readonly variant: string | undefined;
  readonly seed: number | undefined;
  readonly set: string[] | undefined;
}

export interface RecordArguments {
  readonly out?: string | undefined;
  readonly trace?: string | undefined;
}

export interface FolderArguments extends CommonArguments {
  readonly dir: string;
}

/** An unset shell variable gives an empty value, which must not pass for a choice. */
export function nonEmpty(name: string): (text: string) => string {
  return (text: string): string => {
    if (typeof text !== 'string' || text === '') {
      throw new Error(`${name} needs one value that is not empty`);
    }
    return text;
  };
}

/** A positional argument that takes one path or more. */
export function pathList(describe: string): PositionalOptions & { type: 'string'; array: true; demandOption: true } {
  const coerce = (paths: string[]): string[] => paths.map(nonEmpty('Each path'));
  return { type: 'string', array: true, demandOption: true, coerce, describe };
}

/** Where `-` is not a stream, it must not become the name of a file. */
export function outPath(text: string): string {
  if (text === '-') {
    throw new InputError('--out takes a path, and not "-"', 'Give a path, or leave out --out.');
  }
  return nonEmpty('--out')(text);
}

/** Without `nargs`, yargs would read `--json=yes` as false. */
export const SWITCH = { type: 'boolean', nargs: 0 } as const;

export const OUT_FOLDER = {
  type: 'string',
  requiresArg: true,
  coerce: outPath,
  describe: 'A folder for the result, trace, tables and charts',
} as const;

export const INVARIANTS = {
  type: 'string',
  requiresArg: true,
  coerce: nonEmpty('--invariants'),
  describe: 'A module with rules of your own, which every record must keep',
} as const;

export const STANDARD_OUTPUT = '-';

/** It could take the name of one of the folder's own files, or be opened before the folder exists. */
function refuseTraceWithin(folder: string, trace: string): void {
  if (trace !== STANDARD_OUTPUT && dirname(resolve(trace)) === resolve(folder)) {
    throw new InputError(
      '--trace names a file in the folder of --out',
      'That folder gets the trace anyway. Leave out --trace, or give it a path elsewhere.',
    );
  }
}

export function withRecording<Given extends CommonArguments>(yargs: Argv<Given>): Argv<Given & RecordArguments> {
  return yargs
    .option('out', OUT_FOLDER)
    .option('trace', {
      type: 'string',
      requiresArg: true,
      coerce: (text: string) => (text === '/dev/stdout' ? STANDARD_OUTPUT : nonEmpty('--trace')(text)),
      describe: 'Stream the trace to a new file, a named pipe, or - for standard output',
    })
    .middleware(({ json, trace, out }) => {
      if (json && trace === STANDARD_OUTPUT) {
        throw new InputError(
          '--json and "--trace -" both need standard output',
          'Give --trace a file or a named pipe.',
        );
      }
      if (trace !== undefined && out !== undefined) {
        refuseTraceWithin(out, trace);
      }
    });
}

function parseSeed(text: string): number {
  if (!/^\d+$/.test(text) || !Number.isSafeInteger(Number(text))) {
    throw new Error(`--seed must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}, not "${text}"`);
  }
  return Number(text);
}

/** Reads a flag that gives a time, written as in a scenario. */
export function timeUs(name: string): (text: string) => number {
  return (text: string): number => {
    try {
      return parseTimeUs(text);
    } catch (thrown) {
      throw thrown instanceof InputError ? new InputError(thrown.problem, thrown.hint, { file: name }) : thrown;
    }
  };
}

/** Reads a flag that gives a span of real time. */
export function realTimeMs(name: string): (text: string) => number {
  return (text: string): number => {
    const timeMs = Math.round(timeUs(name)(text) / 1000);
    if (!(timeMs >= 1 && timeMs <= LONGEST_TIMEOUT_MS)) {
      throw new Error(`${name} must be a time from 1ms to 24h, such as 30s, not "${text}"`);
    }
    return timeMs;
  };
}

export function withScheduler<Given>(yargs: Argv<Given>): Argv<Given & SchedulerArguments> {
  const withFlags = yargs
    .option('scheduler', {
      type: 'string',
      requiresArg: true,
      coerce: nonEmpty('--scheduler'),
      conflicts: 'scheduler-command',
      describe: 'Your own scheduler, as a .ts or .js module',
    })
    .option('scheduler-command', {
      type: 'string',
      requiresArg: true,
      coerce: nonEmpty('--scheduler-command'),
      describe: 'Your own scheduler, as a shell command that speaks JSON lines',
    })
    .option('scheduler-timeout', {
      type: 'string',
      requiresArg: true,
      coerce: realTimeMs('--scheduler-timeout'),
      describe: 'The real time after which your code counts as hung (default: 10s)',
    })
    .option('system', {
      type: 'string',
      coerce: nonEmpty('--system'),
      requiresArg: true,
      conflicts: ['scheduler', 'scheduler-command'],
      describe: `A real scheduler (${SYSTEM_NAMES.join(', ')}), or a file of your own programs`,
    })
    .option('python', {
      type: 'string',
      requiresArg: true,
      coerce: nonEmpty('--python'),
      describe: 'The Python that has it (default: $CLUSTERSIM_PYTHON, or python3)',
    });
  return withFlags.middleware((given) => {
    if (given.python !== undefined) {
      // Threads and Slurm jobs inherit it from here, whatever their working folder.
      process.env.CLUSTERSIM_PYTHON = given.python.includes('/') ? resolve(given.python) : given.python;
    }
    Object.assign(given, {
      schedulerCommand: given['scheduler-command'],
      schedulerTimeoutMs: given['scheduler-timeout'],
    });
  }) as Argv<Given & SchedulerArguments>;
}

export function withScenario(
  yargs: Argv<CommonArguments>,
  describe: string = 'A scenario file, a workload file, or a name from "clustersim list"',
): Argv<ScenarioArguments> {
  return withScheduler(yargs)
    .positional('scenario', {
      type: 'string',
      demandOption: true,
      coerce: nonEmpty('The scenario'),
      describe,
    })
    .nargs('scenario', 1) // Or else yargs loses the `-` that stands for standard input.
    .option('variant', {
      type: 'string',
      requiresArg: true,
      coerce: nonEmpty('--variant'),
      describe: "One of the scenario's variants",
    })
    .option('seed', { type: 'string', requiresArg: true, coerce: parseSeed, describe: "Replace the scenario's seed" })
    .option('set', {
      type: 'string',
      array: true,
      requiresArg: true,
      describe: 'Replace one value, as path=value. May be repeated',
    })
    .option('site', {
      type: 'string',
      requiresArg: true,
      coerce: nonEmpty('--site'),
      describe: "A folder with a Slurm site's slurm.conf, whose nodes and policies to use",
    })
    .middleware((given) => {
      if (given.site !== undefined) {
        given.set = [`site.folder=${JSON.stringify(given.site)}`, ...(given.set ?? [])];
      }
    })
    .middleware((given) => {
      if (given.system !== undefined) {
        given.set = [...systemSettings(given.system), ...(given.set ?? [])];
      }
    });
}

export function withFolder(yargs: Argv<CommonArguments>): Argv<FolderArguments> {
  return yargs.positional('dir', {
    type: 'string',
    demandOption: true,
    coerce: nonEmpty('The folder'),
    describe: 'A folder that "run", "live" or "analyze" wrote with --out',
  });
}

/** What `--system` stands for, as values of `--set`. */
export function systemSettings(system: string): string[] {
  const { name, use } = systemKeysOf(system);
  const file = use === undefined ? [] : [`system.use=${JSON.stringify(use)}`, 'system.sha256=null'];
  return [`system.name=${name}`, ...file];
}
