import { phrase } from '../../../resources/translations';
import type { Services } from '../../agent/services';
import type { SessionContext } from '../../agent/turn';
import { UserError } from '../../errors/user-error';
import { ModelError, type FailureKind } from '../../model/model-error';
import { callsOf, makerOf, textOf, type ModelRequest, type Reply } from '../../model/protocol';
import { hideKeys, knownKeys } from '../../model/providers';
import type { RemoteModel } from '../../model/remote-model';
import { emptyConversation, foldConversation } from '../../session/conversation';
import { readImage } from '../../session/images';
import { recordLate } from '../../session/late-events';
import type { Session } from '../../session/session';
import { askBilled, isOverLimit } from '../routing';
import { extendedRequest, shortenedRequest, withoutCalls, type Asked, type Situation } from './request';

/** Failures that a request with less in it may not have. */
const ABOUT_THE_CONTEXT: FailureKind[] = ['overflow', 'tooLarge', 'truncated', 'refused', 'malformed'];

export type AnswerServices = Pick<Services, 'env' | 'secrets' | 'turns' | 'loadConfig' | 'openModel'>;

interface Asking extends Asked {
  signal: AbortSignal;
  /** Gets the whole answer so far. It starts again from nothing if the model has to be asked again. */
  onText(answer: string): void;
}

/**
 * Asks with the session's own context, and failing that with a shortened transcript. No call is ever run, and all that
 * reaches the log is what each request cost.
 */
export async function answerQuestion(
  services: AnswerServices,
  session: Session,
  asking: Asking,
): Promise<{ answer: string; isShortened: boolean }> {
  const { config } = await services.loadConfig(session.state.workspace);
  const keys = await knownKeys(config, services);
  const context = { session, number: session.state.turn, config, keys, signal: asking.signal };
  const model = await modelOf(services, context);

  const conversation = emptyConversation();
  const unfollow = await session.log.follow((event) => foldConversation(conversation, event));
  unfollow();

  const stated = await model.contextWindow();
  const met = model.isWindowServed ? undefined : conversation.windows[makerOf(model.identity)];
  const window = Math.min(stated ?? Infinity, met ?? Infinity);
  const situation: Situation = { ...context, conversation, window: window === Infinity ? undefined : window };

  const ask = (request: ModelRequest): Promise<Reply> => send(context, model, request, asking);
  const answerIn = ({ blocks }: Reply): string =>
    callsOf(blocks).length > 0 ? '' : hideKeys(textOf(blocks), keys).trim();
  const unlessTooMuch = (error: unknown): undefined => {
    if (error instanceof ModelError && ABOUT_THE_CONTEXT.includes(error.kind)) return undefined;
    throw error;
  };

  // Forbidding calls from the start would cost the cache of the messages, at some providers.
  const whole = extendedRequest(situation, asking);
  let reply = whole && (await ask(whole).catch(unlessTooMuch));
  if (whole && reply && callsOf(reply.blocks).length > 0)
    reply = await ask(withoutCalls(whole)).catch(unlessTooMuch);
  if (reply && answerIn(reply)) return { answer: answerIn(reply), isShortened: false };

  // An overflow may just have told the model's true window.
  const answer = answerIn(await ask(shortenedRequest(situation, asking, await model.contextWindow())));
  if (!answer) throw new UserError('side.noAnswer');
  return { answer, isShortened: true };
}

/** The model that has the session in its cache, unless the user has since chosen another for the next turn. */
async function modelOf(services: AnswerServices, { session, config }: SessionContext): Promise<RemoteModel> {
  const { model: chosen, lastStep } = session.state;
  const followsLast = lastStep && !lastStep.problem && (!chosen || services.turns.isRunning(session.id));

  // A step that a script took names no provider that can be opened.
  const last =
    followsLast &&
    (await services
      .openModel(config, { provider: lastStep.provider, model: lastStep.model })
      .catch(() => undefined));
  const model = last || (await services.openModel(config, chosen));

  if (config.maxCost !== undefined && !(await model.facts.isPriced()))
    throw new UserError('model.noPrice', { model: model.name, provider: model.endpoint.name }, 'settings');
  return model;
}

async function send(
  context: SessionContext,
  model: RemoteModel,
  request: ModelRequest,
  asking: Asking,
): Promise<Reply> {
  const { session, config, keys, signal } = context;
  signal.throwIfAborted();
  if (isOverLimit({ config, session: session.root }))
    throw new UserError('side.overLimit', { limit: config.maxCost ?? 0 }, 'settings');

  let text = '';
  asking.onText(text);

  const reply = await askBilled(context, model, {
    label: phrase('side.title'),
    request: () => request,
    options: {
      signal,
      onDelta: (delta) => delta.type === 'text' && asking.onText(hideKeys((text += delta.text), keys)),
      readImage: (image) => readImage(session, image),
    },
    record: (bill) => recordLate(session, bill),
  });

  const { reason } = reply.stop;
  if (reason === 'refusal') throw new UserError('side.declined');
  if (reason === 'length' && textOf(reply.blocks).trim() && callsOf(reply.blocks).length === 0)
    throw new UserError('side.cutOff');
  return reply;
}
