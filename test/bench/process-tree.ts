import { readdirSync, readFileSync } from 'node:fs';

/** A process may end between any two reads. */
function orNothing<T>(read: () => T, nothing: T) {
  try {
    return read();
  } catch {
    return nothing;
  }
}

/** A process and all below it. */
export function treeOf(pid: number): number[] {
  const threads = orNothing(() => readdirSync(`/proc/${pid}/task`), []);
  const children = threads.flatMap((thread) => procFile(pid, `task/${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.flatMap((child) => treeOf(Number(child)))];
}

function procFile(pid: number, name: string) {
  return orNothing(() => readFileSync(`/proc/${pid}/${name}`, 'utf8'), '');
}

/** Sums a line such as `VmHWM` of `status`, or `Pss` of `smaps_rollup`, over a tree. */
export function mebibytesOf(pid: number, file: string, line: string) {
  const sizes = treeOf(pid).map(
    (each) => new RegExp(`^${line}:\\s+(\\d+)`, 'm').exec(procFile(each, file))?.[1],
  );
  return sizes.reduce((sum, kibibytes) => sum + Number(kibibytes ?? 0), 0) / 1024;
}
