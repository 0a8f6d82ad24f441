import { isDeepStrictEqual } from 'node:util';
import type { Keys } from '../files/data-file';

/** The settings that one source gives: checked against the schema, with no defaults filled in. */
export type Layer = Record<string, unknown>;

/** `undefined` removes a setting. A function is given what the file has at that moment, and returns the new value. */
export type Change = [keys: string[], value: unknown];

export interface Difference {
  keys: string[];
  opened: unknown;
  edited: unknown;
}

export function isLayer(value: unknown): value is Layer {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(data: unknown, [key, ...rest]: Keys): unknown {
  if (key === undefined) return data;
  const has = typeof data === 'object' && data !== null && Object.hasOwn(data, key);
  return has ? valueAt(Reflect.get(data, key), rest) : undefined;
}

export function withValue(data: unknown, [key, ...rest]: Keys, value: unknown): unknown {
  if (key === undefined) return value;

  const inner = withValue(valueAt(data, [key]), rest, value);
  if (Array.isArray(data) && typeof key === 'number') return data.toSpliced(key, 1, inner);
  return { ...(isLayer(data) ? data : {}), [key]: inner };
}

/** What a user changed in a form. A list is one value, and so is a map that `isWhole` picks. */
export function differences(
  opened: unknown,
  edited: unknown,
  isWhole: (map: Layer) => boolean = () => false,
): Difference[] {
  if (isDeepStrictEqual(opened, edited)) return [];

  const before = opened ?? {};
  if (!isLayer(before) || !isLayer(edited) || isWhole(edited)) return [{ keys: [], opened, edited }];

  return Object.keys({ ...edited, ...before }).flatMap((key) =>
    differences(valueAt(before, [key]), valueAt(edited, [key]), isWhole).map((each) => ({
      ...each,
      keys: [key, ...each.keys],
    })),
  );
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/**
 * A list as the user edited it, with what was added to the file's list or removed from it meanwhile. `shown` gives a
 * written item as the form had it, and `write` does the reverse for a new one. The other items stay as they are written.
 */
export function mergeList(
  { opened, edited }: Difference,
  written: unknown,
  shown: (item: unknown) => unknown,
  write: (item: unknown) => unknown,
): unknown[] {
  const take = (items: unknown[], isIt: (item: unknown) => boolean): unknown[] => {
    const index = items.findIndex(isIt);
    return index === -1 ? [] : items.splice(index, 1);
  };
  const [unseen, unused] = [[...listOf(opened)], [...listOf(written)]];
  const takeWritten = (item: unknown): unknown[] =>
    take(unused, (each) => isDeepStrictEqual(shown(each), item));

  const merged = listOf(edited).flatMap((item) => {
    const isNew = take(unseen, (each) => isDeepStrictEqual(each, item)).length === 0;
    const kept = takeWritten(item);
    return isNew && kept.length === 0 ? [write(item)] : kept;
  });

  for (const removed of unseen) takeWritten(removed);
  for (const added of unused) merged.splice(listOf(written).indexOf(added), 0, added);
  return merged;
}
