/** A stack frame's file name and line. The folder is left out, since a trace must not depend on where it was made. */
const FRAME_PLACE = /([^/\\(\s]+:\d+):\d+\)?$/;
/** In the playground, all the code is clustersim's own and is loaded from a blob. */
const NOT_THE_USERS = /node:|blob:|<anonymous>\)|[/\\](dist|node_modules)[/\\]/;
const ENTRY_FRAME = /Simulation\d*\.advance \(.*[/\\](run[/\\]simulation|bin[/\\]core)\./;
const LONGEST_MESSAGE = 2000;

/** What clustersim found wrong with a user's code. Its stack is not the user's, and so is not shown. */
export class SchedulerFault extends Error {}

function textOf(thrown: unknown): string {
  try {
    const text = String(thrown instanceof Error ? thrown.message : thrown);
    return text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}...` : text;
  } catch {
    return 'a value that cannot be shown';
  }
}

/** The error's message, and the innermost place in the user's own code that it passed through. */
export function describeSchedulerError(error: unknown): string {
  if (!(error instanceof Error) || error instanceof SchedulerFault) {
    return textOf(error);
  }
  const frames = String(error.stack)
    .split('\n')
    .filter((line) => /^\s+at /.test(line));
  // Whoever called the simulation, such as a test, has no part in the error.
  const entry = frames.findIndex((frame) => ENTRY_FRAME.test(frame));
  const place = frames
    .slice(0, entry < 0 ? undefined : entry)
    .find((frame) => !NOT_THE_USERS.test(frame))
    ?.match(FRAME_PLACE)?.[1];
  return place === undefined ? textOf(error) : `${textOf(error)} (at ${place})`;
}
