/** What lies upstream of a node's result, beyond the values that it was given. */
export interface Lineage {
  /** The step of the latest side effect. It grows when one is repeated, even with the same result. */
  step: number;
  /** Set from the node at which the user starts the run again. */
  isRestarted: boolean;
  /** The oldest side effect whose result from an earlier turn went into it. */
  reused?: { node: string; time: number };
}

export function merged(lineages: Lineage[]): Lineage {
  return {
    step: lineages.reduce((latest, { step }) => Math.max(latest, step), 0),
    isRestarted: lineages.some(({ isRestarted }) => isRestarted),
    reused: lineages.flatMap(({ reused }) => reused ?? []).sort((a, b) => a.time - b.time)[0],
  };
}
