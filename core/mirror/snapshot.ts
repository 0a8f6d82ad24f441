import { computed, isObservable, type IComputedValue } from 'mobx';

const copies = new WeakMap<object, IComputedValue<unknown>>();

/**
 * Copies a view model into plain data. Inside a reaction, the copy of each observable part is cached
 * until that part changes, so what has not changed keeps its identity and costs a diff nothing.
 */
export function snapshotOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (!isObservable(value)) return copy(value);

  let cached = copies.get(value);
  if (!cached) copies.set(value, (cached = computed(() => copy(value))));
  return cached.get();
}

function copy(value: object): unknown {
  if (Array.isArray(value)) return value.map(snapshotOf);

  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, snapshotOf(item)]));
}
