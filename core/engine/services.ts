import { EventEmitter } from 'node:events';
import { systemClock } from '../agent/clock';
import { HostGate } from '../agent/gate/host-gate';
import { MessageQueue } from '../agent/message-queue';
import { ProgramGate } from '../agent/programs/program-gate';
import { QuestionBroker } from '../agent/question-broker';
import type { Services } from '../agent/services';
import { TurnRunner, type RunnerServices } from '../agent/turn-runner';
import { loadConfig } from '../config/layers';
import { filePreferenceStore } from '../config/preferences';
import { Projects } from '../config/projects';
import { fileSecretStore } from '../config/secret-store';
import { ModelCatalog } from '../model/catalog';
import { ProviderSetup } from '../model/provider-setup';
import { QuirkMemory } from '../model/quirk-memory';
import { RemoteModel } from '../model/remote-model';
import { ApprovalBroker } from '../permissions/approval-broker';
import { Sandbox } from '../sandbox/sandbox';
import { MarkStore } from '../session/marks';
import { SessionStore } from '../session/session-store';
import { ToolRegistry } from '../tools/registry';
import { Shells } from '../tools/shell/shells';
import type { Host } from './host';

/** Makes the kernel, with no features yet. */
export function createServices(host: Host, home: string): Services {
  const { env, flags, trust, secrets = fileSecretStore(home) } = host;
  const projects = new Projects(home);

  const { clock = systemClock, fetch = globalThis.fetch } = host;
  const catalog = new ModelCatalog(home, fetch, clock);
  const access = { env, secrets, fetch, catalog, quirks: new QuirkMemory(home) };
  const shells = new Shells(env);
  const gate = {
    home,
    env,
    projects,
    shells,
    sandbox: new Sandbox(env, { withLoginPath: (given) => shells.withLoginPath(given) }),
    approvals: new ApprovalBroker(host),
    features: [],
  };
  const runner: RunnerServices = {
    ...access,
    ...gate,
    tools: new ToolRegistry(),
    hosts: new HostGate(gate),
    loadConfig: (folder) => loadConfig({ home, env, projects, flags, trust }, folder),
  };
  const turns = new TurnRunner(runner);
  const sessions = new SessionStore(home);

  return {
    ...access,
    ...runner,
    turns,
    preferences: host.preferences ?? filePreferenceStore(home),
    providers: new ProviderSetup(home, access, async () => (await runner.loadConfig(null)).config),
    sessions,
    programs: new ProgramGate({ ...gate, sessions }),
    marks: new MarkStore(home),
    queue: new MessageQueue(turns, runner),
    questions: new QuestionBroker(host),
    clock,
    senders: new Map(),
    settings: changes(),
    extensionEvents: changes(),
    planEvents: changes(),
    openModel: (config, chosen) => RemoteModel.open(config, chosen, access),
    openUrl: host.openUrl,
  };
}

function changes(): Services['settings'] {
  return new EventEmitter<{ changed: [] }>().setMaxListeners(0);
}
