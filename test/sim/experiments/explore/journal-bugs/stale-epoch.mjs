// Kills an attempt under the epoch in which it was dispatched, which a worker ignores once it knows a later one.
export default {
  seam: 'manager',
  survives: ['crash', 'pause'],
  create(_setup, builtin) {
    const manager = builtin();
    const inherited = new Map();
    const withStaleEpoch = (output) =>
      output.kind === 'kill' && inherited.has(output.attempt)
        ? { ...output, epoch: inherited.get(output.attempt) }
        : output;
    return {
      step(input, nowUs) {
        for (const { dispatch } of (input.journal ?? []).filter(({ kind }) => kind === 'dispatched')) {
          inherited.set(dispatch.attempt, dispatch.epoch);
        }
        return manager.step(input, nowUs).map(withStaleEpoch);
      },
    };
  },
};
