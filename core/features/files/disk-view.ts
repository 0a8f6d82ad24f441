import { existsSync } from 'node:fs';
import { problemOf, type Problem } from '../../errors/user-error';
import { changeStamp } from '../../files/change-stamp';
import { foldersAbove } from '../../files/real-path';
import { watchFolder } from '../../files/watch-folder';
import type { View } from '../../mirror/protocol';
import { liveView } from '../../session/live-view';

/** Changes come in bursts. */
const MIN_REST_MS = 80;
const REST_PER_READ = 2;

/** It has a value or a problem. A file that has gone may come back, so a problem does not end the view. */
export interface DiskState<Value> {
  value: Value | null;
  problem: Problem | null;
}

/** A view of what is at `path`, read again when that changes. `watched` is the path itself, or the folder that holds it. */
export function diskView<Value>(
  path: string,
  watched: string,
  read: () => Promise<Value>,
): Promise<View<DiskState<Value>>> {
  let last: { stamp: string; state: DiskState<Value> } | undefined;
  let restsUntil = 0;

  const load = async (): Promise<DiskState<Value>> => {
    const stamp = changeStamp(path);
    if (stamp && last?.stamp === stamp) return last.state;

    const start = performance.now();
    const state = await read().then(
      (value) => ({ value, problem: null }),
      (error: unknown) => ({ value: null, problem: problemOf(error) }),
    );
    // A large folder that never stops changing must not take the whole process.
    restsUntil = performance.now() + REST_PER_READ * (performance.now() - start);
    last = { stamp, state };
    return state;
  };

  return liveView(load, (refresh) => {
    let timer: NodeJS.Timeout | undefined;
    let stop: () => void;

    // A watcher ends with its folder, which a build may remove and make again. So each change starts a new one.
    const watch = (): void => {
      const nearest = [watched, ...foldersAbove(watched)].find((folder) => existsSync(folder));
      stop = watchFolder(nearest ?? watched, async () => {
        stop();
        timer ??= setTimeout(
          () => {
            timer = undefined;
            watch();
            refresh();
          },
          Math.max(MIN_REST_MS, restsUntil - performance.now()),
        );
      });
    };

    watch();
    return () => {
      clearTimeout(timer);
      stop();
    };
  });
}
