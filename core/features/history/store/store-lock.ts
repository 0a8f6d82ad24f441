import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { UserError } from '../../../errors/user-error';
import { isHeld, takeLock, type Unlock } from '../../../files/file-lock';

/** Any number of writers add to the store at once, in any process. Whoever frees room has it alone. */

/** Longer than the first copy of a large folder takes. */
const PATIENCE_MS = 300_000;
const RETRY_MS = 25;

const SWEEPER = 'sweeper.lock';

/** Gives a number that no other writer has meanwhile. Nobody may ask for a second while holding one. */
export async function lockAsWriter(
  folder: string,
  signal?: AbortSignal,
): Promise<{ slot: number; unlock: Unlock }> {
  for (let slot = 0; ;) {
    const unlock = await takeLock(join(folder, `${slot}.lock`), 0);
    if (!unlock) slot++;
    else if (!(await isHeld(join(folder, SWEEPER)))) return { slot, unlock };
    else {
      await unlock();
      await untilFree(folder, SWEEPER, signal);
    }
  }
}

export async function lockAsSweeper(folder: string, signal?: AbortSignal): Promise<Unlock> {
  const unlock = await takeLock(join(folder, SWEEPER), PATIENCE_MS);
  if (!unlock) throw new UserError('history.busy');

  try {
    for (const name of await readdir(folder))
      if (/^\d+\.lock$/.test(name)) await untilFree(folder, name, signal);
    return unlock;
  } catch (error) {
    await unlock();
    throw error;
  }
}

async function untilFree(folder: string, name: string, signal?: AbortSignal): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;

  while (await isHeld(join(folder, name))) {
    if (Date.now() > deadline) throw new UserError('history.busy');
    await delay(RETRY_MS, undefined, { signal });
  }
}
