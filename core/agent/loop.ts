import { problemOf } from '../errors/user-error';
import { callsOf, type Model, type Reply } from '../model/protocol';
import { ReplyBuilder } from '../model/reply-builder';
import { resultsOfOpenCalls } from '../session/close-turn';
import type { TurnEnd } from '../session/events';
import { firstAnswer, type Feature, type Turn } from './feature';
import { preparePrompt } from './prompt';
import { runCalls, type Pipeline } from './tool-pipeline';

/**
 * The agent: ask the model, run its calls, record, repeat. It throws when it is stopped or cannot go
 * on, and its caller then closes the turn.
 */
export async function runLoop(turn: Turn, pipeline: Pipeline): Promise<TurnEnd> {
  const { features } = pipeline;
  const { log, state } = turn.session;

  for (let taken = 0; ; taken++) {
    turn.signal.throwIfAborted();

    const early = await firstAnswer(features, (feature) => feature.beforeStep?.(turn, taken));
    if (early) return early;

    await preparePrompt(turn, features, pipeline.tools);
    const reply = await takeStep(turn, features);
    if (!reply) continue;

    const verdict = await firstAnswer(features, (feature) => feature.afterReply?.(turn, reply));
    if (verdict === 'again') {
      for (const result of resultsOfOpenCalls(state)) log.append(result);
      continue;
    }
    if (verdict) return verdict;

    const calls = callsOf(reply.blocks);
    if (calls.length === 0) return { outcome: 'answered' };
    await runCalls(turn, calls, pipeline);
  }
}

/** One request to the model. Gives nothing where it failed and a feature wants another try. */
async function takeStep(turn: Turn, features: Feature[]): Promise<Reply | undefined> {
  const { log, state } = turn.session;
  const model = await firstAnswer(features, (feature) => feature.route?.(turn));
  if (!model) throw new Error('No feature chose a model');

  const ids = { turn: turn.number, step: state.step + 1 };
  const { maxOutputTokens } = turn.config;
  log.append({ type: 'step.started', ...ids, provider: model.provider, model: model.name, maxOutputTokens });

  let reply: Reply;
  try {
    reply = await streamReply(turn, model, ids);
  } catch (error) {
    turn.signal.throwIfAborted();
    log.append({ type: 'step.failed', ...ids, problem: problemOf(error) });

    if (await firstAnswer(features, (feature) => feature.onModelError?.(turn, error))) return undefined;
    throw error;
  }

  log.append({ type: 'step.replied', ...ids, ...reply });
  return reply;
}

async function streamReply(turn: Turn, model: Model, ids: { turn: number; step: number }): Promise<Reply> {
  const { prompt, messages } = turn.conversation;
  const { system = '', tools = [] } = prompt ?? {};
  const request = {
    model: model.name,
    system,
    tools,
    messages,
    maxOutputTokens: turn.config.maxOutputTokens,
  };
  const builder = new ReplyBuilder(ids.step);

  for await (const event of model.stream(request, turn.signal)) {
    builder.add(event);
    if (event.type === 'text' || event.type === 'reasoning') {
      turn.session.log.stream({ type: 'step.streamed', ...ids, kind: event.type, text: event.text });
    }
  }
  return builder.finish();
}
