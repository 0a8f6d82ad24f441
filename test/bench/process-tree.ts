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
export function treeOf(root: number) {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  const parents = new Map(pids.map((pid) => [pid, Number(/\) \S (\d+) /.exec(procFile(pid, 'stat'))?.[1])]));
  const isBelow = (pid: number) => pid === root || (parents.has(pid) && isBelow(parents.get(pid)));
  return pids.filter(isBelow);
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

/** How long all the threads of a tree have run. */
export function cpuMsOf(pid: number) {
  const times = treeOf(pid).flatMap((each) =>
    orNothing(() => readdirSync(`/proc/${each}/task`), []).map(
      (thread) => procFile(each, `task/${thread}/schedstat`).split(' ')[0],
    ),
  );
  return times.reduce((sum, nanoseconds) => sum + Number(nanoseconds), 0) / 1e6;
}
