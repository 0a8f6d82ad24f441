import { spawn } from 'node:child_process';
import { copyFile, open, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/** Waits up to half a minute for process $1 to end, and then becomes the program $0. */
const AFTER_EXIT =
  'n=0; while kill -0 "$1" 2>/dev/null && [ $((n += 1)) -le 300 ]; do sleep 0.1; done; exec "$0"';

/**
 * The library deletes the old AppImage before it moves the new one in, so a full disk would leave no app. This replaces it in
 * one step, and keeps its name for the user's shortcuts. `beforeSwap` can call that off by throwing.
 */
export async function replaceAppImage(
  image: string,
  download: string,
  beforeSwap: () => Promise<void>,
): Promise<void> {
  const staged = join(dirname(image), `.${basename(image)}.new`);
  try {
    await copyFile(download, staged);
    const file = await open(staged);
    await file.sync().finally(() => file.close());

    await beforeSwap();
    await rename(staged, image);
  } finally {
    await rm(staged, { force: true });
  }
}

/**
 * Started any sooner, the new version would find the window's storage locked, and show no drafts. `app.relaunch` will not
 * do: what it starts may gain no privileges, and so cannot mount an AppImage.
 */
export function startAfterExit(image: string): void {
  const options = { cwd: dirname(image), detached: true, stdio: 'ignore' } as const;
  spawn('/bin/sh', ['-c', AFTER_EXIT, image, String(process.pid)], options).unref();
}
