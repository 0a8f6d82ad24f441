/* oxlint-disable no-control-regex -- this file reads escape sequences */
import { spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { UserError } from '../../errors/user-error';
import { lineFor, MARK } from './dialects';
import { programName, type Launch } from './launch';
import relay from './relay.js?raw';
import { Screen, type Size } from './screen';

/** With more than this still to draw, the program waits. So Ctrl+C takes effect at once, however much it prints. */
const MAX_UNDRAWN = 64_000;

/** The start of an escape sequence or of a character waits for its end. */
const UNFINISHED = /(\x1b(\[[0-?]{0,64}|\][^\x07\x1b]{0,64})?|[\uD800-\uDBFF])$/;

/** Start-up files that load nvm or conda take a few seconds. */
const START_MS = 10_000;

/** A line that was typed ahead has begun to run by then. */
const SETTLE_MS = 50;

/** For a shell that does not say when it is ready for a line. By then the relay has looked at what runs. */
const READY_MS = 500;

const POLL_MS = 10;

interface Events {
  changed: [];
  /** What the shell has printed, without its marks. */
  printed: [text: string];
  start: [];
  end: [];
  prompt: [exitCode: number];
  /** Since that time a line has run, or a program has been given keys. */
  used: [since: number];
}

/** The user's shell in a pseudo-terminal, and what is known of whether it waits at its prompt. */
export class Shell extends EventEmitter<Events> {
  readonly id = randomUUID();
  readonly screen: Screen;
  /** Rejects if the shell could not be started. */
  readonly started: Promise<void>;
  /** Gives its exit code, or nothing if Cairn ended it. */
  readonly ended: Promise<number | undefined>;
  hasEnded = false;
  /** Whether anything has been typed into it. */
  isUsed = false;

  private readonly relay: ChildProcess;
  private readonly marks: RegExp;
  private phase: 'starting' | 'prompt' | 'running' = 'starting';
  private phaseSince = Date.now();
  private foreground: string;
  /** Whether keys have been pressed that no Enter has followed. */
  private hasOpenLine = false;
  private isEnding = false;
  private held = '';
  private undrawn = 0;

  constructor(
    readonly launch: Launch,
    size: Size,
  ) {
    super();
    const { program, args, cwd, env, secret } = launch;
    const library = createRequire(import.meta.url).resolve('@lydell/node-pty');
    this.foreground = this.name;
    this.marks = new RegExp(`\x1b\\]${MARK};${secret};([a-z]+(?:;-?\\d+)?)\x07`);
    this.screen = new Screen(size, (input) => this.order({ input }));

    this.relay = spawn(process.execPath, ['--eval', relay], {
      cwd: tmpdir(),
      env: { SystemRoot: process.env.SystemRoot, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.relay.stdout?.setEncoding('utf8').on('data', (text: string) => this.take(text));
    this.relay.on('message', ({ foreground }: { foreground?: string }) => {
      this.foreground = programName(foreground?.split(' ')[0] ?? program);
      this.emit('changed');
    });

    this.ended = new Promise<number | null>((resolve) =>
      this.relay.once('close', resolve).on('error', () => resolve(null)),
    ).then((code) => {
      this.hasEnded = true;
      this.emit('changed');
      return this.isEnding ? undefined : (code ?? undefined);
    });
    this.started = new Promise((resolve, reject) => {
      this.relay.once('message', () => resolve());
      void this.ended.then(() => reject(new UserError('terminal.cannotStart', { program })));
    });
    this.order({ launch: { library, program, args, cwd, env, ...size } });
  }

  get name(): string {
    return programName(this.launch.program);
  }

  /** The program that has the terminal, if that is not the shell. */
  get program(): string | undefined {
    return this.hasEnded || this.foreground === this.name ? undefined : this.foreground;
  }

  get isBusy(): boolean {
    return !this.hasEnded && (this.phase === 'running' || this.program !== undefined);
  }

  /** The user's keys. */
  type(input: string): void {
    this.isUsed = true;
    this.hasOpenLine = !input.endsWith('\r');
    // Only the next prompt shows that a line is over: it may have opened a quote, or run the shell's own `read`.
    if (this.phase === 'prompt' && /[\r\n]/.test(input)) this.enter('running');
    this.order({ input });
    if (this.phase !== 'prompt') this.emit('used', Date.now());
  }

  resize(size: Size): void {
    if (this.screen.resize(size)) this.order({ size });
  }

  /** Types a command at an empty prompt, and nowhere else. `onTyping` is called just before. */
  async run(command: string, onTyping: () => void): Promise<void> {
    const { dialect } = this.launch;
    if (!dialect) throw new UserError('terminal.otherShell', { name: this.name });

    await this.until(() => this.phase !== 'starting', START_MS);
    await this.awaitPrompt();
    if (this.hasOpenLine) {
      // Ctrl+C gives up a line in every mode of every shell, and leaves it on the screen.
      const { phaseSince } = this;
      this.order({ input: '\x03' });
      this.hasOpenLine = false;
      await this.until(() => this.phaseSince !== phaseSince, 2 * READY_MS);
      await this.awaitPrompt();
    }
    if (this.hasOpenLine || this.phase !== 'prompt') throw this.refusal();

    const line = lineFor(dialect, command);
    onTyping();
    this.type(this.screen.takesPastes ? `\x1b[200~${line}\x1b[201~\r` : `${line}\r`);
  }

  /** Hangs up, and resolves when the shell and its jobs have gone. */
  async end(): Promise<void> {
    this.isEnding = true;
    this.order({ isEnding: true });
    await this.ended;
  }

  private async awaitPrompt(): Promise<void> {
    const age = (): number => Date.now() - this.phaseSince;
    const isReady = (): boolean =>
      !this.program && this.undrawn === 0 && age() > (this.screen.takesPastes ? SETTLE_MS : READY_MS);

    await this.until(() => this.phase !== 'prompt' || isReady(), 2 * READY_MS);
    if (this.hasEnded || this.phase !== 'prompt' || this.program) throw this.refusal();
  }

  private refusal(): UserError {
    const name = this.program;
    return name ? new UserError('terminal.busyWith', { name }) : new UserError('terminal.busy');
  }

  private async until(condition: () => boolean, limitMs: number): Promise<void> {
    const deadline = Date.now() + limitMs;
    while (!condition() && !this.hasEnded && Date.now() < deadline) await delay(POLL_MS);
  }

  /** A relay that has gone takes no orders, and `ended` tells of that. */
  private order(message: object): void {
    if (this.relay.connected) this.relay.send(message, () => {});
  }

  private take(chunk: string): void {
    const all = this.held + chunk;
    this.held = UNFINISHED.exec(all.slice(-80))?.[0] ?? '';

    for (const [index, part] of all
      .slice(0, all.length - this.held.length)
      .split(this.marks)
      .entries()) {
      if (index % 2 === 1) this.obey(part);
      else if (part) this.draw(part);
    }
  }

  private draw(text: string): void {
    this.emit('printed', text);
    this.undrawn += text.length;
    if (this.undrawn > MAX_UNDRAWN) this.relay.stdout?.pause();

    void this.screen.write(text).then(() => {
      this.undrawn -= text.length;
      if (this.undrawn === 0) this.relay.stdout?.resume();
    });
  }

  private obey(mark: string): void {
    const [kind, code] = mark.split(';');
    if (kind === 'start' || kind === 'end') {
      if (kind === 'start') this.enter('running');
      this.emit(kind);
      return;
    }

    if (this.phase === 'running') this.emit('used', this.phaseSince);
    this.enter('prompt');
    this.emit('prompt', Number(code));
  }

  private enter(phase: 'prompt' | 'running'): void {
    Object.assign(this, { phase, phaseSince: Date.now() });
    this.emit('changed');
  }
}
