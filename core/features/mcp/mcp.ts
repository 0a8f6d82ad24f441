import { phrase, translate } from '../../../resources/translations';
import { isDisabled, type ExtensionAction, type ExtensionState } from '../../agent/extension-state';
import type { Feature } from '../../agent/feature';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { Services } from '../../agent/services';
import type { SlashCommand } from '../../agent/slash-command';
import { cutFromConfigFile } from '../../config/config-file';
import { userConfigPath } from '../../config/layers';
import { unlessAborted } from '../../errors/unless-aborted';
import { errorText, UserError } from '../../errors/user-error';
import { maskSecrets } from '../../permissions/mask-secrets';
import { ToolError, type Tool } from '../../tools/tool';
import type { ToolSet } from '../../tools/tool-set';
import { clip } from '../../workspace/bounded-text';
import type { Catalog } from './catalog';
import type { DeclaredServer, UsableServer } from './declared-servers';
import { promptCommands } from './prompts';
import type { Server } from './server';
import { ServerPool, type PoolServices } from './server-pool';
import { namedTools, toolsOf } from './tools';
import type { mcpSurface, Removed } from './views';

const MAX_DETAIL = 500;

/** Why a sign-in ends when the user calls it off, which is no failure. */
const CANCELLED = new Error('The sign-in was cancelled');

/** A server, and the pool that runs it. */
interface Pooled<Declared = DeclaredServer> {
  pool: ServerPool;
  declared: Declared;
}

/** The tools, resources and prompts of MCP servers. Nothing here loads the SDK: a server's first connection does. */
export class Mcp implements Feature {
  private readonly pool: ServerPool;
  private readonly sessionPools = new Map<string, ServerPool>();
  private readonly built = new WeakMap<Catalog, Promise<Tool[]>>();
  private readonly removed = new Map<string, Removed>();
  private signingIn: { server: Server; stop: AbortController } | undefined;

  constructor(
    private readonly services: PoolServices & Pick<Services, 'settings' | 'loadConfig' | 'secrets'>,
  ) {
    this.pool = new ServerPool(services);
  }

  /**
   * Gives one session servers of its own, by name and in the config's format, in place of any that it had. They are never
   * saved. `source` says where they come from, as a file's path does.
   */
  async setSessionServers(
    sessionId: string,
    source: string,
    mcpServers: Record<string, unknown>,
  ): Promise<void> {
    const before = this.sessionPools.get(sessionId);
    const origin = { owner: 'user', path: source, dialect: 'cairn', isLiteral: true } as const;

    if (Object.keys(mcpServers).length === 0) this.sessionPools.delete(sessionId);
    else
      this.sessionPools.set(
        sessionId,
        new ServerPool(this.services, { ...origin, mcpServers, lineOf: () => 1 }),
      );
    await before?.close();
  }

  async surface(): Promise<ReturnType<typeof mcpSurface>> {
    return (await import('./views')).mcpSurface(this.services, this.removed);
  }

  toolSets(settings: WorkspaceSettings): ToolSet[] {
    return this.usable(settings).map((each) => this.setOf(settings, each));
  }

  async commands(settings: WorkspaceSettings, wanted?: string): Promise<SlashCommand[]> {
    const servers = this.usable(settings).flatMap(
      ({ pool, declared }) => pool.get(settings.folder, declared.name) ?? [],
    );
    return (await Promise.all(servers.map((server) => promptCommands(server, wanted)))).flat();
  }

  async inspect(settings: WorkspaceSettings, probes: boolean): Promise<ExtensionState[]> {
    const declared = this.read(settings);
    await this.pool.reread();
    return Promise.all(declared.map((each) => this.stateOf(settings, each, probes)));
  }

  async act(
    settings: WorkspaceSettings,
    { kind, name }: ExtensionState,
    action: ExtensionAction,
  ): Promise<true | undefined> {
    if (kind !== 'mcp' || action === 'enable' || action === 'disable') return undefined;

    if (action === 'remove') {
      const putBack = await cutFromConfigFile(userConfigPath(this.services.home), ['mcpServers', name]);
      this.removed.set(name, { putBack, wasOff: isDisabled(settings.config, 'mcp', name) });
      await this.pool.reread();
      return true;
    }

    this.pool.read(settings);
    const server = this.pool.get(settings.folder, name);
    if (!server) throw new UserError('mcp.stopped', { name });

    if (action === 'cancelSignIn') {
      if (this.signingIn?.server === server) this.signingIn.stop.abort(CANCELLED);
      return true;
    }

    if (action === 'signIn' && !(await this.signIn(server, settings))) return true;
    if (action === 'signOut') await server.credentials?.update(() => undefined);
    await server.stop();
    if (action !== 'signOut') await start(server, settings);
    return true;
  }

  afterDistrust(folder: string): Promise<void> {
    return this.pool.stopIn(folder);
  }

  async close(): Promise<void> {
    this.signingIn?.stop.abort(new UserError('error.closing'));
    await Promise.all([this.pool, ...this.sessionPools.values()].map((pool) => pool.close()));
  }

