import { stat } from 'node:fs/promises';

/** Polling also sees a file whose folder is removed and made again, as a build's is. */
const POLL_MS = 300;
const MAX_WATCHED = 500;

/** The files that a page has asked for, missing ones too. After a change it forgets them, as the page asks again. */
export class LoadedFiles {
  private readonly stamps = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly onChange: () => void) {}

  /** Call it before reading the file, so that no change falls between the two. */
  async add(path: string): Promise<void> {
    if (this.stamps.size >= MAX_WATCHED || this.stamps.has(path)) return;
    this.stamps.set(path, await stampOf(path));
    this.timer ??= this.later();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  private later(): NodeJS.Timeout | undefined {
    return this.isClosed ? undefined : setTimeout(() => void this.poll(), POLL_MS).unref();
  }

  private async poll(): Promise<void> {
    for (const [path, stamp] of this.stamps) {
      if ((await stampOf(path)) === stamp) continue;
      this.stamps.clear();
      this.onChange();
    }
    this.timer = this.stamps.size > 0 ? this.later() : undefined;
  }
}

function stampOf(path: string): Promise<string> {
  return stat(path).then(
    ({ ino, size, mtimeMs, ctimeMs }) => `${ino} ${size} ${mtimeMs} ${ctimeMs}`,
    () => 'missing',
  );
}
