import { EventEmitter } from 'node:events';
import { askUser } from './agent/ask-user';
import { briefing, toolDiscovery } from './agent/basic-features';
import { Compactor } from './agent/compactor';
import { firstAnswer, type Feature } from './agent/feature';
import { guards } from './agent/guards/guards';
import { progressReport } from './agent/guards/progress-report';
import { FileHistory } from './agent/file-history';
import { HostGate } from './agent/host-gate';
import { spendingLimit, stepLimit } from './agent/limits';
import { memory } from './agent/memory';
import { MessageQueue } from './agent/message-queue';
import { placeAt } from './agent/place';
import { QuestionBroker, type Ask } from './agent/question-broker';
import { recovery } from './agent/recovery';
import { replyChecks } from './agent/reply-checks';
import { Reviewer } from './agent/reviewer';
import { Router } from './agent/router';
import { safeOutput } from './agent/safe-output';
import { SideRequests } from './agent/side-requests';
import { steering } from './agent/steering';
import { shellTools } from './agent/shell-tools';
import { structuredOutput } from './agent/structured-output';
import { Subagents } from './agent/subagents';
import { tour } from './agent/tour';
import { TurnRunner } from './agent/turn-runner';
import { worktreeSetup } from './agent/worktree-setup';
import { systemClock, type Clock } from './automation/clock';
import { Discovery } from './automation/discovery/discovery';
import { Schedules } from './automation/schedules/schedules';
import { workflows } from './automation/workflows/workflows';
import { homeOf, prepareHome, type Environment } from './config/home';
import { loadConfig, type ConfigSources } from './config/layers';
import { filePreferenceStore, type PreferenceStore } from './config/preferences';
import { Projects } from './config/projects';
import { fileSecretStore, type SecretStore } from './config/secret-store';
import { MemoryStore } from './context/memory/memory-store';
import type { ExtensionServices } from './extensions/extension-services';
import { Catalog } from './extensions/prompt-files/catalog';
import { Skills } from './extensions/prompt-files/skills';
import { Hooks } from './extensions/hooks/hooks';
import { LanguageServers } from './extensions/language-servers/language-servers';
import { Plugins } from './extensions/plugins/plugins';
import { Remotes } from './extensions/remotes/remotes';
import { browser } from './extensions/web/browser';
import { web } from './extensions/web/web';
import { Mcp } from './extensions/mcp/mcp';
import { realLocation } from './files/real-path';
import { watchFolder } from './files/watch-folder';
import type { ArgsOf, Command, ResultOf, ServerMessage } from './mirror/protocol';
import type { MirrorServer } from './mirror/server';
import { ProviderSetup } from './model/provider-setup';
import { QuirkMemory } from './model/quirk-memory';
import { RemoteModel } from './model/remote-model';
import { ApprovalBroker, type Approve } from './permissions/approval-broker';
import { MarkStore } from './session/marks';
import { SessionStore } from './session/session-store';
import { calculator } from './tools/calculator';
import { currentTime } from './tools/current-time';
import { fileTools } from './tools/file-tools';
import { ToolRegistry } from './tools/registry';
import { sessionSearch } from './tools/session-search';
import { Shells } from './tools/shell/shells';
import { submitPlan } from './tools/submit-plan';
import { think } from './tools/think';
import { todoTools } from './tools/todos';
import type { NativeWindow, Services } from './view-models/services';
import type { CairnSurface } from './view-models/surface';
import { Sandbox } from './workspace/sandbox/sandbox';

