import { dirname } from 'node:path';
import type { DataFile } from '../../files/data-file';
import { isLayer, type Layer } from '../config-file';
import type { Origin } from '../declarations';
import { isAmong, unhonouredKeys, type Reasons } from '../unhonoured';
import {
  addRules,
  emptyFile,
  flagIn,
  patternOfFolder,
  patternOfPath,
  tableIn,
  textsIn,
  type AgentFile,
} from './agent-file';
import { readClaudePermissions } from './claude-permissions';
import { readVariables } from './variables';

const HONOURED = `permissions hooks env disableAllHooks disabledMcpjsonServers deniedMcpServers allowedMcpServers enabledPlugins
  skillOverrides disableSkillShellExecution claudeMd claudeMdExcludes autoMemoryEnabled autoMemoryDirectory
  sandbox.filesystem.denyRead sandbox.filesystem.denyWrite sandbox.credentials.files sandbox.network.deniedDomains`;

/** How Claude Code looks, updates itself and signs in, and switches for parts of it that Cairn does not have. */
const COSMETIC = `$schema theme tui verbose viewMode editorMode vim* keybinding* voice* spinner* statusLine subagentStatusLine show*
  syntaxHighlightingDisabled prefersReducedMotion terminal* autoScrollEnabled wheelScroll* axScreenReader emoji* spellcheck
  promptSuggestionEnabled awaySummaryEnabled companyAnnouncements feedback* footerLinksRegexes prUrlTemplate fileSuggestion
  respectGitignore preferredNotifChannel agentPushNotifEnabled inputNeededNotifEnabled autoUpdates* minimumVersion required*
  cleanupPeriodDays skip* skillListing* teammate* attribution includeCoAuthoredBy includeGitInstructions forceLogin* otel*
  disableAgentView disableArtifact enableArtifact disableBundledSkills disableClaudeAiConnectors disableDeepLinkRegistration
  disableRemoteControl remote* ssh* syncClaudeAiSkills disableWorkflows enableWorkflows workflow* dialogExpiry`;

const REASONS: Reasons = [
  [
    `model* advisorModel fallbackModel availableModels enforceAvailableModels effortLevel alwaysThinkingEnabled fastMode* ultracode
    switchModelsOnFlag apiKeyHelper aws* gcp*`,
    'lost.model',
  ],
  ['enableAllProjectMcpServers enabledMcpjsonServers', 'lost.trust'],
  ['disableAutoMode autoMode useAutoModeDuringPlan', 'lost.mode', 'guard'],
  [
    'sandbox.enabled sandbox.failIfUnavailable sandbox.allowUnsandboxedCommands sandbox.credentials.* sandbox.network.strictAllowlist',
    'lost.sandbox',
    'guard',
  ],
  ['sandbox.*', 'lost.sandbox'],
  [
    'allowManaged* strict* blockedMarketplaces policyHelper disableSideloadFlags disableCommandPluginSources',
    'lost.policy',
    'guard',
  ],
  [
    'autoCompact* fileCheckpointingEnabled worktree defaultShell extraKnownMarketplaces mcpServers',
    'lost.ownSetting',
  ],
  ['language outputStyle agent', 'lost.style'],
  [
    'pluginConfigs plansDirectory allowedHttpHookUrls httpHookAllowedEnvVars processWrapper askUserQuestionTimeout respondToBashCommands',
    'lost.noSuchThing',
  ],
];

const SKILL_STATES = new Map<unknown, 'off' | 'manual'>([
  ['off', 'off'],
  ['user-invocable-only', 'manual'],
]);

export function readClaudeSettings(file: DataFile, origin: Origin, hasOwnMode: boolean): AgentFile {
  const { data } = file;
  const found = emptyFile(origin, 'claude');

  readClaudePermissions(found, file, hasOwnMode);
  readSandbox(found, tableIn(data.sandbox));
  readVariables(found, 'env', data.env);
  found.powers.disableAllHooks = flagIn(data.disableAllHooks);
  [found.powers.autoMemoryDirectory] = textsIn(data.autoMemoryDirectory);

  const skills = Object.entries(tableIn(data.skillOverrides));
  found.choices = {
    projectServersOff: textsIn(data.disabledMcpjsonServers),
    deniedServers: [data.deniedMcpServers].flat().filter(isLayer),
    allowedServers: Array.isArray(data.allowedMcpServers)
      ? data.allowedMcpServers.filter(isLayer)
      : undefined,
    skills: Object.fromEntries(skills.map(([name, state]) => [name, SKILL_STATES.get(state) ?? 'on'])),
    plugins: tableIn(data.enabledPlugins),
    forbidsBypass: Boolean(tableIn(data.permissions).disableBypassPermissionsMode),
    forbidsInlineCommands: flagIn(data.disableSkillShellExecution),
    instructions: textsIn(data.claudeMd)[0],
    excludedInstructions: textsIn(data.claudeMdExcludes),
    readsMemory: flagIn(data.autoMemoryEnabled),
  };

  const keys = keysOf(data);
  found.honoured = keys.filter((key) => isAmong(HONOURED, key));
  found.unhonoured.push(...unhonouredKeys(keys, origin.path, `${HONOURED} ${COSMETIC}`, REASONS));
  return found;
}

/** What Claude Code has noted of one folder among its own state. The rest of that file is no setting. */
export function readClaudeState(ofFolder: Layer, origin: Origin): AgentFile {
  const found = emptyFile(origin, 'claude');
  const isSet = (key: string): boolean => textsIn(ofFolder[key]).length > 0;

  found.choices = {
    projectServersOff: textsIn(ofFolder.disabledMcpjsonServers),
    deniedServers: textsIn(ofFolder.disabledMcpServers).map((serverName) => ({ serverName })),
  };
  addRules(
    found,
    'deny',
    textsIn(ofFolder.ignorePatterns)
      .filter(Boolean)
      .map((pattern) => `Read(${pattern})`),
  );
  found.honoured = ['disabledMcpjsonServers', 'disabledMcpServers', 'ignorePatterns'].filter(isSet);
  return found;
}

/** What its sandbox keeps from commands is kept from every tool, in every mode. */
function readSandbox(found: AgentFile, { filesystem, credentials, network }: Layer): void {
  const base = found.owner === 'user' ? patternOfFolder(dirname(found.path)) : '';
  const { denyRead, denyWrite } = tableIn(filesystem);
  const logins = [tableIn(credentials).files].flat().map((entry) => tableIn(entry).path);

  addRules(found, 'deny', [
    ...[...textsIn(denyRead), ...textsIn(logins)].map((path) => `Read(${patternOfPath(path, base)})`),
    ...textsIn(denyWrite).map((path) => `Edit(${patternOfPath(path, base)})`),
    ...textsIn(tableIn(network).deniedDomains).map((host) => `WebFetch(domain:${host})`),
  ]);
}

/** The sandbox's settings are judged one by one. */
function keysOf(data: Layer, above = ''): string[] {
  return Object.entries(data).flatMap(([key, value]) => {
    const name = above + key;
    const isGroup = /^sandbox(\.(filesystem|credentials|network))?$/.test(name);
    return isGroup && isLayer(value) ? keysOf(value, `${name}.`) : [name];
  });
}
