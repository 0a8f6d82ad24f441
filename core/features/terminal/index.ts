import { EventEmitter } from 'node:events';
import type { Feature } from '../../agent/feature';
import type { Turn } from '../../agent/turn';
import { commandNote } from '../../session/user-commands';
import type { Session } from '../../session/session';
import type { TerminalEvents, Terminals, TerminalServices } from './terminals';
import type { terminalSurface } from './views';

/** The user's own terminals. It gives the agent no tool, and loads when a window first opens one. */
export class UserTerminals implements Feature {
  readonly events: TerminalEvents = new EventEmitter<{
    changed: [string];
    printed: [string];
  }>().setMaxListeners(0);
  /** Set once a terminal has been opened. */
  loaded: Terminals | undefined;
  private readonly told = new WeakSet<Turn>();

  constructor(private readonly services: TerminalServices) {}

  /** How many have a program running. */
  get busyCount(): number {
    return this.loaded?.busyCount ?? 0;
  }

  async load(): Promise<Terminals> {
    const { Terminals } = await import('./terminals');
    return (this.loaded ??= new Terminals(this.services, this.events));
  }

  async run(session: Session, command: string): Promise<void> {
    await (await this.load()).run(session, command);
  }

  async surface(): Promise<ReturnType<typeof terminalSurface>> {
    return (await import('./views')).terminalSurface(this.services, this);
  }

  /** A server never ends, so each turn is told how such a command stands. */
  beforeStep(turn: Turn): undefined {
    const { session, number } = turn;
    const run = this.loaded?.find(session.id)?.run;
    if (!run || this.told.has(turn)) return;

    this.told.add(turn);
    session.log.append({
      type: 'context.nudge',
      turn: number,
      text: commandNote(run, 'It is still running'),
    });
  }

  async beforeDelete(sessionId: string): Promise<void> {
    await this.loaded?.end(sessionId);
  }

  async close(): Promise<void> {
    await this.loaded?.close();
  }
}