/** Everything that differs between the desktop app, the server, the command line and a test. */
export interface Host extends Pick<ConfigSources, 'flags' | 'trust'> {
  env: Environment;
  /** Without it, whatever would ask is denied. */
  approve?: Approve;
  /** Puts the model's questions to the user. Without it, the model is told to decide for itself. */
  ask?: Ask;
  /** After this long, a request that nobody has answered is denied, and a question is given up. */
  approvalTimeoutMs?: number;
  /** Node's own gives up on a silent server after five minutes and knows no proxies, so hosts bring theirs. */
  fetch?: typeof fetch;
  /** Whether a turn waits for as long as it takes when an endpoint that has worked goes offline. */
  waitsForNetwork?: boolean;
  /** Whether the process stays after a turn, so that there is time for titles, summaries and extraction. */
  outlivesTurns?: boolean;
  /** Whether schedules fire and discovery runs in this process. Any host can list and change them. */
  runsAutomations?: boolean;
  /** How long the user has not touched the computer. Without it, discovery goes by changes to a project's files. */
  userIdleMs?: () => number;
  /** The time that automations go by. */
  clock?: Clock;
  /** Opens a page in the user's browser, for signing in to a server. */
  openUrl?: (url: string) => Promise<void>;
  secrets?: SecretStore;
  preferences?: PreferenceStore;
  /** The host's own tools, and whatever else it attaches to the loop. */
  features?: Feature[];
}

export interface Engine extends Services {
  /** Serves the view models and commands to one window. */
  connect(send: (message: ServerMessage) => void, native?: NativeWindow): Promise<MirrorServer>;
  /** The same views and commands, for a host that is no window. */
  surface(): Promise<CairnSurface>;
  /** Runs a command of that table. Its arguments are checked as a window's are. */
  call<Name extends keyof CairnSurface['commands']>(
    name: Name,
    args: ArgsOf<CairnSurface, Name>,
  ): Promise<ResultOf<CairnSurface, Name>>;
  /** For a host whose client brings MCP servers to a session. */
  mcp: Pick<Mcp, 'setSessionServers'>;
  /** Has automations look at the clock again. Timers do not count the time that a computer sleeps. */
  wake(): void;
  /** Whether any automation is due to run, now or later. */
  hasPlans(): Promise<boolean>;
  /** Interrupts every turn, and resolves when each log is closed and each child has gone. */
  close(): Promise<void>;
}

