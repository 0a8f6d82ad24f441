import type { Block, Call } from '../model/protocol';
import { NO_USAGE } from '../model/usage';
import type { Turn } from './turn';

/** Shown instead of a model's name for a scripted step. */
interface Author {
  provider: string;
  model: string;
  /** Keeps the step and its results out of the model's conversation. */
  isAside?: true;
}

/** Logs a step with these calls, which the caller must then give to `runCalls`. */
export function scriptCalls(turn: Turn, author: Author, wanted: { name: string; args: object }[]): Call[] {
  const step = turn.session.state.step + 1;
  const calls = wanted.map(({ name, args }, index): Call => {
    const id = `inline_${step}_${index}`;
    return { type: 'call', id, wireId: id, name, arguments: JSON.stringify(args) };
  });

  logStep(turn, author, calls);
  return calls;
}

/** Logs a step whose text is the turn's answer. One that `isRelayed` repeats the result of a call. */
export function scriptAnswer(turn: Turn, author: Author, text: string, more?: { isRelayed: true }): void {
  logStep(turn, author, [{ type: 'text', text }], more);
}

/** A step for which no model is asked. */
function logStep({ session, number }: Turn, author: Author, blocks: Block[], more?: object): void {
  const { log, state } = session;
  const ids = { turn: number, step: state.step + 1 };
  const stop = { reason: 'done', raw: 'stop' } as const;

  log.append({ type: 'step.started', ...ids, ...author });
  // Some hosts show only the text that is streamed.
  for (const block of blocks)
    if (block.type === 'text') log.stream({ type: 'step.streamed', ...ids, kind: 'text', text: block.text });
  log.append({
    type: 'step.replied',
    ...ids,
    blocks,
    stop,
    usage: NO_USAGE,
    cost: 0,
    isScripted: true,
    isAside: author.isAside,
    ...more,
  });
}
