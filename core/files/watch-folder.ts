import { watch } from 'node:fs';

/**
 * Calls `onChange` with the name of each entry that changes, until the returned function is called.
 * Watching only keeps a view fresh: every action reads the disk itself and reports its own faults.
 * So a folder that cannot be watched, or a failed refresh, is not an error.
 */
export function watchFolder(folder: string, onChange: (name: string) => Promise<unknown>): () => void {
  try {
    const watcher = watch(
      folder,
      { persistent: false },
      (_, name) => void (name && onChange(name).catch(() => {})),
    );
    watcher.on('error', () => watcher.close());
    return () => watcher.close();
  } catch {
    return () => {};
  }
}
