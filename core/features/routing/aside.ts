import type { Phrase } from '../../../resources/translations';
import { ModelError } from '../../model/model-error';
import { textOf, type AskOptions, type Reply } from '../../model/protocol';
import type { RemoteModel } from '../../model/remote-model';
import type { NewEvent } from '../../session/events';
import { lostAttempt } from '../../session/lost-attempt';
import type { SessionContext, Turn } from '../../agent/turn';

/** Of the window. A side request keeps its input to about half. */
const REPLY_SHARE = 0.25;

export interface Aside {
  label: Phrase;
  system: string;
  text: string;
  /** For an answer that is of no use later. Any other has the same limits as a step. */
  timeoutMs?: number;
  /** Whether its cost counts against what the token saver saves. */
  isSaverCost?: boolean;
}

/** Asks the first of `models` that answers, outside the conversation and with no tools. Its cost is logged. */
export async function askAside(turn: Turn, models: RemoteModel[], aside: Aside): Promise<string> {
  const signal = limitedBy(aside, turn.signal);
  let failure: unknown = new Error('no model');

  for (const model of models) {
    try {
      return await askModel(turn, model, aside, signal, (bill) => turn.session.log.append(bill));
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      failure = error;
    }
  }
  throw failure;
}

export function limitedBy({ timeoutMs }: Aside, signal: AbortSignal): AbortSignal {
  return timeoutMs ? AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]) : signal;
}

/** One model's answer. `record` must log what it cost, which an attempt that broke off does too. */
export async function askModel(
  turn: SessionContext,
  model: RemoteModel,
  aside: Aside,
  signal: AbortSignal,
  record: (bill: NewEvent) => Promise<void> | void,
): Promise<string> {
  const bills: NewEvent[] = [];
  const onLost: AskOptions['onLost'] = (bill) => bills.push(lostAttempt(turn.number, model.identity, bill));
  const { blocks, stop, usage, cost } = await askAdapting(model, aside, { signal, step: 0, onLost }).finally(
    async () => {
      for (const bill of bills) await record(bill);
    },
  );

  const { provider, model: name } = model.identity;
  const saved = aside.isSaverCost && cost !== undefined ? -cost : undefined;

  await record({
    type: 'aside.replied',
    turn: turn.number,
    label: aside.label,
    provider,
    model: name,
    usage,
    cost,
    saved,
  });
  return stop.reason === 'refusal' ? '' : textOf(blocks);
}

async function askAdapting(model: RemoteModel, aside: Aside, options: AskOptions): Promise<Reply> {
  try {
    const messages = [{ role: 'user' as const, text: aside.text }];
    const request = { system: aside.system, tools: [], messages, effort: 'off' as const };
    const room = Math.ceil(((await model.contextWindow()) ?? Infinity) * REPLY_SHARE);
    return await model.ask({ ...request, room }, options);
  } catch (error) {
    if (error instanceof ModelError && (await model.adapt(error))) return askAdapting(model, aside, options);
    throw error;
  }
}
