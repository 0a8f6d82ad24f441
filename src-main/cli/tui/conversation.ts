import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { reaction } from 'mobx';
import { parseSlash, type Outcome } from '../../../core/agent/slash-command';
import type { Engine } from '../../../core/engine';
import { problemOf, UserError } from '../../../core/errors/user-error';
import type { View } from '../../../core/mirror/protocol';
import type { LoggedEvent, SessionSettings } from '../../../core/session/events';
import type { Session } from '../../../core/session/session';
import { exportOf, type ExportFormat } from '../../../core/view-models/export-session';
import { statusOf, type SessionStatus } from '../../../core/view-models/session';
import type { FolderSettings } from '../../../core/view-models/settings';
import type { SlashEntry } from '../../../core/view-models/slash/slash';
import { clip, oneLine } from '../../../core/workspace/bounded-text';
import { sideAnswer } from '../../side-answer';
import { markdownLines } from '../markdown';
import { betweenQuestions } from '../question';
import { reportText } from '../print-report';
import { screenSize } from '../styled-text';
import { inWords, language, say } from '../terminal';
import type { Scrollback } from './scrollback';
import { Transcript } from './transcript';

export type Choices = Pick<SessionSettings, 'workspace' | 'mode' | 'model' | 'effort'>;

/** Of the log, when a session is opened. A page is 30 to 60 steps. */
const PAGES_SHOWN = 2;

const EXTENSIONS: Record<ExportFormat, string> = { markdown: 'md', html: 'html', jsonl: 'jsonl' };

/** The session on the screen, or the one that the next message starts. Everything it does is a command of the engine's. */
export class Conversation {
  session: Session | undefined;
  transcript: Transcript;
  folder: FolderSettings | undefined;
  commands: SlashEntry[] = [];
  /** How many side questions wait for their answers. */
  asking = 0;
  private closers: (() => void)[] = [];
  /** What `/goal` has left for the session that its message starts. */
  private goal: Outcome['goal'];

  constructor(
    private readonly engine: Engine,
    private readonly out: Scrollback,
    private next: Choices,
    private readonly changed: () => void,
  ) {
    this.transcript = new Transcript(out);
  }

  get choices(): Choices {
    const { workspace, mode, model, effort } = this.session?.state ?? this.next;
    return { workspace, mode, model, effort };
  }

  get status(): SessionStatus {
    return this.session ? statusOf(this.engine, this.session) : 'idle';
  }

  get isRunning(): boolean {
    return this.session !== undefined && this.engine.turns.isRunning(this.session.id);
  }

  /** Goes to a session and shows its latest turns, or with none gets ready for a new one. */
  async open(session: Session | undefined): Promise<void> {
    const { views } = await this.engine.surface();
    this.close();
    this.session = session;

    const key = this.choices.workspace ?? '';
    this.watch(await views.folder(key), (folder) => (this.folder = folder));
    this.watch(await views.slash(key), ({ commands }) => (this.commands = commands));
    if (session) await this.follow(session);
  }

  close(): void {
    for (const close of this.closers.splice(0)) close();
    this.transcript = new Transcript(this.out);
  }

  /** Carries out a command that needs no turn. Gives what is left to send. */
  async interpret(text: string): Promise<string | undefined> {
    if (!parseSlash(text)) return text;

    const id = this.session?.id ?? null;
    const outcome = await this.engine.call('slash.run', { id, folder: this.next.workspace, text, language });
    if (outcome.open !== undefined && this.isRunning) throw new UserError('error.sessionBusy');

    if (outcome.send === undefined) this.out.message(text);
    if (id && outcome.sideQuestion) void this.showAnswer(id, outcome.sideQuestion, text);
    this.goal = outcome.goal;
    await this.carryOut(outcome);
    if (outcome.report && parseSlash(text)?.name === 'help') this.out.note(say('tui.help'), 'dim');
    return outcome.send;
  }

  async send(text: string): Promise<void> {
    const { engine, goal } = this;
    this.goal = undefined;
    const session =
      this.session ?? (await engine.sessions.get(await engine.call('session.create', this.next)));
    const isNew = session !== this.session;
    this.session = session;

    try {
      if (isNew) await this.follow(session);
      if (goal) await engine.call('goal.set', { id: session.id, ...goal });
      await engine.call('session.message', { id: session.id, text });
    } catch (error) {
      if (isNew) {
        await this.open(undefined);
        await engine.sessions.discard(session);
      }
      throw error;
    }
  }