  /** A session's own server takes the place of one whose tools would have the same names. */
  private read(settings: WorkspaceSettings): Pooled[] {
    const inPool = (pool?: ServerPool): Pooled[] =>
      pool?.read(settings).map((declared) => ({ pool, declared })) ?? [];
    const prefixOf = ({ declared }: Pooled): string | undefined =>
      declared.status === 'usable' ? declared.prefix.toLowerCase() : undefined;

    const own = inPool(this.sessionPools.get(settings.sessionId ?? ''));
    const taken = new Set(own.flatMap((each) => prefixOf(each) ?? []));
    return [...inPool(this.pool).filter((each) => !taken.has(prefixOf(each) ?? '')), ...own];
  }

  private usable(settings: WorkspaceSettings): Pooled<UsableServer>[] {
    return this.read(settings).flatMap(({ pool, declared }) =>
      declared.status === 'usable' ? [{ pool, declared }] : [],
    );
  }

  /** The server is looked up at each use, since a turn can outlast the definition that it began with. */
  private setOf(settings: WorkspaceSettings, { pool, declared }: Pooled<UsableServer>): ToolSet {
    const { folder } = settings;
    const { name, prefix, description } = declared;

    return {
      prefix,
      hint: description,

      load: async (signal) => {
        const server = pool.get(folder, name);
        if (!server) throw new ToolError(translate('en', phrase('mcp.stopped', { name })));

        await server.admit({ settings, signal });
        const catalog = await server.catalog(signal).catch((error: unknown) => {
          throw error instanceof UserError
            ? UserError.of({ ...error.problem, message: server.explain(error.problem.message) })
            : error;
        });
        const tools = this.built.get(catalog) ?? toolsOf(server, catalog);
        this.built.set(catalog, tools);
        return {
          tools: await tools,
          instructions: catalog.instructions && server.hide(catalog.instructions),
        };
      },

      remembered: async () => {
        const outline = await pool.get(folder, name)?.outline();
        return outline && namedTools(prefix, outline);
      },
    };
  }

  private async stateOf(
    settings: WorkspaceSettings,
    { pool, declared }: Pooled,
    probes: boolean,
  ): Promise<ExtensionState> {
    const { name, origin, description, runs, unhonoured } = declared;
    const state = { kind: 'mcp', name, origin, description, runs, unhonoured } as const;
    const remove = origin.path === userConfigPath(this.services.home) ? (['remove'] as const) : [];

    if (declared.status === 'waiting') return { ...state, status: 'waiting' };
    if (declared.status === 'failed')
      return { ...state, status: 'failed', detail: declared.problem(), actions: ['disable', ...remove] };
    if (declared.status === 'off' && declared.offIn)
      return {
        ...state,
        status: 'off',
        detail: phrase(declared.offIn === origin.path ? 'mcp.offInFile' : 'agents.offIn', {
          path: declared.offIn,
        }),
        actions: [...remove],
      };

    const server = declared.status === 'usable' ? pool.get(settings.folder, name) : undefined;
    if (!server) return { ...state, status: 'off', actions: ['enable', ...remove] };

    if (probes) await server.tend().then(() => start(server, settings));
    const [outline, saved] = await Promise.all([server.outline(), server.credentials?.read()]);
    const { status, failure } = server;
    const needs = await (await import('./server-needs')).unmetNeeds(server, settings);

    return {
      ...state,
      unhonoured: needs.length > 0 ? [...(unhonoured ?? []), ...needs] : unhonoured,
      status,
      detail: failure && server.explain(failure.problem.message),
      provides: outline && namedTools(server.declared.prefix, outline).map((tool) => tool.name),
      actions: [
        ...(status === 'signIn' ? (['signIn'] as const) : []),
        ...(this.signingIn?.server === server ? (['cancelSignIn'] as const) : []),
        'check',
        ...(saved?.tokens ? (['signOut'] as const) : []),
        'disable',
        ...remove,
      ],
    };
  }

  /** Gives `false` if the user has cancelled it. */
  private async signIn(server: Server, settings: WorkspaceSettings): Promise<boolean> {
    const { name, definition } = server.declared;
    const { target: endpoint } = definition;
    const { credentials } = server;
    const { openUrl, fetch } = this.services;
    if (!credentials || endpoint.transport === 'stdio')
      throw new UserError('mcp.noSignIn', { name }, 'settings');
    if (!openUrl) throw new UserError('mcp.noBrowser', { name });

    // Whoever asks again has closed the page, and the earlier attempt may hold the port.
    this.signingIn?.stop.abort(new UserError('mcp.signInReplaced'));
    const attempt = (this.signingIn = { server, stop: new AbortController() });
    const { signal } = attempt.stop;
    this.services.extensionEvents.emit('changed');

    try {
      // Its refusal says where to sign in, and for what.
      await unlessAborted(start(server, settings), signal);

      const { signIn } = await import('./oauth');
      await unlessAborted(signIn({ name, endpoint, credentials, fetch }, openUrl, signal), signal);
      return true;
    } catch (error) {
      if (error === CANCELLED) return false;
      if (error instanceof UserError) throw error;
      const detail = maskSecrets(clip(server.hide(errorText(error)), MAX_DETAIL), []);
      throw new UserError('mcp.signInFailed', { name, detail });
    } finally {
      if (this.signingIn === attempt) this.signingIn = undefined;
      this.services.extensionEvents.emit('changed');
    }
  }
}

/** A failure shows in the server's state. */
async function start(server: Server, settings: WorkspaceSettings): Promise<void> {
  await server
    .admit({ settings })
    .then(() => server.catalog())
    .catch(() => {});
}
