import { once } from 'node:events';
import { homedir } from 'node:os';
import { sep } from 'node:path';
import type { Engine } from '../../../core/engine';
import { problemOf } from '../../../core/errors/user-error';
import type { Session } from '../../../core/session/session';
import { version } from '../../../package.json';
import { EXIT, type ExitCode } from '../exit-code';
import { interruptSignal } from '../interrupt';
import { markdownLines } from '../markdown';
import { betweenQuestions, type Dialogue } from '../question';
import { inert, paint, screenSize } from '../styled-text';
import { inWords, say } from '../terminal';
import { Composer } from './composer';
import { Conversation, type Choices } from './conversation';
import { frameOf, SPIN_MS } from './frame';
import { readKeyboard } from './keyboard';
import { Screen, type Frame } from './screen';
import { Scrollback } from './scrollback';
import { SetUpNotices } from './set-up-notices';

/** Joins the keyboard and the screen to a conversation. */
export class TerminalUi {
  private screen: Screen | undefined;
  private readonly out = new Scrollback((lines) => this.screen?.print(lines));
  private readonly leaving = new AbortController();
  private readonly conversation: Conversation;
  private readonly composer: Composer;
  private readonly notices: SetUpNotices;
  private latest: Promise<unknown> = Promise.resolve();

  private readonly dialogue: Dialogue = {
    tell: this.out.tell,
    tellMarkdown: (text) =>
      this.out.lines(markdownLines(text, screenSize().columns - 4).map((line) => `  │ ${line}`)),

    askLine: async (question, { signal, hint, isSecret }) => {
      const answer = await this.composer.ask(question, hint, signal, isSecret);
      if (answer !== undefined) this.out.answered(isSecret ? question : question + answer);
      return answer;
    },
  };

  constructor(
    private readonly engine: Engine,
    choices: Choices,
  ) {
    const changed = (): void => this.screen?.refresh();
    const conversation = new Conversation(engine, this.out, choices, changed);
    this.conversation = conversation;
    this.notices = new SetUpNotices(engine, this.out, this.dialogue);

    this.composer = new Composer({
      changed,
      commands: () => conversation.commands,
      submit: (text) => this.inOrder(() => this.submit(text)),
      goOn: () => this.inOrder(() => conversation.goOn()),
      leave: () => this.leaving.abort(),

      takeBack: () => {
        const isQueued = Boolean(conversation.session?.state.queue.length);
        if (isQueued) this.inOrder(async () => this.composer.restore(await conversation.takeBack()));
        return isQueued;
      },

      stop: () => {
        const { isRunning } = conversation;
        if (!isRunning && conversation.asking > 0) {
          conversation.stopAsking().catch(this.explain);
          return true;
        }

        // A running turn is stopped at once. One that is still on its way is stopped when it has begun.
        if (isRunning) conversation.stop().catch(this.explain);
        else this.inOrder(() => conversation.stop());
        return isRunning;
      },
    });
  }

  /** The dialogue for one more question, which is set apart from the lines before it. */
  nextQuestion(): Dialogue {
    betweenQuestions(() => this.out.gap());
    return this.dialogue;
  }

  /** Resolves when the user has left and the terminal is as it was. It closes the engine, to show how a turn ends. */
  async run(session: Session | undefined): Promise<ExitCode> {
    const { conversation, composer, leaving, out } = this;
    const left = once(leaving.signal, 'abort');
    const interrupted = interruptSignal();
    interrupted.addEventListener('abort', () => leaving.abort());
    // A terminal that has gone is no fault: it is one more way to leave.
    for (const event of ['end', 'error']) process.stdin.on(event, () => leaving.abort());

    const screen = await Screen.open(() => this.compose());
    this.screen = screen;
    const releaseKeyboard = readKeyboard((input) => composer.take(input));
    const spinning = setInterval(
      () => (conversation.status === 'running' || conversation.asking > 0) && screen.refresh(),
      SPIN_MS,
    );
    this.inOrder(() => this.start(session));

    await left;
    const isCutShort = conversation.isRunning || interrupted.aborted;
    clearInterval(spinning);
    // From here Ctrl+C is a signal again, in case something is slow to end.
    releaseKeyboard();

    try {
      await this.engine.close();
      await this.latest;
      if (conversation.session) out.note(say('tui.resume', { id: conversation.session.id }), 'dim');
    } finally {
      conversation.close();
      screen.close();
    }
    return isCutShort ? EXIT.interrupted : EXIT.ok;
  }

  private async start(session: Session | undefined): Promise<void> {
    const { conversation, notices, out } = this;
    const { workspace } = conversation.choices;
    const home = homedir() + sep;
    const where = workspace?.startsWith(home) ? `~${sep}${workspace.slice(home.length)}` : workspace;

    out.lines([`${paint('Cairn', 'bold')} ${paint(inert(`${version}  ${where ?? ''}`), 'dim')}`]);
    out.tell(say('tui.keys'), 'dim');
    if (workspace) this.composer.history.load(this.engine.sessions, workspace).catch(this.explain);

    await conversation.open(session);
    await notices.review(conversation.choices, this.leaving.signal);
    await notices.checkModel(conversation.choices);
  }

  private async submit(text: string): Promise<void> {
    const { conversation, leaving } = this;

    try {
      const send = await conversation.interpret(text);
      if (!conversation.isRunning) await this.notices.review(conversation.choices, leaving.signal);
      if (send !== undefined) await conversation.send(send);
    } catch (error) {
      this.composer.restore(text);
      throw error;
    }
  }

  private compose(): Frame {
    this.conversation.transcript.reply.settle();
    return frameOf(this.conversation, this.composer, this.out.needsGap);
  }

  /** What the user asks for happens in the order in which they asked. */
  private inOrder(work: () => Promise<void>): void {
    this.latest = this.latest
      .then(() => (this.leaving.signal.aborted ? undefined : work()))
      .catch(this.explain)
      .finally(() => this.screen?.refresh());
  }

  private readonly explain = (error: unknown): void =>
    this.out.note(inWords(problemOf(error).message), 'red');
}
