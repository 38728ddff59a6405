import type { CommandModule } from 'yargs';
import { InputError } from '../../input/input-error.js';
import { printable } from '../../input/quote.js';
import { exampleLines } from '../flags/examples.js';
import { type CommonArguments, nonEmpty, outPath, pathList, SWITCH } from '../flags/options.js';
import { printJson, printLines, printNote } from '../printing/terminal.js';

interface CalibrateArguments extends CommonArguments {
  readonly logs: string[];
  readonly profile: string | undefined;
  readonly set: string[] | undefined;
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

async function fitOverheads(request: CalibrateArguments): Promise<void> {
  if (request.set !== undefined) {
    throw new InputError('--set is for a log of jobs', 'Leave it out.');
  }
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

async function inferSite(request: CalibrateArguments, log: string): Promise<void> {
  const { logs, profile, out, json } = request;
  if (logs.length > 1 || profile !== undefined) {
    throw new InputError(
      'a log of jobs is calibrated alone, and with no --profile',
      'Join the logs of several periods into one file.',
      { file: log },
    );
  }
  const [{ calibrateJobLog }, { siteCalibrationLines }] = await Promise.all([
    import('../../experiments/calibrate/node/calibrate-job-log.js'),
    import('../../experiments/calibrate/site/report-lines.js'),
  ]);
  const calibration = calibrateJobLog({ ...request, log }, printNote);
  if (json) {
    printJson(calibration);
    return;
  }
  const last =
    out === undefined
      ? 'Add --out FILE to keep the scenario.'
      : `Wrote the scenario ${printable(out)}, for "run" or "plan".`;
  printLines([...siteCalibrationLines(calibration), last]);
}

async function calibrate(request: CalibrateArguments): Promise<void> {
  const { isJobLogFile } = await import('../../experiments/calibrate/node/calibrate-job-log.js');
  const jobLog = request.logs.find(isJobLogFile);
  await (jobLog === undefined ? fitOverheads(request) : inferSite(request, jobLog));
}

const EXAMPLES = exampleLines([
  'Recover the overheads of a simulated run',
  'run bag --set profile=taskvine --out measured',
  'calibrate measured --out site.yaml',
]);

export const calibrateCommand: CommandModule<CommonArguments, CalibrateArguments> = {
  command: 'calibrate <logs..>',
  describe: "Fit a profile's overheads to real runs, or infer a site from its log of jobs",
  builder: (yargs) =>
    yargs
      .positional(
        'logs',
        pathList('Logs that "analyze" reads, or folders that "live" or "run" wrote; or one log of jobs'),
      )
      .option('profile', {
        type: 'string',
        requiresArg: true,
        coerce: nonEmpty('--profile'),
        describe: "The profile whose scheduler and parts to keep (default for TaskVine's logs: taskvine)",
      })
      .option('set', {
        type: 'string',
        array: true,
        requiresArg: true,
        describe: "For a log of jobs: its machine's cores, or its options or window, as for run",
      })
      .option('out', {
        type: 'string',
        requiresArg: true,
        coerce: outPath,
        describe: 'A file for the fitted profile, or the scenario of the site',
      })
      .option('force', { ...SWITCH, default: false, describe: 'Overwrite that file, whatever it holds' })
      .example(EXAMPLES),
  handler: calibrate,
};
