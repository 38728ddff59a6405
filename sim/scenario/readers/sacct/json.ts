import { InputError } from '../../../input/input-error.js';
import type { InputText } from '../../../input/input-text.js';
import { EXPORT_HINT } from './fields.js';

const JOBS_KEY = /(?:^|[{,]\s*")jobs"?\s*:/m;
const SLURM_KEY = /\bjob_id"?\s*:/;
const SCENARIO_OR_WORKFLOW_KEY = /\b(?:workload|workflow)["']?\s*:/;

/** The output of `sacct --json` or `--yaml` would otherwise be taken for a scenario. Its layout changes with each release. */
export function refuseSacctJson({ text, file }: InputText): void {
  if (SLURM_KEY.test(text) && JOBS_KEY.test(text) && !SCENARIO_OR_WORKFLOW_KEY.test(text)) {
    throw new InputError("this looks like Slurm's JSON or YAML output, which cannot be read", EXPORT_HINT, { file });
  }
}
