import { phrase } from '../../resources/translations';
import { measureContext } from './token-budget';
import { problemOf } from '../errors/user-error';
import { callsOf, type CallDraft, type Reply } from '../model/protocol';
import { resultsOfOpenCalls } from '../session/close-turn';
import type { TurnEnd } from '../session/events';
import { readImage } from '../session/images';
import type { Draft } from '../session/live-draft';
import { lostAttempt } from '../session/lost-attempt';
import { firstAnswer } from './feature';
import type { Turn } from './turn';
import { preparePrompt, requestOf, windowOf } from './prompt';
import { runCalls, type Pipeline } from './gate/run-calls';

/**
 * The agent: ask the model, run its calls, record, repeat. It throws when it is stopped or cannot go
 * on, and its caller then closes the turn.
 */
export async function runLoop(turn: Turn, pipeline: Pipeline): Promise<TurnEnd> {
  const { features } = pipeline;
  const { log, state } = turn.session;

  for (let taken = 0; ;) {
    turn.signal.throwIfAborted();

    const early = await firstAnswer(features, (feature) => feature.beforeStep?.(turn, taken));
    if (early) return early;

    const reply = await takeStep(turn, pipeline);
    if (!reply) continue;
    taken++;

    const verdict = await firstAnswer(features, (feature) => feature.afterReply?.(turn, reply));
    if (verdict === 'again' || verdict === 'afresh') {
      if (verdict === 'afresh') taken = 0;
      for (const result of resultsOfOpenCalls(state)) log.append(result);
      continue;
    }
    if (verdict) return verdict;

    const calls = callsOf(reply.blocks);
    if (calls.length === 0) return { outcome: 'answered' };
    await runCalls(turn, calls, pipeline);
  }
}

/** One request to the model. Returns `undefined` if it failed and a feature wants a retry. */
async function takeStep(turn: Turn, { features, tools }: Pipeline): Promise<Reply | undefined> {
  const { log, state } = turn.session;
  const model = await firstAnswer(features, (feature) => feature.route?.(turn));
  if (!model) throw new Error('No feature chose a model');

  turn.window = await windowOf(turn, model);
  await preparePrompt(turn, features, tools, model);
  for (const feature of features) await feature.beforeRequest?.(turn);

  const ids = { turn: turn.number, step: state.step + 1 };
  const context = measureContext(turn.conversation, turn.window);
  const request = requestOf(turn, context);
  const { effort, maxOutputTokens } = request;
  log.append({ type: 'step.started', ...ids, ...model.identity, effort, maxOutputTokens, context });

  const shown = ({ tool: name, ...draft }: CallDraft): Draft => {
    const label = tools.own().find((tool) => tool.name === name)?.label ?? phrase('tool.named', { name });
    return { ...draft, label, step: ids.step };
  };

  const startedAt = Date.now();
  const trace: { firstTokenMs?: number; requestDigest?: string } = {};
  let reply: Reply;
  try {
    reply = await model.ask(request, {
      signal: turn.signal,
      step: ids.step,
      onDelta: ({ type, text }) => log.stream({ type: 'step.streamed', ...ids, kind: type, text }),
      onDraft: (draft) => turn.session.draft.set(draft && shown(draft)),
      onLost: (bill) => log.append(lostAttempt(turn.number, model.identity, bill)),
      onRequest: (digest) => (trace.requestDigest = digest),
      onToken: () => (trace.firstTokenMs ??= Date.now() - startedAt),
      readImage: (image) => readImage(turn.session, image),
    });
    reply = (await firstAnswer(features, (feature) => feature.rereadReply?.(turn, reply))) ?? reply;
  } catch (error) {
    turn.signal.throwIfAborted();
    log.append({ type: 'step.failed', ...ids, ...trace, problem: problemOf(error) });

    if (await firstAnswer(features, (feature) => feature.onModelError?.(turn, error))) return undefined;
    throw error;
  }

  log.append({ type: 'step.replied', ...ids, ...reply, ...trace });
  turn.window = await windowOf(turn, model, 'catalog too');
  return reply;
}
