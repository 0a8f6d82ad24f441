import { EventEmitter } from 'node:events';
import { z } from 'zod';
import { UserError } from '../errors/user-error';
import { patienceOf } from '../permissions/approval-broker';

const MAX_ANSWER = 10_000;

export interface Question {
  id: string;
  sessionId: string;
  sessionTitle: string;
  text: string;
  /** The user can always answer in their own words, too. */
  options: string[];
  allowsSeveral: boolean;
}

/** `chosen` counts the options from 0. An answer with nothing in it leaves the choice to the model. */
export const questionAnswerSchema = z.object({
  chosen: z.array(z.int().min(0)).optional(),
  text: z.string().max(MAX_ANSWER).optional(),
});
export type QuestionAnswer = z.infer<typeof questionAnswerSchema>;

/** The host's way to ask. `defer` leaves the question pending for a card. The signal means "stop asking". */
export type Ask = (question: Question, signal: AbortSignal) => Promise<QuestionAnswer | 'defer'>;

interface Pending {
  question: Question;
  settle(answer: QuestionAnswer | undefined): void;
}

/** Queues the model's questions by id. The first answer wins. */
export class QuestionBroker extends EventEmitter<{
  changed: [sessionId: string];
  asked: [question: Question];
  expired: [question: Question];
}> {
  private readonly queue = new Map<string, Pending>();

  constructor(private readonly host: { ask?: Ask; approvalTimeoutMs?: number }) {
    super();
    this.setMaxListeners(0);
  }

  get count(): number {
    return this.queue.size;
  }

  pending(sessionId: string): Question[] {
    return [...this.queue.values()]
      .map(({ question }) => question)
      .filter((each) => each.sessionId === sessionId);
  }

  /** Gives nothing where nobody answers, and rejects with the signal's reason when the turn is stopped. */
  async ask(
    question: Question,
    signal: AbortSignal,
    isUnattended = false,
  ): Promise<QuestionAnswer | undefined> {
    const { ask } = this.host;
    const approvalTimeoutMs = patienceOf(this.host, isUnattended);
    signal.throwIfAborted();
    if (!ask) return undefined;

    const done = new AbortController();
    let timer: NodeJS.Timeout | undefined;

    try {
      return await new Promise((settle, reject) => {
        this.queue.set(question.id, { question, settle });
        this.emit('changed', question.sessionId);
        this.emit('asked', question);

        signal.addEventListener('abort', () => reject(signal.reason), { signal: done.signal });
        if (approvalTimeoutMs) timer = setTimeout(() => this.expire(question), approvalTimeoutMs);
        ask(question, done.signal)
          .then((answer) => answer === 'defer' || this.answer(question.id, answer))
          .catch(() => settle(undefined));
      });
    } finally {
      clearTimeout(timer);
      done.abort();
      this.queue.delete(question.id);
      this.emit('changed', question.sessionId);
    }
  }

  /** Gives up a question that has waited too long. One that is already settled is left as it is. */
  expire(question: Question): void {
    const pending = this.queue.get(question.id);
    if (pending?.question !== question) return;

    pending.settle(undefined);
    this.emit('expired', question);
  }

  /** Answers a pending question. One that is already settled is left as it is, and gives `false`. */
  answer(id: string, answer: QuestionAnswer): boolean {
    const pending = this.queue.get(id);
    if (!pending) return false;

    const { options, allowsSeveral } = pending.question;
    const { chosen = [] } = answer;
    if (chosen.some((index) => index >= options.length) || (chosen.length > 1 && !allowsSeveral))
      throw new UserError('error.badChoice');
    pending.settle(answer);
    return true;
  }
}
