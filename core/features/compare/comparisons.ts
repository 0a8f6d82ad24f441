import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Feature } from '../../agent/feature';
import type { Services } from '../../agent/services';
import { ownerOf, type Script, type Turn, type TurnOptions } from '../../agent/turn';
import { UserError } from '../../errors/user-error';
import { openComparison } from '../../session/comparisons';
import type { Session } from '../../session/session';
import type { Tool } from '../../tools/tool';
import type { FileHistory } from '../history';
import type { Choices } from './choices';
import type { CompareRequest } from './requests';
import type { Comparison } from './view-types';
import type { compareSurface } from './views';

export type CompareServices = Services & { history: FileHistory };

/** What is going on now and is in no log, by session. `changed` fires with that session's id. */
export class Activity extends EventEmitter<{ changed: [id: string] }> {
  readonly copying = new Map<string, NonNullable<Comparison['progress']>>();
  readonly checking = new Set<string>();
}

/** Sends one message to several attempts, each in a copy of the folder, and keeps one of them. */
export class Comparisons implements Feature {
  private readonly activity = new Activity().setMaxListeners(0);
  private loading: Promise<Choices> | undefined;
  private sweeping: Promise<void> | undefined;

  constructor(private readonly services: CompareServices) {}

  /** Loaded on first use, like all that copies or compares files. */
  choices(): Promise<Choices> {
    return (this.loading ??= import('./choices').then(
      ({ Choices }) => new Choices(this.services, this.activity),
    ));
  }

  /** The options that make a turn a comparison. It throws at once for a model or a folder that cannot be used. */
  async optionsFor(session: Session, request: CompareRequest): Promise<TurnOptions> {
    if (this.services.turns.isRunning(session.id)) throw new UserError('error.sessionBusy');
    if (openComparison(session.state)) throw new UserError('compare.isOpen');

    const { prepareComparison } = await import('./run');
    return {
      script: await prepareComparison(this.services, this.activity, session, request),
      isUsersMessage: true,
    };
  }

  async surface(): Promise<ReturnType<typeof compareSurface>> {
    if (!this.sweeping) this.wake();
    return (await import('./views')).compareSurface(this.services, this.activity, () => this.choices());
  }

  wake(): void {
    this.sweeping = Promise.resolve(this.sweeping).then(() => this.sweep().catch(() => {}));
  }

  async continues({ session }: Turn): Promise<Script | undefined> {
    const comparison = openComparison(session.state);
    return comparison && (await import('./run')).resumeComparison(this.services, this.activity, comparison);
  }

  /** A new message would leave the attempts behind, so it waits for the user's choice. */
  async beforeTurn({ session, text }: Turn): Promise<void> {
    const latest = session.state.comparisons.at(-1);
    if (!latest || latest.isCleared) return;

    if (!openComparison(session.state)) await (await this.choices()).tidyBeforeTurn(session);
    else if (text !== undefined) throw new UserError('compare.isOpen');
  }

  offers(turn: Turn, { isLasting }: Tool): boolean {
    return !(isLasting && ownerOf(turn).state.copy);
  }

  /** It is no part of the prompt, since the session goes on with the prompt of the attempt that is kept. */
  beforeRequest({ session, number, conversation, workspace }: Turn): void {
    if (!session.state.copy || conversation.notes[COPY_TOPIC]) return;

    const rest = openComparison(session.root.state)?.isWithoutGit
      ? 'Its repository was too large to copy, so do not use git, and expect nothing above this folder.'
      : 'Commits and installed packages stay in the copy.';
    const text = `You work in a copy of the user's folder, at ${workspace}. Use it in place of any earlier path to that folder. Other folders can only be read. ${rest}`;
    session.log.append({ type: 'context.note', turn: number, topic: COPY_TOPIC, text });
  }

  /** A kept attempt's results name the files that hold its long outputs. */
  async readableFolders({ session }: Turn): Promise<string[]> {
    const kept = session.root.state.comparisons.flatMap((each) => each.kept?.attempt ?? []);
    const attempts = await Promise.all(
      kept.map((id) => this.services.sessions.get(id).catch(() => undefined)),
    );
    return attempts.flatMap((attempt) => attempt?.outputFolder ?? []);
  }

  /** The copies lie in the session's folder, so they go to the trash and come back with it. */
  async beforeDelete(sessionId: string): Promise<void> {
    const session = await this.services.sessions.get(sessionId);
    const latest = session.state.comparisons.at(-1);
    if (!latest) return;

    const choices = await this.choices();
    if (!latest.isCleared) await choices.release(session, latest);
    await choices.removeCleared(session);
  }

  async close(): Promise<void> {
    await this.sweeping;
    await (await this.loading)?.close();
  }

  /** Finishes what a crash has cut short, and clears away the copies that have expired. */
  private async sweep(): Promise<void> {
    const { home, projects, sessions } = this.services;
    const ids = new Set(Object.values(await projects.all()).flatMap(({ copy }) => copy?.session ?? []));

    for (const id of ids) {
      const session = await sessions.get(id).catch(() => undefined);
      if (session) await (await this.choices()).tidy(session, 'if expired');
      else if (!['sessions', 'trash'].some((place) => existsSync(join(home, place, id))))
        await projects.setCopies(join(home, 'sessions', id), {});
    }
  }
}

export const COPY_TOPIC = 'copy';
