// Skips the attempts of finished tasks in a replay, and so forgets which ids they took.
export default {
  seam: 'manager',
  survives: ['crash', 'pause'],
  create(_setup, builtin) {
    const manager = builtin();
    const DONE = 6;
    const compact = (journal) => {
      const done = new Set(journal.filter(({ to }) => to === DONE).map(({ task }) => task));
      return journal.filter(({ dispatch }) => !done.has(dispatch?.task));
    };
    return {
      step: (input, nowUs) =>
        manager.step(input.kind === 'boot' ? { ...input, journal: compact(input.journal) } : input, nowUs),
    };
  },
};