  /** Sends the first queued message now, or else goes on with a turn that paused or failed. */
  async goOn(): Promise<void> {
    const { session, status } = this;
    if (!session) return;

    const queued = session.state.queue.find(({ steers }) => !steers);
    if (queued) await this.engine.call('queue.send', { id: session.id, message: queued.id });
    else if (status === 'paused' || status === 'failed')
      await this.engine.call('session.continue', { id: session.id });
  }

  /** Takes the last message out of the queue, and gives its text. */
  async takeBack(): Promise<string> {
    const queued = this.session?.state.queue.at(-1);
    if (this.session && queued)
      await this.engine.call('queue.remove', { id: this.session.id, message: queued.id });
    return queued?.text ?? '';
  }

  async stop(): Promise<void> {
    if (this.session) await this.engine.call('session.stop', { id: this.session.id });
  }

  async stopAsking(): Promise<void> {
    if (this.session) await this.engine.call('side.stop', { id: this.session.id });
  }

  /** Nothing waits for it, so the user can go on typing. It is printed whole, set apart from the turn's own text. */
  private async showAnswer(id: string, question: string, typed: string): Promise<void> {
    const { out } = this;
    this.asking++;

    const print = await sideAnswer(this.engine, id, question, language).then(
      (answer) => () =>
        out.block(markdownLines(answer, screenSize().columns - 4).map((line) => `  │ ${line}`)),
      (error: unknown) => () => out.note(inWords(problemOf(error).message), 'red'),
    );
    this.asking--;

    betweenQuestions(() => {
      out.note(
        say('side.answerTo', { question: clip(oneLine(parseSlash(typed)?.argument ?? ''), 200) }),
        'dim',
      );
      print();
      this.changed();
    });
  }

  private async carryOut({ report, said, choose, open, exportAs }: Outcome): Promise<void> {
    const { out, session } = this;
    if (report) out.note(reportText(report));
    if (said) out.note(said, 'dim');
    if (exportAs && session) await this.export(session, exportAs);

    // As in the app, a new session starts in the configured mode.
    if (open === null) this.next = { ...this.choices, mode: this.folder?.mode ?? 'normal' };
    this.next = { ...this.next, ...choose };
    if (open === null) out.note(say('tui.newSession'), 'dim');
    if (open !== undefined) await this.open(open === null ? undefined : await this.engine.sessions.get(open));
  }

  private async export(session: Session, format: ExportFormat): Promise<void> {
    const path = resolve(`cairn-${session.id}-${Date.now()}.${EXTENSIONS[format]}`);
    await writeFile(path, exportOf(this.engine, session, format, language), { flag: 'wx' });
    this.out.note(say('tui.exported', { path }), 'dim');
  }

  private async follow(session: Session): Promise<void> {
    const { transcript, out } = this;
    const { title, turn, pages } = session.state;

    // This view also takes in what other processes write to the session.
    const view = await (await this.engine.surface()).views.session(session.id);
    this.watch(view, () => {});

    if (turn > 0) out.note(say('tui.resumed', { title }), 'dim');
    if (pages.length > PAGES_SHOWN) out.note(say('tui.earlier'), 'dim');
    for (const warning of view.state.warnings) out.note(inWords(warning), 'yellow');

    const take = (event: LoggedEvent): void => {
      if (event.type === 'agent.started' && transcript.isLive)
        this.followSubagent(event.session).catch(() => {});
      this.show(transcript, event);
    };
    this.closers.push(await session.log.follow(take, pages.at(-PAGES_SHOWN)?.offset));
    transcript.isLive = true;
  }

  private async followSubagent(id: string): Promise<void> {
    const { log, state } = await this.engine.sessions.get(id);
    const transcript = new Transcript(this.out, state.title);
    transcript.isLive = true;
    this.closers.push(log.subscribe((event) => this.show(transcript, event)));
  }

  /** Nothing may come between what is asked for and its question. */
  private show(transcript: Transcript, event: LoggedEvent): void {
    betweenQuestions(() => {
      transcript.take(event);
      this.changed();
    });
  }

  private watch<State extends object>(view: View<State>, take: (state: State) => void): void {
    const onChange = (state: State): void => {
      take(state);
      this.changed();
    };
    this.closers.push(
      reaction(() => ({ ...view.state }), onChange, { fireImmediately: true }),
      () => view.close?.(),
    );
  }
}
