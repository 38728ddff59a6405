const FAULTY_AND_FIXED: readonly string[] = ['faulty', 'fixed'];

/** Faulty and fixed are shown together, whichever of them is chosen. Undefined stands for no variant. */
export function variantsToShow(chosen: string | undefined, variants: readonly string[]): (string | undefined)[] {
  const isPair = FAULTY_AND_FIXED.every((name) => variants.includes(name)) && FAULTY_AND_FIXED.includes(chosen ?? '');
  return isPair ? [...FAULTY_AND_FIXED] : [chosen];
}
