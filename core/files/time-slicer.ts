import { setImmediate as pause } from 'node:timers/promises';

/** Synchronous file calls are several times quicker, so long loops use them and pause this often. */
const SLICE_MS = 8;

/** Gives a function for a long synchronous loop, which returns a promise when it is time to let others run. */
export function timeSlicer(signal?: AbortSignal): () => Promise<void> | undefined {
  let since = performance.now();

  return () => {
    if (performance.now() - since < SLICE_MS) return undefined;
    return pause(undefined, { signal }).then(() => void (since = performance.now()));
  };
}

/** One `sort` of this many names takes a millisecond or two. */
const SORTED_AT_ONCE = 1024;

/** A merge sort that pauses, since one `sort` of a large folder's names would hold the process for most of a second. */
export async function sortInSlices(
  names: string[],
  compare: (one: string, other: string) => number,
  pauseIfDue = timeSlicer(),
): Promise<string[]> {
  await pauseIfDue();
  if (names.length <= SORTED_AT_ONCE) return names.sort(compare);

  const middle = names.length >> 1;
  const left = await sortInSlices(names.slice(0, middle), compare, pauseIfDue);
  const right = await sortInSlices(names.slice(middle), compare, pauseIfDue);
  const merged: string[] = [];
  let taken = 0;

  for (const name of left) {
    for (let other; (other = right[taken]) !== undefined && compare(other, name) < 0; taken++)
      merged.push(other);
    merged.push(name);

    const due = pauseIfDue();
    if (due) await due;
  }
  return merged.concat(right.slice(taken));
}
