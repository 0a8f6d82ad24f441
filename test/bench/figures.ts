export function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values: number[]) => percentile(values, 0.5);

/** A benchmark prints what it measured, and asserts nothing about it. */
export function report(name: string, figures: Record<string, number>) {
  const rounded = Object.entries(figures).map(([key, value]) => `${key} ${Number(value.toPrecision(3))}`);
  console.log(`${name}: ${rounded.join(', ')}`);
}

export async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
