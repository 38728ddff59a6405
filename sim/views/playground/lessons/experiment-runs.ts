import { type CatalogEntry, isKnownByName, type RunSpec } from '../catalog.js';
import { ScenarioText } from '../scenario-text.js';
import { variantsToShow } from '../variants.js';
import type { Experiment } from './lesson.js';

/** The run that the command makes, or that a sweep varies. */
export function mainRun({ set }: Experiment, entry: CatalogEntry): RunSpec {
  const { name, text } = entry;
  const label = set.at(-1)?.replace(/^.*\.(?=[^.=]*=)/, '') ?? name;
  return { name, text, variant: undefined, seed: undefined, set, label, isKnownByName: isKnownByName(entry, text) };
}

/** A change stands beside the run without it, and a bug beside its fix. */
export function runsToCompare(experiment: Experiment, entry: CatalogEntry): RunSpec[] {
  const main = mainRun(experiment, entry);
  if (experiment.set.length > 0) {
    return [
      { ...main, label: 'before', set: experiment.set.slice(0, -1) },
      { ...main, label: `with ${main.label.replace(/^(\w+)=null$/, 'the shipped $1')}` },
    ];
  }
  const scenario = new ScenarioText(entry.text);
  const variants = variantsToShow(scenario.valueAt('defaultVariant'), scenario.variants);
  return variants.map((variant) => ({ ...main, variant, label: variant ?? main.label }));
}