/** The one place that wires the engine together. It holds no globals, so several can run side by side. */
export async function createEngine(host: Host): Promise<Engine> {
  const { env, flags, trust } = host;
  await prepareHome(homeOf(env));
  const home = await realLocation(homeOf(env));

  const { secrets = fileSecretStore(home), preferences = filePreferenceStore(home) } = host;
  const access = { env, secrets, fetch: host.fetch ?? fetch, quirks: new QuirkMemory(home) };
  const router = new Router(access, (turn) => plugins.chooseModel(turn));
  const projects = new Projects(home);
  const approvals = new ApprovalBroker(host);
  const questions = new QuestionBroker(host);
  const sessions = new SessionStore(home);
  const shells = new Shells(env);
  const sandbox = new Sandbox(env);
  const load: Services['loadConfig'] = (folder) => loadConfig({ home, env, projects, flags, trust }, folder);

  const history = new FileHistory(home);
  const memories = new MemoryStore(home, projects);
  const side = new SideRequests({
    ...access,
    router,
    sessions,
    loadConfig: load,
    turns: (): TurnRunner => turns,
    outlivesTurns: host.outlivesTurns ?? false,
  });
  const discovery: Discovery = new Discovery(() => services, host.userIdleMs);
  const reviewer = new Reviewer(memories, side);
  const policySources = { home, env, projects, sandbox };
  const extensionEvents = new EventEmitter<{ changed: [] }>().setMaxListeners(0);
  const forExtensions: ExtensionServices = {
    ...policySources,
    secrets,
    fetch: access.fetch,
    openUrl: host.openUrl,
    withLoginPath: (variables) => shells.withLoginPath(variables),
    onChange: () => void extensionEvents.emit('changed'),
  };
  const skills = new Skills(forExtensions);
  const plugins: Plugins = new Plugins(forExtensions);
  const mcp = new Mcp({
    ...forExtensions,
    placeAt: (folder) => placeAt({ home, env, secrets, loadConfig: load }, folder),
  });

  const schedules: Schedules = new Schedules(() => services);

  const tools = new ToolRegistry();
  const features: Feature[] = [
    worktreeSetup(policySources),
    briefing(policySources),
    skills,
    new Catalog('command', forExtensions),
    { commands: async () => (await import('./view-models/slash/action-table')).actionsOf(services) },
    { tools: fileTools(home) },
    shellTools(shells),
    // Before history, so that no wait for a server comes between a snapshot and its edit.
    new LanguageServers(forExtensions),
    history,
    { tools: [...todoTools, submitPlan, calculator, currentTime, think, askUser(questions)] },
    new Subagents({ home, env, sessions, shells, turns: () => turns }),
    { tools: [sessionSearch(sessions, home)] },
    memory(memories, side, router),
    side,
    reviewer,
    web(forExtensions),
    browser(env),
    mcp,
    new Remotes({ ...forExtensions, approvals, questions, readableFolders: skills.folders }),
    schedules,
    workflows(() => services),
    ...(host.features ?? []),
    plugins,
    toolDiscovery,
    tour,
    structuredOutput(),
    stepLimit,
    spendingLimit(),
    discovery,
    router,
    recovery(router, {
      waitsForNetwork: host.waitsForNetwork ?? false,
      compact: (turn, window) => firstAnswer(features, (feature) => feature.onOverflow?.(turn, window)),
    }),
    guards(({ session }) => shells.tasks(session.id).some(({ status }) => status === 'running')),
    progressReport(),
    replyChecks(),
    steering(() => features),
    new Hooks({ ...forExtensions, shells, sessions, approvals, questions, loadConfig: load }),
    new Compactor(router, () => features),
    safeOutput,
  ];
  for (const tool of features.flatMap((feature) => feature.tools ?? [])) tools.add(tool);

  const shared = { home, env, secrets, projects, approvals, sandbox, loadConfig: load };
  const gate = { ...shared, readableFolders: skills.folders };
  const turns: TurnRunner = new TurnRunner({
    ...gate,
    features,
    tools,
    hosts: new HostGate(gate),
    fetch: access.fetch,
  });
  const services: Services = {
    ...shared,
    preferences,
    shells,
    providers: new ProviderSetup(home, access, async () => (await load(null)).config),
    openModel: (config, chosen) => RemoteModel.open(config, chosen, access),
    sessions,
    marks: new MarkStore(home),
    features,
    extensionEvents,
    planEvents: new EventEmitter<{ changed: [] }>().setMaxListeners(0),
    clock: host.clock ?? systemClock,
    schedules,
    questions,
    memories,
    discovery,
    reviewer,
    turns,
    queue: new MessageQueue(turns, shared),
    senders: new Map(),
    settings: new EventEmitter<{ changed: [] }>().setMaxListeners(0),
  };

  let watchers: Promise<(() => void)[]> | undefined;
  const watchHome = async (): Promise<(() => void)[]> => [
    await services.sessions.watch(),
    watchFolder(home, async (name) => /\.(yaml|json)$/.test(name) && services.settings.emit('changed')),
  ];

  // `cairn run` has no window, so it loads no view models and watches nothing.
  const loadSurface = async (): Promise<typeof import('./view-models/surface')> =>
    (await Promise.all([import('./view-models/surface'), (watchers ??= watchHome())]))[0];
  let table: Promise<CairnSurface> | undefined;
  const surface = (): Promise<CairnSurface> =>
    (table ??= loadSurface().then(({ createSurface }) => createSurface(services)));

  const wake = (): void => {
    if (host.runsAutomations) for (const feature of features) feature.wake?.();
  };
  wake();

  return {
    ...services,
    mcp,
    wake,
    hasPlans: async () =>
      (await Promise.all(features.map(async (feature) => feature.hasPlans?.()))).includes(true),
    surface,
    connect: async (send, native) => (await loadSurface()).openMirror(services, send, native),

    async call(name, args) {
      const command: Command = (await surface()).commands[name];
      return (await command.run(command.schema.parse(args))) as ResultOf<CairnSurface, typeof name>;
    },

    async close() {
      await Promise.all([side.close(), services.turns.close()]);
      await shells.close();
      await Promise.all([sandbox.close(), ...features.map(async (feature) => feature.close?.())]);
      for (const stop of (await watchers) ?? []) stop();
    },
  };
}
