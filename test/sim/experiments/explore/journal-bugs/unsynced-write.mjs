// Counts a task done without waiting for that entry to reach the disk.
export default {
  seam: 'manager',
  survives: ['crash', 'pause'],
  create(_setup, builtin) {
    const manager = builtin();
    const DONE = 6;
    const isSkipped = (output, previous) => output.kind === 'disk-sync' && previous.entry.to === DONE;
    return {
      step: (input, nowUs) =>
        manager.step(input, nowUs).filter((output, index, all) => !isSkipped(output, all[index - 1])),
    };
  },
};
