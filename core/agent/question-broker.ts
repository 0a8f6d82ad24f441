import { z } from 'zod';
import type { Phrase } from '../../resources/translations';
import { UserError } from '../errors/user-error';
import { Broker } from '../permissions/broker';
import { checkedValues, formValueSchema, MAX_ANSWER, type Form } from './question-form';

export interface Question {
  id: string;
  sessionId: string;
  sessionTitle: string;
  text: string;
  /** The user can always answer in their own words, too. */
  options: string[];
  allowsSeveral: boolean;
  /** Set for a question of Cairn's own, which a host translates. Only one of its options answers it. */
  phrases?: { text: Phrase; options: Phrase[] };
  /** Set for an MCP server's question. Its answer has an `action`, and the form's `values`. */
  form?: Form;
  /** When it is given up if nobody has answered, in milliseconds since 1970. */
  expiresAt?: number;
}

/** `chosen` counts the options from 0. An answer with nothing in it leaves the choice to the model. */
export const questionAnswerSchema = z.object({
  chosen: z.array(z.int().min(0)).optional(),
  text: z.string().max(MAX_ANSWER).optional(),
  action: z.enum(['accept', 'decline', 'cancel']).optional(),
  values: z.record(z.string(), formValueSchema).optional(),
});
export type QuestionAnswer = z.infer<typeof questionAnswerSchema>;

/** The host's way to ask. `defer` leaves the question pending for a card. The signal means "stop asking". */
export type Ask = (question: Question, signal: AbortSignal) => Promise<QuestionAnswer | 'defer'>;

/** Queues the questions of the model, and of MCP servers. */
export class QuestionBroker extends Broker<Question, QuestionAnswer | undefined> {
  constructor(private readonly host: { ask?: Ask; approvalTimeoutMs?: number }) {
    super(host, { expired: undefined, failed: undefined });
  }

  pending(sessionId: string): Question[] {
    return this.waitingIn(sessionId).map(({ request }) => request);
  }

  /** Returns `undefined` if nobody answers, and rejects with the signal's reason when the turn is stopped. */
  async ask(
    question: Question,
    signal: AbortSignal,
    isUnattended = false,
  ): Promise<QuestionAnswer | undefined> {
    const { ask } = this.host;
    signal.throwIfAborted();
    if (!ask) return undefined;

    return this.wait({ request: question }, { signal, isUnattended }, async (_, done) => {
      const answer = await ask(question, done);
      if (answer !== 'defer') this.answer(question.id, answer);
    });
  }

  /** Answers a pending question. One that is already settled is left as it is, and gives `false`. */
  answer(id: string, answer: QuestionAnswer): boolean {
    const pending = this.queue.get(id);
    if (!pending) return false;

    const { options, allowsSeveral, form } = pending.request;
    const { chosen = [] } = answer;
    if (chosen.some((index) => index >= options.length) || (chosen.length > 1 && !allowsSeveral))
      throw new UserError('error.badChoice');
    pending.settle(form ? formAnswerOf(form, answer) : answer);
    return true;
  }
}

function formAnswerOf(form: Form, { action, values, text }: QuestionAnswer): QuestionAnswer {
  if (!action && (values || text)) throw new UserError('form.needsAction');
  return action === 'accept'
    ? { action, values: checkedValues(form, values) }
    : { action: action ?? 'cancel' };
}

/** Parses a typed answer. A single digit that is not an option is rejected, and a longer number is free text. */
export function answerOf(typed: string, { options, allowsSeveral }: Question): QuestionAnswer | undefined {
  // A Chinese input method types wide digits and commas.
  const words = typed
    .normalize('NFKC')
    .split(/[\s,、]+/)
    .filter(Boolean);
  if (options.length === 0 || !words.every((word) => /^\d$/.test(word))) return { text: typed };

  const chosen = [...new Set(words.map((word) => Number(word) - 1))];
  const isOffered = chosen.every((index) => index in options) && (allowsSeveral || chosen.length <= 1);
  return isOffered ? { chosen } : undefined;
}
