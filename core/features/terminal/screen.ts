/* oxlint-disable no-control-regex -- this file reads escape sequences */
import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { SerializeAddon } from '@xterm/addon-serialize';
import headless from '@xterm/headless';

const SCROLLBACK_LINES = 2000;

/** A window that is further behind gets the screen as it is, and not all that led to it. */
const MAX_BEHIND = 200_000;

/** In a flood, a window gets the whole screen no more often than this. */
const FLOOD_PAUSE_MS = 200;

/** A read with nothing to give ends after this, so that none is left over from a window that has gone. */
const READ_MS = 30_000;

/** The emulator repeats these as often as it is told, and a file could tell it two billion times. */
const HUGE_REPEAT = /\x1b\[0*[1-9]\d{3,}[\d;:]*([bILMSTZ])/g;

/** The emulator lets other work run only between two writes. A piece ends with a line, where one is near. */
const PIECES = /[^]{1,4000}.{0,4000}/g;

/** The serialiser leaves these modes out: whether the cursor shows, and how clicks are reported. */
const OTHER_MODES = [25, 1006];

export interface Size {
  cols: number;
  rows: number;
}

export interface Reading extends Size {
  text: string;
  /** Set if `text` draws the whole screen, and does not follow what was read before. */
  isWhole: boolean;
  /** Where the next read starts. */
  next: number;
  scrollback: number;
}

/** What a terminal shows. Windows read it at their own pace, and it alone answers a program's questions. */
export class Screen {
  /** Programs ask for the background, to choose their colours. */
  isDark = true;

  private readonly terminal: headless.Terminal;
  private readonly serialiser = new SerializeAddon();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly modes = new Map<number, string>();
  private recent = '';
  private end = 0;

  constructor(size: Size, answer: (text: string) => void) {
    this.terminal = new headless.Terminal({
      ...size,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: 'off',
    });
    this.terminal.loadAddon(this.serialiser);
    this.terminal.onData(answer);

    const { parser } = this.terminal;
    for (const code of [10, 11])
      parser.registerOscHandler(code, (data) => {
        const level = this.isDark === (code === 11) ? '1b1b' : 'ffff';
        if (data === '?') answer(`\x1b]${code};rgb:${level}/${level}/${level}\x1b\\`);
        return true;
      });
    for (const final of ['h', 'l'])
      parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        for (const mode of OTHER_MODES)
          if (modes.includes(mode)) this.modes.set(mode, `\x1b[?${mode}${final}`);
        return false;
      });
  }

  /** Whether the program takes pasted text as text, which a shell says once it is ready for a line. */
  get takesPastes(): boolean {
    return this.terminal.modes.bracketedPasteMode;
  }

  /** Resolves once it shows. */
  async write(printed: string): Promise<void> {
    const draw = (text: string): Promise<void> =>
      new Promise((resolve) => this.terminal.write(text, () => resolve(this.publish(text))));
    await Promise.all(printed.replace(HUGE_REPEAT, '\x1b[999$1').match(PIECES)?.map(draw) ?? []);
  }

  /** Says whether that was a change. */
  resize({ cols, rows }: Size): boolean {
    if (cols === this.terminal.cols && rows === this.terminal.rows) return false;

    this.terminal.resize(cols, rows);
    // It prints nothing, and wakes the readers.
    this.publish('\0');
    return true;
  }

  /** Waits for what comes after a position. With none, it gives the whole screen. */
  async read(from?: number): Promise<Reading> {
    if (from === this.end)
      await once(this.events, 'printed', { signal: AbortSignal.timeout(READ_MS) }).catch(() => {});

    const isKept = (): boolean => from !== undefined && from <= this.end && this.end - from <= MAX_BEHIND;
    if (from !== undefined && !isKept()) await delay(FLOOD_PAUSE_MS);

    const { cols, rows } = this.terminal;
    const text = isKept()
      ? this.recent.slice(this.recent.length - (this.end - (from ?? 0)))
      : this.serialiser.serialize() + [...this.modes.values()].join('');
    return { text, isWhole: !isKept(), next: this.end, cols, rows, scrollback: SCROLLBACK_LINES };
  }

  private publish(text: string): void {
    this.end += text.length;
    this.recent += text;
    if (this.recent.length > 2 * MAX_BEHIND) this.recent = this.recent.slice(-MAX_BEHIND);
    this.events.emit('printed');
  }
}
