import { mkdir, realpath } from 'node:fs/promises';
import type { EventEmitter } from 'node:events';
import type { Services } from '../../agent/services';
import { settingsAt, type SettingsSources } from '../../agent/workspace-settings';
import { UserError } from '../../errors/user-error';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { recordLate } from '../../session/late-events';
import type { Session } from '../../session/session';
import { prepareLaunch, type LaunchServices } from './launch';
import { Run } from './run';
import type { Size } from './screen';
import { Shell } from './shell';

const MAX_TERMINALS = 20;

/** Going through sessions with the pane open starts a shell in each. Of those that were never typed in, this many stay. */
const MAX_UNUSED = 3;

const MAX_COMMAND = 10_000;

/** Until a window shows it. */
const FIRST_SIZE = { cols: 100, rows: 30 };

export type TerminalServices = SettingsSources &
  LaunchServices &
  Pick<Services, 'sessions' | 'turns'> & {
    /** The user may have changed files in a folder since that time. */
    onUsed(folder: string, since: number): void;
  };

export type TerminalEvents = EventEmitter<{ changed: [sessionId: string]; printed: [sessionId: string] }>;

interface Terminal {
  shell: Shell;
  /** The `!command` that it runs, until that is in the log. */
  run?: Run;
  logged?: Promise<void>;
}

/** Each session's terminal. */
export class Terminals {
  private readonly open = new Map<string, Terminal>();
  /** Two windows may ask at once, and must get one shell. */
  private latest: Promise<unknown> = Promise.resolve();
  private readonly typing = new Set<string>();

  constructor(
    private readonly services: TerminalServices,
    private readonly events: TerminalEvents,
  ) {}

  get busyCount(): number {
    return [...this.open.values()].filter(({ shell }) => shell.isBusy).length;
  }

  find(sessionId: string): Readonly<Terminal> | undefined {
    return this.open.get(sessionId);
  }

  /**
   * Starts the session's shell where there is none, or where the session has moved and nothing runs. `replaces` also
   * puts a new one in place of one that has ended, or of any.
   */
  ensure(session: Session, replaces?: 'ended' | 'any', size: Size = FIRST_SIZE): Promise<Terminal> {
    const work = async (): Promise<Terminal> => {
      const { folder, keys } = await settingsAt(this.services, session.state.workspace);
      if (!folder) await mkdir(session.scratchFolder, { recursive: true, mode: PRIVATE_FOLDER });
      const cwd = folder ?? (await realpath(session.scratchFolder));

      const known = this.open.get(session.id);
      if (known && !isStale(known.shell, cwd, replaces)) return known;

      await this.stop(session.id);
      await this.makeRoom();
      const launch = await prepareLaunch(this.services, cwd, keys);
      if (this.services.turns.isClosed) throw new UserError('error.closing');
      return this.start(session.id, new Shell(launch, size));
    };
    return this.inTurn(work);
  }

  /** Resolves once the command has been typed. Its outcome is logged when it ends. */
  async run(session: Session, command: string): Promise<void> {
    const { id, state } = session;
    if (state.parent) throw new UserError('error.subagentSession', { id: state.parent }, 'settings');
    if (command.length > MAX_COMMAND) throw new UserError('terminal.tooLong', { limit: MAX_COMMAND });
    if (this.typing.has(id)) throw new UserError('terminal.busy');

    this.typing.add(id);
    try {
      const terminal = await this.ensure(session, 'ended');
      const { keys } = await settingsAt(this.services, state.workspace);
      await terminal.shell.run(command, () => {
        const run = (terminal.run = new Run(terminal.shell, command, keys));
        terminal.logged = this.log(session, terminal, run);
      });
    } finally {
      this.typing.delete(id);
    }
  }

  end(sessionId: string): Promise<void> {
    return this.inTurn(() => this.stop(sessionId));
  }

  async close(): Promise<void> {
    await this.inTurn(() => Promise.all([...this.open.keys()].map((id) => this.stop(id))));
  }

  private async start(id: string, shell: Shell): Promise<Terminal> {
    await shell.started;

    const terminal: Terminal = { shell };
    shell.on('changed', () => this.events.emit('changed', id));
    shell.on('printed', () => terminal.run && this.events.emit('printed', id));
    shell.on('used', (since) => this.services.onUsed(shell.launch.cwd, since));
    this.open.set(id, terminal);
    this.events.emit('changed', id);
    return terminal;
  }

  private async stop(id: string): Promise<void> {
    const terminal = this.open.get(id);
    if (!terminal) return;

    await terminal.shell.end();
    await terminal.logged;
    this.open.delete(id);
    this.events.emit('changed', id);
  }

  private async makeRoom(): Promise<void> {
    const spare = [...this.open].filter(([, { shell }]) => !shell.isUsed || shell.hasEnded);
    const isFull = this.open.size >= MAX_TERMINALS;
    if (isFull && !spare[0]) throw new UserError('terminal.tooMany', { limit: MAX_TERMINALS });
    if (spare[0] && (isFull || spare.length >= MAX_UNUSED)) await this.stop(spare[0][0]);
  }

  private async log(session: Session, terminal: Terminal, run: Run): Promise<void> {
    const exitCode = await run.ended;
    const { command, output } = run;

    // On a full disk the terminal still shows the outcome, and the next message reports the disk.
    await recordLate(session, {
      type: 'terminal.ran',
      turn: session.state.turn,
      command,
      output,
      exitCode,
      ignorable: true,
    }).catch(() => {});
    if (terminal.run === run) terminal.run = undefined;
    this.events.emit('changed', session.id);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    return (this.latest = this.latest.then(work, work));
  }
}

function isStale(shell: Shell, cwd: string, replaces: 'ended' | 'any' | undefined): boolean {
  if (replaces === 'any' || (replaces === 'ended' && shell.hasEnded)) return true;
  return shell.launch.cwd !== cwd && !shell.isBusy;
}
