import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Services } from '../../agent/services';
import { problemOf, UserError, type Problem } from '../../errors/user-error';
import type { Session } from '../../session/session';
import { answerQuestion, type AnswerServices } from './answer';

const MAX_QUESTION_LENGTH = 20_000;
const MAX_AT_ONCE = 3;

/** The exchanges that a session keeps, and that a follow-up is asked with. */
const MAX_KEPT = 10;

export type SideServices = AnswerServices & Pick<Services, 'sessions'>;

export interface SideExchange {
  id: string;
  question: string;
  /** Markdown, as far as it has come. */
  answer: string;
  status: 'answering' | 'answered' | 'stopped' | 'failed';
  problem?: Problem;
  /** Set if the model was given a shortened transcript, and not the whole context. */
  isShortened?: boolean;
}

interface Entry {
  exchange: SideExchange;
  stop: AbortController;
  /** Resolves once the cost is logged. It never rejects. */
  ended: Promise<void>;
}

/** Each session's side questions. They are in memory only, so that nothing which reads a log can come upon them. */
export class SideThreads extends EventEmitter<{ changed: [sessionId: string] }> {
  private readonly threads = new Map<string, Entry[]>();
  private readonly running = new Set<Entry>();

  constructor(private readonly services: SideServices) {
    super();
    this.setMaxListeners(0);
  }

  of(sessionId: string): SideExchange[] {
    return this.entriesOf(sessionId).map(({ exchange }) => exchange);
  }

  /** Starts on a question, and gives its id at once. It takes the place of the exchange that it `replaces`. */
  async ask(sessionId: string, question: string, replaces?: string): Promise<string> {
    if (question.length > MAX_QUESTION_LENGTH)
      throw new UserError('side.tooLong', { limit: MAX_QUESTION_LENGTH });

    const session = await this.services.sessions.get(sessionId);
    if (session.log.progress.isReadOnly) throw new UserError('error.sessionNewer');

    const isOpen = ({ exchange }: Entry): boolean => exchange.status === 'answering';
    const others = this.entriesOf(sessionId).filter((each) => isOpen(each) || each.exchange.id !== replaces);
    if (others.filter(isOpen).length >= MAX_AT_ONCE)
      throw new UserError('side.tooMany', { limit: MAX_AT_ONCE });

    const entry: Entry = {
      exchange: { id: randomUUID(), question, answer: '', status: 'answering' },
      stop: new AbortController(),
      ended: Promise.resolve(),
    };
    const oldest = others.length >= MAX_KEPT && others.find((each) => !isOpen(each));
    this.threads.set(sessionId, [...others.filter((each) => each !== oldest), entry]);
    this.running.add(entry);
    entry.ended = this.run(session, entry).finally(() => this.running.delete(entry));

    this.emit('changed', sessionId);
    return entry.exchange.id;
  }

  /** Waits for an answer, and throws why there is none. */
  async answerTo(sessionId: string, id: string): Promise<Pick<SideExchange, 'answer' | 'isShortened'>> {
    const entry = this.entriesOf(sessionId).find(({ exchange }) => exchange.id === id);
    if (!entry) throw new UserError('side.gone');

    await entry.ended;
    const { status, problem, answer, isShortened } = entry.exchange;
    if (status === 'answered') return { answer, isShortened };
    throw problem ? UserError.of(problem) : new UserError('side.stopped');
  }

  /** Stops the answers that are being written. The session's turn goes on. */
  async stop(sessionId: string): Promise<void> {
    await stopAll(this.entriesOf(sessionId));
  }

  async dismiss(sessionId: string): Promise<void> {
    const entries = this.entriesOf(sessionId);
    this.threads.delete(sessionId);
    this.emit('changed', sessionId);
    await stopAll(entries);
  }

  async close(): Promise<void> {
    await stopAll([...this.running]);
  }

  private entriesOf(sessionId: string): Entry[] {
    return this.threads.get(sessionId) ?? [];
  }

  private async run(session: Session, entry: Entry): Promise<void> {
    const { signal } = entry.stop;
    const change = (changes: Partial<SideExchange>): void => {
      entry.exchange = { ...entry.exchange, ...changes };
      this.emit('changed', session.id);
    };

    try {
      const answered = await answerQuestion(this.services, session, {
        question: entry.exchange.question,
        earlier: this.of(session.id).filter(({ status }) => status === 'answered'),
        signal,
        onText: (answer) => change({ answer }),
      });
      change({ ...answered, status: 'answered' });
    } catch (error) {
      change(signal.aborted ? { status: 'stopped' } : { status: 'failed', problem: problemOf(error) });
    }
  }
}

async function stopAll(entries: Entry[]): Promise<void> {
  for (const { stop } of entries) stop.abort();
  await Promise.all(entries.map(({ ended }) => ended));
}
