import { parseSlash, type Outcome } from '../../../core/agent/slash-command';
import { isAbove } from '../../../core/config/schema';
import type { Engine } from '../../../core/engine';
import { problemOf, UserError } from '../../../core/errors/user-error';
import type { Session } from '../../../core/session/session';
import { realFolder } from '../../../core/workspace/folder';
import { phrase } from '../../../resources/translations';
import type { Line } from './channel';
import { sideAnswer } from '../../side-answer';
import type { ChatStore } from './chat-store';
import { reportText } from './chat-text';
import { OpenRequests } from './open-requests';
import type { Outbox } from './outbox';
import { dropQueued, reportTurns, turnSender } from './turn-reports';

const SESSION_MISSING = phrase('error.sessionMissing').key;

/** One chat and its session. The caller gives it one message at a time, and only those of listed users. */
export class Chat {
  private followed: { session: Session; requests: OpenRequests; stopReports: () => void } | undefined;

  constructor(
    private readonly id: string,
    private readonly engine: Engine,
    private readonly line: Line,
    private readonly store: ChatStore,
    private readonly outbox: Outbox,
  ) {}

  async obey(text: string): Promise<void> {
    await this.findSession();
    const typed = parseSlash(text);

    // These two come first, because they must work whatever has become of the folder.
    if (typed?.name === 'stop') return this.stop();
    if (await this.followed?.requests.takeReply(text)) return;

    const folder = await this.applyTerms();
    if (!typed) return this.send(text, folder);

    const { language, mode } = this.line.terms;
    const id = this.followed?.session.id ?? null;
    await this.carryOut(
      await this.engine.call('slash.run', { id, folder, text, language, confinedTo: mode }),
      folder,
    );
    if (typed.name === 'help') this.outbox.say(phrase('channel.help'));
  }

  /** For the daemon's end, which interrupts the turn. */
  close(): void {
    if (this.isBusy) this.outbox.say(phrase('channel.closing'));
    this.follow(undefined);
  }

  private get isBusy(): boolean {
    return this.followed !== undefined && this.engine.turns.isRunning(this.followed.session.id);
  }

  /** It is looked up for each message, because the session may have been deleted in a window. */
  private async findSession(): Promise<void> {
    const id = await this.store.sessionOf(this.id);
    const find = (known: string): Promise<Session | undefined> =>
      this.engine.sessions.get(known).catch((error: unknown) => {
        if (problemOf(error).message.key === SESSION_MISSING) return undefined;
        throw error;
      });

    const session = id === undefined ? undefined : await find(id);
    if (id !== undefined && !session) {
      await this.moveTo(undefined);
      this.outbox.say(phrase('channel.sessionGone'));
    }
    if (session === this.followed?.session) return;

    this.follow(session);
    if (session && !this.isBusy) await dropQueued(this.engine, session, this.outbox);
  }

  /** The config may have changed since the session began. Gives the folder that it names now. */
  private async applyTerms(): Promise<string | null> {
    const { folder: given, mode } = this.line.terms;
    const folder = given === undefined ? null : await realFolder(given);
    const session = this.followed?.session;

    if (session && session.state.workspace !== folder) {
      if (this.isBusy) throw new UserError('channel.folderChanging');
      await this.moveTo(undefined);
      this.outbox.say(phrase('channel.folderChanged'));
    } else if (session && isAbove(session.state.mode, mode))
      await this.engine.call('session.update', { id: session.id, mode });
    return folder;
  }

  private async carryOut(outcome: Outcome, folder: string | null): Promise<void> {
    const { open, choose, goal, send, report, said, sideQuestion } = outcome;

    if (open !== undefined) {
      // A turn that is left behind would have nobody to stop it.
      if (this.isBusy) await this.stop();
      await this.moveTo(open === null ? undefined : await this.engine.sessions.get(open));
      return this.outbox.say(open === null ? phrase('channel.new') : phrase('channel.opened', { id: open }));
    }
    if (choose && !this.followed) await this.start(folder, choose);
    if (goal) await this.engine.call('goal.set', { id: await this.start(folder), ...goal });

    if (send !== undefined && said) this.outbox.send(said);
    if (send !== undefined) await this.send(send, folder);
    else if (sideQuestion) this.sendAnswer(sideQuestion);
    else if (report) this.outbox.send(reportText(report));
    else this.outbox.send(said ?? this.outbox.inWords(phrase('channel.done')));
  }

  /** The chat's next message, such as `/stop`, must not wait for it. */
  private sendAnswer(question: string): void {
    const { outbox } = this;
    sideAnswer(this.engine, this.followed?.session.id ?? '', question, this.line.terms.language).then(
      (answer) => outbox.send(answer),
      (error: unknown) => outbox.say(problemOf(error).message),
    );
  }

  private async send(text: string, folder: string | null): Promise<void> {
    const id = this.followed?.session.id ?? (await this.start(folder));
    const delivery = await this.engine.call('session.message', { id, text });
    if ('queued' in delivery) this.outbox.say(phrase('channel.queued'));
  }

  private async stop(): Promise<void> {
    const session = this.followed?.session;
    const wasBusy = this.isBusy;

    if (session) await this.engine.call('session.stop', { id: session.id });
    if (!wasBusy) this.outbox.say(phrase('channel.idle'));
  }

  private async start(workspace: string | null, chosen: Outcome['choose'] = {}): Promise<string> {
    const id = await this.engine.call('session.create', { mode: this.line.terms.mode, ...chosen, workspace });
    await this.moveTo(await this.engine.sessions.get(id));
    return id;
  }

  private async moveTo(session: Session | undefined): Promise<void> {
    await this.store.setSession(this.id, session?.id);
    this.follow(session);
  }

  private follow(session: Session | undefined): void {
    const { engine, line, outbox } = this;
    this.followed?.requests.close();
    this.followed?.stopReports();
    this.followed = undefined;
    if (!session) return;

    const { sender, stop } = turnSender(session, outbox);
    const requests = new OpenRequests(engine, session.id, line, sender);
    const stopTurns = reportTurns(engine, session, sender);
    const stopReports = (): void => {
      stop();
      stopTurns();
    };
    this.followed = { session, requests, stopReports };
  }
}
