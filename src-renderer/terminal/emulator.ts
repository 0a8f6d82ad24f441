/* oxlint-disable no-control-regex -- this file reads escape sequences */
import '@xterm/xterm/css/xterm.css';
import './adopted-style';
import { FitAddon } from '@xterm/addon-fit';
import { Terminal, type IFunctionIdentifier } from '@xterm/xterm';
import { autorun, observable, runInAction, when } from 'mobx';
import { attempt } from '../app/actions';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { copyText } from '../controls/copy-text';
import { IS_MAC, TERMINAL_KEYS, spellingsOf } from '../palette/keys';
import { isDark, looksIn } from './theme';

/** The engine answers these, once, however many windows there are. */
const QUESTIONS: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
];
const COLOUR_CODES = [4, 10, 11, 12];

/** xterm.js lets other work run only between two writes. */
const PIECES = /[^]{1,4000}/g;

const PASTE = /^\x1b\[200~([^]*)\x1b\[201~$/;

/** Draws one shell's screen, which the engine holds, and sends it the keys. */
export class Emulator {
  readonly hasSelection = observable.box(false);

  private readonly terminal: Terminal;
  private readonly fitter = new FitAddon();
  private readonly stops: (() => void)[] = [];
  private isClosed = false;

  constructor(
    private readonly id: string,
    readonly shellId: string,
    private readonly element: HTMLElement,
  ) {
    const terminal = (this.terminal = new Terminal({
      ...looksIn(element),
      lineHeight: 1.2,
      minimumContrastRatio: 4.5,
      logLevel: 'off',
      linkHandler: {
        activate: (_, address) => open(address, '_blank', 'noopener'),
        hover: (_, address) => (element.title = address),
        leave: () => (element.title = ''),
      },
    }));
    terminal.loadAddon(this.fitter);
    terminal.open(element);

    for (const question of QUESTIONS) terminal.parser.registerCsiHandler(question, () => true);
    for (const code of COLOUR_CODES) terminal.parser.registerOscHandler(code, (data) => data.includes('?'));
    terminal.parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);

    terminal.attachCustomKeyEventHandler((event) => this.isForShell(event));
    terminal.onData((input) => this.type(input));
    terminal.onSelectionChange(() => runInAction(() => this.hasSelection.set(terminal.hasSelection())));
    // Of two windows, the one in use decides the size.
    terminal.textarea?.addEventListener('focus', () => this.fit());

    this.watchWindow();
    this.scrollByTouch();
    void this.follow();
  }

  /** The selection, or else what is on the screen. */
  get text(): string {
    const { terminal } = this;
    if (terminal.hasSelection()) return terminal.getSelection();

    const { active } = terminal.buffer;
    const lines = Array.from({ length: terminal.rows }, (_, row) => active.getLine(active.viewportY + row));
    return lines
      .map((line) => `${line?.isWrapped ? '' : '\n'}${line?.translateToString(true) ?? ''}`)
      .join('')
      .trim();
  }

  focus(): void {
    this.terminal.focus();
  }

  /** For a key that a phone lacks. */
  press(input: string): void {
    const isApplication = this.terminal.modes.applicationCursorKeysMode;
    this.terminal.input(isApplication ? input.replace('\x1b[', '\x1bO') : input);
  }

  close(): void {
    this.isClosed = true;
    for (const stop of this.stops) stop();
    this.terminal.dispose();
  }

  private type(keys: string): void {
    // An escape in pasted text would end the paste, and the rest would run.
    const input = keys.replace(
      PASTE,
      (_, text: string) => `\x1b[200~${text.replace(/[\x03\x1b]/g, '')}\x1b[201~`,
    );
    if (engine.connection === 'open') attempt(engine.call('terminal.type', { id: this.id, input }));
  }

  private isForShell(event: KeyboardEvent): boolean {
    const [keys] = spellingsOf(event);
    if (keys === TERMINAL_KEYS) return false;
    if (IS_MAC) return true;

    const isCopy = keys === 'Mod+Shift+C' || (keys === 'Mod+C' && this.terminal.hasSelection());
    if (isCopy && event.type === 'keydown') {
      event.preventDefault();
      if (this.terminal.hasSelection()) attempt(copyText(this.terminal.getSelection()));
      this.terminal.clearSelection();
    }
    // The browser pastes by itself.
    return !isCopy && keys !== 'Mod+V' && keys !== 'Mod+Shift+V';
  }

  /** The size changes here when the engine's has, at the same point of the output. */
  private fit(): void {
    const size = this.fitter.proposeDimensions();
    if (!size || !(size.cols > 2 && size.rows > 2)) return;

    // If the shell has gone, the pane is about to say so.
    engine.call('terminal.resize', { id: this.id, size, isDark: isDark() }).catch(() => {});
  }

  private watchWindow(): void {
    const resizes = new ResizeObserver(() => this.fit());
    const looks = new MutationObserver(() => {
      this.terminal.options = looksIn(this.element);
      this.fit();
    });
    resizes.observe(this.element);
    looks.observe(document.documentElement, { attributes: true });

    // A shell has one size. Of two windows that show it, it fits the one that the user is in.
    const refit = (): void => this.fit();
    addEventListener('focus', refit);

    const stopNaming = autorun(() => this.terminal.textarea?.setAttribute('aria-label', t('terminal.input')));
    this.stops.push(
      () => resizes.disconnect(),
      () => looks.disconnect(),
      () => removeEventListener('focus', refit),
      stopNaming,
    );
  }

  /** xterm.js scrolls only by wheel. */
  private scrollByTouch(): void {
    const { terminal, element } = this;
    let from = 0;

    terminal.element?.addEventListener('touchstart', ({ touches }) => (from = touches[0]?.clientY ?? 0), {
      passive: true,
    });
    const move = ({ touches }: TouchEvent): void => {
      const rowHeight = element.clientHeight / terminal.rows;
      const lines = Math.trunc((from - (touches[0]?.clientY ?? from)) / rowHeight);
      from -= lines * rowHeight;
      terminal.scrollLines(lines);
    };
    terminal.element?.addEventListener('touchmove', move, { passive: true });
  }

  private async follow(): Promise<void> {
    const { terminal, id } = this;

    for (let from: number | undefined; !this.isClosed;) {
      await when(() => engine.connection === 'open');
      const read = await engine.call('terminal.read', { id, from }).catch(() => undefined);
      // With the connection up, a read fails only for a shell that has gone.
      if (this.isClosed || (!read && engine.connection === 'open')) return;

      from = read?.next;
      if (!read) continue;
      terminal.options.scrollback = read.scrollback;
      terminal.resize(read.cols, read.rows);
      // A whole screen goes in one piece, or it would flicker.
      for (const piece of read.isWhole ? [`\x1bc${read.text}`] : (read.text.match(PIECES) ?? []))
        terminal.write(piece);
      await new Promise<void>((resolve) => terminal.write('\0', resolve));
    }
  }
}
