import type { Phrase } from '../../../resources/translations';
import { ModelError } from '../../model/model-error';
import { textOf, type AskOptions, type ModelRequest, type Reply } from '../../model/protocol';
import type { RemoteModel } from '../../model/remote-model';
import type { NewEvent } from '../../session/events';
import { lostAttempt } from '../../session/lost-attempt';
import { SPENDING_PAUSE } from '../../session/session-state';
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

/** A pause at the limit allows as much again, but only once the user has gone on. */
export function isOverLimit({
  config: { maxCost },
  session: { state },
}: Pick<SessionContext, 'config' | 'session'>): boolean {
  if (maxCost === undefined) return false;
  return (
    state.spend.cost - state.costAtPause >= maxCost || state.ended?.problem?.message.key === SPENDING_PAUSE
  );
}

/** One model's answer. */
export async function askModel(
  turn: SessionContext,
  model: RemoteModel,
  aside: Aside,
  signal: AbortSignal,
  record: Billed['record'],
): Promise<string> {
  const request = async (): Promise<ModelRequest> => ({
    system: aside.system,
    tools: [],
    messages: [{ role: 'user', text: aside.text }],
    effort: 'off',
    room: Math.ceil(((await model.contextWindow()) ?? Infinity) * REPLY_SHARE),
  });
  const { blocks, stop } = await askBilled(turn, model, { ...aside, request, options: { signal }, record });
  return stop.reason === 'refusal' ? '' : textOf(blocks);
}

interface Billed extends Pick<Aside, 'label' | 'isSaverCost'> {
  /** Called for each attempt, since a refusal can change what is known of the model. */
  request(): Promise<ModelRequest> | ModelRequest;
  options: Omit<AskOptions, 'step' | 'onLost'>;
  /** Must log what it cost, which an attempt that broke off does too. */
  record(bill: NewEvent): Promise<void> | void;
}

/** Any request that is no step. */
export async function askBilled(turn: SessionContext, model: RemoteModel, billed: Billed): Promise<Reply> {
  const bills: NewEvent[] = [];
  const onLost: AskOptions['onLost'] = (bill) => bills.push(lostAttempt(turn.number, model.identity, bill));
  const reply = await askAdapting(model, billed, { ...billed.options, step: 0, onLost }).finally(async () => {
    for (const bill of bills) await billed.record(bill);
  });

  const { usage, cost } = reply;
  const { provider, model: name } = model.identity;
  const saved = billed.isSaverCost && cost !== undefined ? -cost : undefined;

  await billed.record({
    type: 'aside.replied',
    turn: turn.number,
    label: billed.label,
    provider,
    model: name,
    usage,
    cost,
    saved,
  });
  return reply;
}

async function askAdapting(model: RemoteModel, billed: Billed, options: AskOptions): Promise<Reply> {
  try {
    return await model.ask(await billed.request(), options);
  } catch (error) {
    if (error instanceof ModelError && (await model.adapt(error))) return askAdapting(model, billed, options);
    throw error;
  }
}
