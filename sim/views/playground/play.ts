import { InputError } from '../../input/input-error.js';
import { nearest } from '../../input/nearest.js';
import { quote } from '../../input/quote.js';
import { formatCount } from '../../input/text/quantities.js';
import { Simulation } from '../../run/simulation.js';
import type { Scenario } from '../../scenario/scenario.js';
import { decodeRecord } from '../../trace/decode-record.js';
import type { RunResult } from '../../verdict/result.js';
import { type Story, tellStory } from '../explain/story.js';
import { StoryCollector } from '../explain/story-collector.js';
import { subjectIn } from '../explain/subject.js';
import { PLAYGROUND_LIMITS, USE_THE_COMMAND_LINE } from './limits.js';

const EVENTS_PER_STRETCH = 2000;

/** A run that is too long is refused and not cut short, so that no verdict differs from the command line's. */
export function playToEnd(simulation: Simulation, afterStretch?: () => void): RunResult {
  while (simulation.advance(EVENTS_PER_STRETCH)) {
    if (simulation.eventCount > PLAYGROUND_LIMITS.events) {
      const problem = `the run needs more than the playground's limit of ${formatCount(PLAYGROUND_LIMITS.events)} events`;
      throw new InputError(problem, USE_THE_COMMAND_LINE);
    }
    afterStretch?.();
  }
  return simulation.result();
}

export function unknownTask({ workload }: Scenario, task: string): InputError {
  const names = Array.from({ length: workload.taskCount }, (_, id) => workload.taskName(id));
  const close = nearest(task, names);
  const hint = close === undefined ? `Its first is ${quote(workload.taskName(0))}.` : `Did you mean ${quote(close)}?`;
  return new InputError(`this run has no task ${quote(task)}`, hint);
}

/** Runs the scenario again, and watches one task. */
export function replayStory(scenario: Scenario, task: string): Story {
  const subject = subjectIn(scenario.workload, task);
  if (subject === undefined) {
    throw unknownTask(scenario, task);
  }
  const simulation = new Simulation(scenario);
  const collector = new StoryCollector(subject);
  simulation.trace.onEvery((record) => collector.add(decodeRecord(record, simulation.names)));
  const { findings } = playToEnd(simulation);
  const story = tellStory(collector, findings);
  if (story.lines.length === 0 && scenario.workload.findTask(task) === undefined) {
    throw unknownTask(scenario, task);
  }
  return story;
}
