import type { Phrase } from '../../../resources/translations';
import { ModelError } from '../../model/model-error';
import { textOf, type Reply } from '../../model/protocol';
import type { RemoteModel } from '../../model/remote-model';
import type { NewEvent } from '../../session/events';
import type { SessionContext, Turn } from '../../agent/turn';

/** Of the window. A side request keeps its input to about half. */
const REPLY_SHARE = 0.25;

export interface Aside {
  label: Phrase;
  system: string;
  text: string;
  timeoutMs: number;
  /** Whether its cost counts against what the token saver saves. */
  isSaverCost?: boolean;
}

/** Asks the first of `models` that answers, outside the conversation and with no tools. Its cost is logged. */
export async function askAside(turn: Turn, models: RemoteModel[], aside: Aside): Promise<string> {
  const signal = AbortSignal.any([turn.signal, AbortSignal.timeout(aside.timeoutMs)]);
  let failure: unknown = new Error('no model');

  for (const model of models) {
    try {
      const { text, bill } = await askModel(turn, model, aside, signal);
      turn.session.log.append(bill);
      return text;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      failure = error;
    }
  }
  throw failure;
}

/** One model's answer, and the event that the caller must log for it. */
export async function askModel(
  turn: SessionContext,
  model: RemoteModel,
  aside: Aside,
  signal: AbortSignal,
): Promise<{ text: string; bill: NewEvent }> {
  const { blocks, stop, usage, cost } = await askAdapting(model, aside, signal);
  const { provider, model: name } = model.identity;
  const saved = aside.isSaverCost && cost !== undefined ? -cost : undefined;

  return {
    text: stop.reason === 'refusal' ? '' : textOf(blocks),
    bill: {
      type: 'aside.replied',
      turn: turn.number,
      label: aside.label,
      provider,
      model: name,
      usage,
      cost,
      saved,
    },
  };
}

async function askAdapting(model: RemoteModel, aside: Aside, signal: AbortSignal): Promise<Reply> {
  try {
    const messages = [{ role: 'user' as const, text: aside.text }];
    const request = { system: aside.system, tools: [], messages, effort: 'off' as const };
    const room = Math.ceil(((await model.contextWindow()) ?? Infinity) * REPLY_SHARE);
    return await model.ask({ ...request, room }, { signal, step: 0 });
  } catch (error) {
    if (error instanceof ModelError && (await model.adapt(error))) return askAdapting(model, aside, signal);
    throw error;
  }
}
