/** What a timeline's colours may stand for. */
export const COLOURINGS = ['outcome', 'kind', 'user', 'partition'] as const;
export type Colouring = (typeof COLOURINGS)[number];
