import type { HeldSize, Machine, Sink } from '../../../src/protocol/machine.js';

/** A machine that hands each output to its host as it is made. The shipped ones can, which spares a list for each step. */
export interface Stepper<Input, OwnSink> extends Pick<Machine<Input, unknown>, 'sizes' | 'close'> {
  stepInto(sink: OwnSink, input: Input): void;
}

/** A part's machine is stepped only through its `step`. */
export function stepperOf<Input, Output>(machine: Machine<Input, Output>): Stepper<Input, Sink<Output>> {
  return {
    stepInto(sink: Sink<Output>, input: Input): void {
      for (const output of machine.step(input, sink.nowUs)) {
        sink.emit(output);
      }
    },
    sizes: (): readonly HeldSize[] => machine.sizes?.() ?? [],
    close: (): void => machine.close?.(),
  };
}
