import { EventEmitter } from 'node:events';
import { settingsAt } from '../agent/workspace-settings';
import { QuestionBroker } from '../agent/question-broker';
import { Reviewer, SideRequests, MemoryStore } from '../features/memory';
import { Router } from '../features/routing';
import type { TurnRunner } from '../agent/turn-runner';
import { Discovery } from '../features/discovery';
import { Schedules } from '../features/schedules';
import { loadConfig } from '../config/layers';
import { Projects } from '../config/projects';
import { fileSecretStore, type SecretStore } from '../config/secret-store';
import type { ExtensionServices } from '../agent/extension-services';
import { Skills } from '../features/skills';
import { Plugins } from '../features/plugins';
import { Mcp } from '../features/mcp';
import { FileHistory } from '../features/history';
import { QuirkMemory } from '../model/quirk-memory';
import { ApprovalBroker } from '../permissions/approval-broker';
import type { ModelAccess } from '../model/remote-model';
import type { PolicySources } from '../permissions/folder-policy';
import { SessionStore } from '../session/session-store';
import { Shells } from '../tools/shell/shells';
import type { Services } from '../view-models/services';
import { Sandbox } from '../sandbox/sandbox';
import type { Host } from './host';

/** What more than one feature needs, or a feature and a host. There is one of each in an engine. */
export interface Parts extends PolicySources {
  secrets: SecretStore;
  loadConfig: Services['loadConfig'];
  sessions: SessionStore;
  shells: Shells;
  sandbox: Sandbox;
  approvals: ApprovalBroker;
  questions: QuestionBroker;
  memories: MemoryStore;
  reviewer: Reviewer;
  schedules: Schedules;
  discovery: Discovery;
  extensionEvents: Services['extensionEvents'];
  access: ModelAccess;
  policySources: PolicySources;
  forExtensions: ExtensionServices;
  router: Router;
  side: SideRequests;
  history: FileHistory;
  skills: Skills;
  plugins: Plugins;
  mcp: Mcp;
  /** These two are made from the features, so they can be asked for only once the engine stands. */
  services: () => Services;
  turns: () => TurnRunner;
}

export function partsOf(host: Host, home: string, services: () => Services): Parts {
  const { env, flags, trust, secrets = fileSecretStore(home) } = host;
  const turns = (): TurnRunner => services().turns;

  const projects = new Projects(home);
  const sessions = new SessionStore(home);
  const shells = new Shells(env);
  const sandbox = new Sandbox(env);
  const memories = new MemoryStore(home, projects);
  const load: Services['loadConfig'] = (folder) => loadConfig({ home, env, projects, flags, trust }, folder);

  const access = { env, secrets, fetch: host.fetch ?? fetch, quirks: new QuirkMemory(home) };
  const router = new Router(access, (turn) => plugins.chooseModel(turn));
  const side = new SideRequests({
    ...access,
    router,
    sessions,
    loadConfig: load,
    turns,
    outlivesTurns: host.outlivesTurns ?? false,
  });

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
  const plugins: Plugins = new Plugins(forExtensions);

  return {
    ...policySources,
    secrets,
    sessions,
    shells,
    memories,
    loadConfig: load,
    access,
    router,
    side,
    policySources,
    extensionEvents,
    forExtensions,
    plugins,
    approvals: new ApprovalBroker(host),
    questions: new QuestionBroker(host),
    history: new FileHistory({ home, env, secrets, sessions, shells, loadConfig: load }),
    reviewer: new Reviewer(memories, side),
    skills: new Skills(forExtensions),
    mcp: new Mcp({
      ...forExtensions,
      settingsAt: (folder) => settingsAt({ home, env, secrets, loadConfig: load }, folder),
    }),
    schedules: new Schedules(services),
    discovery: new Discovery(services, host.userIdleMs),
    services,
    turns,
  };
}
