import { setTimeout as delay } from 'node:timers/promises';
import type { Job } from './job';

/** A task has started up when it has been silent this long, or at the latest after the second. */
const QUIET_MS = 1000;
const MAX_MS = 5000;

const POLL_MS = 100;

/** Waits until a new task has ended, opened a port or fallen silent, and gives its ports. */
export async function awaitStartUp(
  task: Job,
  findPorts: () => Promise<number[]>,
  signal: AbortSignal,
): Promise<number[]> {
  const start = performance.now();
  let [heard, tail] = [start, ''];
  let ports: number[] = [];

  while (task.status === 'running' && !signal.aborted) {
    await Promise.race([task.ended, delay(POLL_MS)]);
    // One round later, so that what a server prints once it listens has come too.
    if (ports.length > 0) break;

    const now = performance.now();
    if (!task.isLaunched || task.output.tail !== tail) [heard, tail] = [now, task.output.tail];
    ports = await findPorts();
    if (ports.length === 0 && (now - heard > QUIET_MS || now - start > MAX_MS)) break;
  }
  return task.status === 'running' ? ports : [];
}
