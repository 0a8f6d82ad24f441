import { variable } from '../../core/config/home';
import type { Config, Protocol } from '../../core/config/schema';
import { keyFilePath } from '../../core/config/secret-store';
import { createEngine, type Engine } from '../../core/engine';
import { problemOf } from '../../core/errors/user-error';
import { normalizeBaseUrl, pathReadings } from '../../core/model/base-url';
import { PRESETS, WORKSPACE_HEADER } from '../../core/model/presets';
import { providerFormSchema, type ProviderForm } from '../../core/model/provider-setup';
import { translate } from '../../resources/translations';
import { EXIT, usageError } from './exit-code';
import { interruptSignal } from './interrupt';
import { proxiedFetch } from './network';
import {
  askBaseUrl,
  askCarryOver,
  askKey,
  askModel,
  askPreset,
  askProtocol,
  askSite,
  askWorkspace,
} from './login-questions';
import { readStdin } from './stdin';
import { isInteractive, language, say, tell } from './terminal';

export interface LoginOptions {
  provider?: string;
  baseUrl?: string;
  protocol?: Protocol;
  model?: string;
  workspaceId?: string;
  carryOver?: boolean;
}

/** Each of these beats the config file, and so could hide a login that went well. */
const OVERRIDES = ['CAIRN_BASE_URL', 'CAIRN_API_KEY', 'CAIRN_MODEL', 'CAIRN_PROTOCOL'];

const MAX_MODELS_NAMED = 20;

/** `cairn login`: tests a provider, then saves it as the default. Until the end, nothing is saved. */
export async function login(argument: string | undefined, options: LoginOptions): Promise<void> {
  if (argument !== undefined && argument !== '-') throw usageError('cli.login.keyArgument');
  interruptSignal().addEventListener('abort', () => process.exit(EXIT.interrupted));

  const engine = await createEngine({ env: process.env, fetch: proxiedFetch(process.env) });
  try {
    const { config } = await engine.loadConfig(null);
    const endpoint = await chooseEndpoint(config, options);

    // A terminal would show a key that is read from it as plain input, so there it is always asked for.
    const apiKey = process.stdin.isTTY
      ? await askKey(endpoint.baseUrl)
      : await readStdin({ isAskedFor: argument === '-' });
    const form = providerFormSchema.parse({ ...endpoint, apiKey, carriesOver: options.carryOver });
    if (options.workspaceId) form.headers = { [WORKSPACE_HEADER]: options.workspaceId };

    // Only some keys need a workspace, so it is asked for once the provider has said so.
    const offered = await offeredModels(engine, form, options).catch(async (error: unknown) => {
      if (!isInteractive || problemOf(error).message.key !== 'model.needsWorkspace') throw error;
      form.headers = { [WORKSPACE_HEADER]: await askWorkspace() };
      return offeredModels(engine, form, options);
    });
    const model = options.model ?? (await chooseModel(offered, config.model));
    if (offered.length > 0 && !offered.includes(model))
      tell(say('cli.login.unlisted', { url: form.baseUrl, model }), 'yellow');

    await engine.providers.save(form, model);
    reportSaved(engine, form, model);

    const advice = await engine.providers.windowAdvice(form, model);
    if (advice) tell(translate(language, advice), 'yellow');
  } finally {
    await engine.close();
  }
}

async function chooseEndpoint(config: Config, options: LoginOptions): Promise<ProviderForm> {
  const isOpen = isInteractive && !options.provider && !options.baseUrl;
  const name = isOpen ? (await askPreset())?.id : options.provider;
  const configured = Object.entries(config.providers).find(([id]) => id === name)?.[1];
  const preset = PRESETS.find(({ id }) => id === name);
  const known = configured ?? preset;

  const listed =
    options.baseUrl ??
    (preset?.mainland && !configured && isInteractive ? await askSite(preset) : known?.baseUrl);
  const given = listed || (isInteractive ? await askBaseUrl() : undefined);
  if (!given) {
    const presets = PRESETS.filter(({ baseUrl }) => baseUrl)
      .map(({ id }) => id)
      .join(', ');
    throw usageError(name ? 'cli.login.needsBaseUrl' : 'cli.login.needsProvider', { presets });
  }

  const baseUrl = normalizeBaseUrl(given);
  const protocol = options.protocol ?? known?.protocol ?? (isInteractive ? await askProtocol() : 'openai');
  return { name: name ?? nameAfterHost(baseUrl, config), baseUrl, protocol };
}

/** One host can serve several providers, each under a path of its own. */
function nameAfterHost(baseUrl: string, { providers }: Config): string {
  const words = new URL(baseUrl).host.match(/[a-z\d.]+/g) ?? [];
  const host = words.join('-').slice(0, 60);
  const isFree = (name: string): boolean =>
    !Object.hasOwn(providers, name) ||
    pathReadings(baseUrl).includes(providers[name]?.baseUrl.replace(/\/+$/, ''));

  let name = host;
  for (let count = 2; !isFree(name); count++) name = `${host}-${count}`;
  return name;
}

/** Some servers that work have no list of models. Somebody who can name the model may go on without it. */
async function offeredModels(engine: Engine, form: ProviderForm, { model }: LoginOptions): Promise<string[]> {
  await engine.providers.check(form).catch(async (error: unknown) => {
    const { message } = problemOf(error);
    if (message.key !== 'setup.moved') throw error;
    if (!isInteractive) throw usageError('cli.login.moved', message.values);
    form.carriesOver = await askCarryOver(translate(language, message));
  });
  tell(say('cli.login.testing', { url: form.baseUrl }), 'dim');

  try {
    return await engine.providers.test(form);
  } catch (error) {
    if (problemOf(error).message.key !== 'model.notFound' || !(model || isInteractive)) throw error;
    tell(say('cli.login.noList', { url: form.baseUrl }), 'yellow');
    return [];
  }
}

/** A script that only replaces its key keeps its model. */
async function chooseModel(offered: string[], current: string | undefined): Promise<string> {
  if (isInteractive) return askModel(offered);

  const obvious = offered.length === 1 ? offered[0] : offered.find((model) => model === current);
  if (obvious) return obvious;

  const more = offered.length > MAX_MODELS_NAMED ? ['…'] : [];
  throw usageError('cli.login.needsModel', {
    models: [...offered.slice(0, MAX_MODELS_NAMED), ...more].join(', '),
  });
}

function reportSaved({ home, env }: Engine, { name, apiKey }: ProviderForm, model: string): void {
  tell(say('cli.login.saved', { name, model }), 'green');
  if (apiKey) tell(say('cli.login.keyFile', { path: keyFilePath(home) }));

  for (const override of OVERRIDES) {
    if (variable(env, override)) tell(say('cli.login.overridden', { name: override }), 'yellow');
  }
}
