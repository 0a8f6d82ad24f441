import type { TurnFacts } from '../../../resources/plugins/cairn-plugin';
import { phrase } from '../../../resources/translations';
import type { Turn } from '../../agent/turn';
import { warnOfRouter } from '../routing';
import type { Environment } from '../../config/home';
import { modelChoiceSchema, type ModelChoice } from '../../config/schema';
import { imagesOf } from '../../model/protocol';
import { listProviders } from '../../model/providers';
import type { Launch, PluginCode } from './plugin-code';

const TIMEOUT_SECONDS = 10;

/** Lets a plugin choose a turn's model. One that gives nothing, or fails, leaves it to the router. */
export async function askPluginRouter(
  turn: Turn,
  code: PluginCode,
  launch: Launch,
  env: Environment,
): Promise<ModelChoice | undefined> {
  const { session, text = '', conversation, workspace, signal } = turn;

  try {
    const facts: TurnFacts = {
      sessionId: session.id,
      mode: session.state.mode,
      text,
      images: imagesOf(conversation.messages).length,
      providers: listProviders(turn.config, env).map(({ name }) => name),
    };
    const request = { method: 'route', input: facts, workspace } as const;
    return choiceOf(await code.ask({ ...launch, signal }, request, TIMEOUT_SECONDS), facts.providers);
  } catch (error) {
    warnOfRouter(turn, error, (detail) => phrase('route.pluginFailed', { name: launch.plugin.name, detail }));
    return undefined;
  }
}

function choiceOf(answer: unknown, providers: string[]): ModelChoice | undefined {
  if (!answer) return undefined;

  const choice = modelChoiceSchema.safeParse(typeof answer === 'string' ? { model: answer } : answer).data;
  if (!choice) throw new Error(`it gave ${JSON.stringify(answer)}`);
  if (choice.provider !== undefined && !providers.includes(choice.provider))
    throw new Error(`no provider is named "${choice.provider}"`);
  return choice;
}
