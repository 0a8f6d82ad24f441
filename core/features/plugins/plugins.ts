import type { ExtensionAction, ExtensionState } from '../../agent/extension-state';
import type { Feature } from '../../agent/feature';
import type { Turn } from '../../agent/turn';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { Plugin } from '../../config/declarations';
import { userHomeOf, type Environment } from '../../config/home';
import { isActive } from '../../config/plugins/find-plugins';
import { modelChoiceSchema, type ModelChoice } from '../../config/schema';
import { problemOf, UserError } from '../../errors/user-error';
import type { ToolSet } from '../../tools/tool-set';
import { childEnvironment } from '../../workspace/child-environment';
import { findTrash, putInTrash } from '../../workspace/trash';
import type { ExtensionServices, Services } from '../../agent/services';
import type { TurnFacts } from '../../../resources/plugins/cairn-plugin';
import { phrase } from '../../../resources/translations';
import { warnOfRouter } from '../routing';
import { imagesOf } from '../../model/protocol';
import { listProviders } from '../../model/providers';
import { PluginCode, type Exports, type Launch } from './plugin-code';
import { isRemovable, mayRoute, stateOf } from './plugin-state';
import { toolSetOf } from './plugin-tools';
import type { pluginsSurface } from './views';

/** What plugins add through code. Their files reach the other features through the config. */
export class Plugins implements Feature {
  readonly stage = 'plugins';
  private readonly code: PluginCode;

  constructor(private readonly services: ExtensionServices & Pick<Services, 'settings'>) {
    this.code = new PluginCode(services.programs, () => services.extensionEvents.emit('changed'));
  }

  async surface(): Promise<ReturnType<typeof pluginsSurface>> {
    return (await import('./views')).pluginsSurface(this.services);
  }

  toolSets(settings: WorkspaceSettings): ToolSet[] {
    this.code.retireUnwanted(settings);
    return settings.extensions.plugins.flatMap((plugin) => {
      const launch = this.launchOf(plugin, settings, settings.workspace);
      return launch ? [toolSetOf(this.code, launch)] : [];
    });
  }

  /** The highest plugin that makes a choice settles it. */
  async chooseModel(turn: Turn): Promise<ModelChoice | undefined> {
    for (const plugin of turn.extensions.plugins.filter(mayRoute).reverse()) {
      const launch = this.launchOf(plugin, turn);
      const choice = launch && (await askPluginRouter(turn, this.code, launch, this.services.env));
      if (choice) return choice;
    }
    return undefined;
  }

  inspect(settings: WorkspaceSettings, probes: boolean): Promise<ExtensionState[]> {
    const { extensions } = settings;
    this.code.retireUnwanted(settings);
    return Promise.all(
      extensions.plugins.map(async (plugin) =>
        stateOf(plugin, extensions, await this.look(plugin, settings, probes)),
      ),
    );
  }

  async act(
    settings: WorkspaceSettings,
    on: ExtensionState,
    action: ExtensionAction,
  ): Promise<true | undefined> {
    const plugin = settings.extensions.plugins.find(
      ({ path }) => on.kind === 'plugin' && path === on.origin?.path,
    );
    if (!plugin || (action !== 'check' && action !== 'remove')) return undefined;

    await this.code.stop(plugin);
    await (action === 'check' ? this.look(plugin, settings, true) : this.remove(plugin));
    this.services.extensionEvents.emit('changed');
    return true;
  }

  afterDistrust(folder: string): Promise<void> {
    return this.code.stopThoseOf(folder);
  }

  close(): Promise<void> {
    return this.code.close();
  }

  /** What runs unasked does so outside the project, which could otherwise supply the programs that it calls. */
  private launchOf(
    plugin: Plugin,
    settings: WorkspaceSettings,
    cwd = userHomeOf(this.services.env),
  ): Launch | undefined {
    const { main } = plugin;
    if (!main || !isActive(plugin)) return undefined;

    const { env, shells } = this.services;
    return {
      plugin,
      main,
      cwd,
      settings,
      environment: () => shells.withLoginPath(childEnvironment(env, settings.keys)),
    };
  }

  private async look(
    plugin: Plugin,
    settings: WorkspaceSettings,
    probes: boolean,
  ): Promise<Exports | undefined> {
    const launch = this.launchOf(plugin, settings);
    if (!launch || !probes) return launch && this.code.known(plugin, launch.main);

    return this.code
      .load(launch)
      .catch((error: unknown) => ({ tools: [], routes: false, problems: [problemOf(error).message] }));
  }

  /** Even an installed plugin may hold the only copy of the user's edits, or of its own data. */
  private async remove(plugin: Plugin): Promise<void> {
    const { home, env } = this.services;
    const { name, path } = plugin;
    if (!isRemovable(plugin)) throw new UserError('plugin.notRemovable', { name }, 'settings');

    await putInTrash(await findTrash(home, env), path, new AbortController().signal);
  }
}

const TIMEOUT_SECONDS = 10;

/** Lets a plugin choose a turn's model. One that gives nothing, or fails, leaves it to the router. */
async function askPluginRouter(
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
