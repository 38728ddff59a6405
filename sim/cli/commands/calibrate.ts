import type { CommandModule } from 'yargs';
import { printable } from '../../input/quote.js';
import { exampleLines } from '../flags/examples.js';
import { type CommonArguments, nonEmpty, outPath, pathList, SWITCH } from '../flags/options.js';
import { printJson, printLines } from '../printing/terminal.js';

interface CalibrateArguments extends CommonArguments {
  readonly logs: string[];
  readonly profile: string | undefined;
  readonly out: string | undefined;
  readonly force: boolean;
}

function closingLines(profile: string | null, out: string | undefined): string[] {
  return [
    ...(profile === null ? [] : [`The scheduler's settings are those of the profile ${printable(profile)}.`]),
    out === undefined
      ? 'Add --out FILE to keep the profile.'
      : `Wrote ${printable(out)}. To use it, give its path as a scenario's "profile".`,
  ];
}

async function calibrate(request: CalibrateArguments): Promise<void> {
  const [{ calibrateFiles }, { calibrationReport }] = await Promise.all([
    import('../../experiments/calibrate/node/calibrate-files.js'),
    import('../../experiments/calibrate/report-lines.js'),
  ]);
  const calibration = calibrateFiles(request);
  if (request.json) {
    printJson(calibration);
  } else {
    printLines([...calibrationReport(calibration), ...closingLines(calibration.profile, request.out)]);
  }
}

const EXAMPLES = exampleLines([
  'Recover the overheads of a simulated run',
  'run bag --set profile=taskvine --out measured',
  'calibrate measured --out site.yaml',
]);

export const calibrateCommand: CommandModule<CommonArguments, CalibrateArguments> = {
  command: 'calibrate <logs..>',
  describe: "Fit a profile's overheads to real runs",
  builder: (yargs) =>
    yargs
      .positional('logs', pathList('Logs that "analyze" reads, or folders that "live" or "run" wrote with --out'))
      .option('profile', {
        type: 'string',
        requiresArg: true,
        coerce: nonEmpty('--profile'),
        describe: "The profile whose scheduler and parts to keep (default for TaskVine's logs: taskvine)",
      })
      .option('out', {
        type: 'string',
        requiresArg: true,
        coerce: outPath,
        describe: 'A file for the fitted profile',
      })
      .option('force', { ...SWITCH, default: false, describe: 'Overwrite that file, whatever it holds' })
      .example(EXAMPLES),
  handler: calibrate,
};
