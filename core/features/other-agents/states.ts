import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { phrase } from '../../../resources/translations';
import type { ExtensionKind, ExtensionState } from '../../agent/extension-state';
import { namesIn } from '../../agent/instruction-folders';
import type { Services } from '../../agent/services';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { Extensions } from '../../config/declarations';
import { agentHomesOf } from '../../config/home';
import { textsIn, type AgentFile } from '../../config/other-agents/agent-file';
import { deciding } from '../../config/other-agents/choices';
import { isAbove, type Config } from '../../config/schema';
import type { Unhonoured } from '../../config/unhonoured';
import { maskSecrets } from '../../permissions/mask-secrets';
import { namesTool } from '../../permissions/rules';
import { findClaudeMemory, type ClaudeMemory } from './claude-memory';

/** What other agents keep in their folders, and Cairn does not read. */
const UNREAD: [agent: AgentFile['agent'], name: string, kind: ExtensionKind][] = [
  ['claude', 'output-styles', 'instructions'],
  ['claude', 'workflows', 'command'],
  ['claude', 'agent-memory', 'memory'],
  ['codex', 'agents', 'agent'],
  ['codex', 'memories', 'memory'],
];

/** An organisation's limits for Codex. */
const CODEX_POLICIES = [
  '/etc/codex/requirements.toml',
  '/etc/codex/managed_config.toml',
  '/etc/codex/config.toml',
];

export async function statesOf(settings: WorkspaceSettings, services: Services): Promise<ExtensionState[]> {
  const memory = await findClaudeMemory(settings, services);
  const tools = services.tools.own().map(({ name }) => name);

  return [
    ...settings.extensions.agentFiles.flatMap((file) => stateOfFile(file, tools, settings)),
    ...(memory ? [stateOfMemory(memory)] : []),
    ...(await unreadFiles(settings, services)),
  ];
}

/** A file with nothing in it but looks is not worth a line. */
function stateOfFile(
  file: AgentFile,
  tools: string[],
  { config, keys, extensions }: WorkspaceSettings,
): ExtensionState[] {
  const { kind, owner, path, isWaiting, honoured, agent } = file;
  const lost = [
    ...file.unhonoured,
    ...overruled(file, config),
    ...rulesAboutNothing(file, tools),
    ...pluginsNotFollowed(file, extensions),
  ];
  if (honoured.length + lost.length === 0) return [];

  // Restrictions need no trust.
  const { permissions, choices } = file;
  const restricts = Boolean(
    permissions.deny ?? permissions.ask ?? choices.modeLimit ?? choices.forbidsBypass,
  );
  if (isWaiting && restricts)
    lost.unshift({ name: basename(path), path, reason: phrase('lost.untilTrusted') });

  const masked = (text: string): string => maskSecrets(text, keys);
  return [
    {
      kind,
      name: `${agent === 'claude' ? 'Claude Code' : 'Codex'} ${basename(path)}`,
      status: isWaiting && !restricts ? 'waiting' : 'ready',
      origin: { owner, path, isWaiting },
      provides: honoured.map(masked),
      unhonoured: lost.map((each) => ({ ...each, name: masked(each.name) })),
    },
  ];
}

/** Limits on the mode that the user's own settings have lifted. */
function overruled(
  { choices: { forbidsBypass, modeLimit }, honoured, path }: AgentFile,
  { permissions }: Config,
): Unhonoured[] {
  const names = [
    ...(forbidsBypass && permissions.ignoreBypassBan ? ['permissions.disableBypassPermissionsMode'] : []),
    ...(modeLimit && isAbove(permissions.mode, modeLimit.mode)
      ? modeLimit.keys.filter((key) => honoured.includes(key))
      : []),
  ];
  return names.map((name) => ({ name, path, reason: phrase('lost.mode'), isGuard: true }));
}

/** Restrictions on a tool that Cairn does not have under that name. A server's tools are known only once it runs. */
function rulesAboutNothing({ permissions, path }: AgentFile, tools: string[]): Unhonoured[] {
  return [...textsIn(permissions.deny), ...textsIn(permissions.ask)]
    .filter(
      (rule) => !/^mcp__/i.test(rule) && !tools.some((tool) => namesTool(rule.replace(/\(.*/s, ''), tool)),
    )
    .map((name) => ({ name, path, reason: phrase('lost.noSuchTool'), isGuard: true }));
}

/** Claude Code downloads a plugin that a file turns on, and lets a project switch the user's. Cairn does neither. */
function pluginsNotFollowed(file: AgentFile, extensions: Extensions): Unhonoured[] {
  return Object.entries(file.choices.plugins ?? {}).flatMap(([id, isWanted]) => {
    const plugin = extensions.plugins.find(
      ({ listedAs, name }) => listedAs === id || name === id.split('@')[0],
    );
    const isFollowed = isWanted ? plugin !== undefined : plugin?.source !== 'claude' || !plugin.isEnabled;
    if (isFollowed || deciding(extensions, 'claude', ({ choices }) => choices.plugins?.[id]) !== file)
      return [];

    const reason = phrase(isWanted ? 'lost.pluginAbsent' : 'lost.pluginStaysOn');
    return [{ name: `enabledPlugins.${id}`, path: file.path, reason }];
  });
}

function stateOfMemory({ folder, notes, offIn, problem }: ClaudeMemory): ExtensionState {
  const origin = { owner: 'user', path: join(folder, 'MEMORY.md') } as const;
  const state = { kind: 'memory', name: 'Claude Code MEMORY.md', origin, provides: notes } as const;

  if (offIn) return { ...state, status: 'off', detail: phrase('agents.offIn', { path: offIn }) };
  return { ...state, status: problem ? 'failed' : 'ready', detail: problem ?? phrase('agents.memory') };
}

async function unreadFiles({ folder }: WorkspaceSettings, { env }: Services): Promise<ExtensionState[]> {
  const unread = (kind: ExtensionKind, path: string, owner: 'user' | 'project'): ExtensionState => ({
    kind,
    name: basename(path),
    status: 'unsupported',
    origin: { owner, path },
    detail: phrase(kind === 'settings' ? 'lost.policy' : 'lost.notRead'),
  });

  const found = UNREAD.flatMap(([agent, name, kind]) => {
    const ofUser = join(agentHomesOf(env)[agent], name);
    return [...new Set([ofUser, ...(folder ? [join(folder, `.${agent}`, name)] : [])])].map(async (path) => {
      const isUsed = (await namesIn(path)).some((each) => !each.startsWith('.'));
      return isUsed ? [unread(kind, path, path === ofUser ? 'user' : 'project')] : [];
    });
  });
  const policies = CODEX_POLICIES.filter((path) => existsSync(path)).map((path) =>
    unread('settings', path, 'user'),
  );
  return [...policies, ...(await Promise.all(found)).flat()];
}
