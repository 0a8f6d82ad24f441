import { EventEmitter } from 'node:events';
import type { Feature } from '../agent/feature';
import { HostGate } from '../agent/gate/host-gate';
import { MessageQueue } from '../agent/message-queue';
import { TurnRunner } from '../agent/turn-runner';
import { systemClock } from '../features/automation';
import { filePreferenceStore } from '../config/preferences';
import { ProviderSetup } from '../model/provider-setup';
import { RemoteModel } from '../model/remote-model';
import { MarkStore } from '../session/marks';
import { ToolRegistry } from '../tools/registry';
import type { Services } from '../view-models/services';
import type { Host } from './host';
import type { Parts } from './parts';

/** Puts the loop over the features, and gathers what view models and hosts may use. */
export function servicesOf(host: Host, parts: Parts, features: Feature[]): Services {
  const { home, env, secrets, projects, approvals, sandbox, loadConfig, access } = parts;
  const { sessions, shells, questions, memories, reviewer, schedules, discovery, extensionEvents } = parts;

  const tools = new ToolRegistry();
  for (const tool of features.flatMap((feature) => feature.tools ?? [])) tools.add(tool);

  const shared = { home, env, secrets, projects, approvals, sandbox, loadConfig };
  const gate = { ...shared, readableFolders: parts.skills.folders };
  const turns = new TurnRunner({
    ...gate,
    features,
    tools,
    hosts: new HostGate(gate),
    fetch: access.fetch,
  });

  return {
    ...shared,
    preferences: host.preferences ?? filePreferenceStore(home),
    shells,
    providers: new ProviderSetup(home, access, async () => (await loadConfig(null)).config),
    openModel: (config, chosen) => RemoteModel.open(config, chosen, access),
    sessions,
    history: parts.history,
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
}
