import { basename, dirname, resolve } from 'node:path';
import { phrase } from '../../../resources/translations';
import { realLocation } from '../../files/real-path';
import { isLayer, type Layer } from '../config-file';
import type { Origin } from '../declarations';
import { isAmong, unhonouredKeys, type Reasons } from '../unhonoured';
import { addRules, emptyFile, flagIn, patternOfPath, tableIn, textsIn, type AgentFile } from './agent-file';
import { readVariables } from './variables';

const HONOURED = `mcp_servers hooks developer_instructions project_doc_fallback_filenames skills.config features.hooks
  features.codex_hooks shell_environment_policy.set`;

/** How Codex looks, reports and signs in, what it has noted for itself, and switches for parts of it that Cairn does not have. */
const COSMETIC = `$schema tui desktop notice file_opener hide_agent_reasoning show_raw_agent_reasoning history log_dir sqlite_home
  analytics feedback otel check_for_update_on_startup disable_paste_burst suppress_* windows* audio realtime experimental_realtime_*
  cli_auth_* mcp_oauth_* forced_* projects features.* skills.bundled tool_suggest commit_attribution include_* js_repl_* zsh_path
  ghost_snapshot disable_response_storage`;

const REASONS: Reasons = [
  ['personality instructions model_instructions_file experimental_instructions_file', 'lost.style'],
  [
    'model* review_model plan_mode_reasoning_effort service_tier oss_provider openai_base_url chatgpt_base_url',
    'lost.model',
  ],
  ['approval_policy approvals_reviewer', 'lost.mode', 'guard'],
  ['sandbox_mode permissions default_permissions', 'lost.sandbox', 'guard'],
  ['sandbox_workspace_write', 'lost.sandbox'],
  ['shell_environment_policy.*', 'lost.variablePolicy', 'guard'],
  ['plugins.*', 'lost.codexPlugin'],
  ['notify', 'lost.notify'],
  ['apps', 'lost.apps'],
  [
    'agents memories marketplaces tools web_search compact_prompt tool_output_token_limit project_doc_max_bytes',
    'lost.ownSetting',
  ],
  [
    'profile profiles project_root_markers allow_login_shell background_terminal_max_timeout',
    'lost.noSuchThing',
  ],
];

const GROUPS = ['features', 'skills', 'plugins', 'shell_environment_policy'];

export async function readCodexSettings(data: Layer, origin: Origin, userHome: string): Promise<AgentFile> {
  const found = emptyFile(origin, 'codex');
  const { path } = origin;
  const located = (written: string): Promise<string> => {
    const full = resolve(
      dirname(path),
      written.replace(/^~(?=[/\\])/, () => userHome),
    );
    return realLocation(full).catch(() => full);
  };

  const features = tableIn(data.features);
  const hasHooks = flagIn(features.hooks ?? features.codex_hooks);
  if (hasHooks !== undefined) found.powers.disableAllHooks = !hasHooks;
  readVariables(found, 'shell_environment_policy.set', tableIn(data.shell_environment_policy).set);
  readLimits(found, data);

  // As in Codex, only the user's own file can turn a hook off.
  const hookStates = Object.entries(origin.owner === 'user' ? tableIn(tableIn(data.hooks).state) : {});
  const hooksOff = hookStates.filter(isOff).map(async ([key]) => {
    const [, file = key, place = ''] = /^(.*)(:\w+:\d+:\d+)$/s.exec(key) ?? [];
    return [key, resolve(await located(dirname(file)), basename(file)) + place];
  });
  const skills = [tableIn(data.skills).config]
    .flat()
    .filter(isLayer)
    .map(async (entry) => {
      const key = typeof entry.path === 'string' ? await located(entry.path) : String(entry.name);
      return [key, entry.enabled === false ? 'off' : 'on'] as const;
    });

  const modeLimit = modeLimitOf(data);
  found.choices = {
    modeLimit,
    hooksOff: (await Promise.all(hooksOff)).flat(),
    skills: Object.fromEntries(await Promise.all(skills)),
    instructions: textsIn(data.developer_instructions)[0],
    fallbackNames:
      data.project_doc_fallback_filenames === undefined
        ? undefined
        : textsIn(data.project_doc_fallback_filenames),
  };

  const keys = Object.entries(data).flatMap(([key, value]) => {
    if (!GROUPS.includes(key) || !isLayer(value))
      return key === 'web_search' && value === 'disabled' ? [] : [key];
    return Object.entries(value).flatMap((inner) =>
      key === 'plugins' && isOff(inner) ? [] : `${key}.${inner[0]}`,
    );
  });
  const honoured = [HONOURED, ...(modeLimit?.keys ?? [])].join(' ');
  found.honoured = keys.filter((key) => isAmong(honoured, key));
  // The import offers the user's providers, and says what it cannot take of each.
  const passed = `${honoured} ${COSMETIC} ${origin.owner === 'user' ? 'model_providers' : ''}`;
  found.unhonoured.push(...unhonouredKeys(keys, path, passed.trim(), REASONS));
  return found;
}

/** Read-only, Codex asks before any change, or makes none if it may not ask. `untrusted` asks before commands. */
function modeLimitOf({
  sandbox_mode: sandbox,
  approval_policy: approval,
}: Layer): AgentFile['choices']['modeLimit'] {
  if (sandbox === 'read-only')
    return { mode: approval === 'never' ? 'plan' : 'normal', keys: ['sandbox_mode', 'approval_policy'] };
  return approval === 'untrusted' ? { mode: 'edits', keys: ['approval_policy'] } : undefined;
}

function isOff([, entry]: [string, unknown]): boolean {
  return tableIn(entry).enabled === false;
}

/** What the chosen permission profile closes, and a ban on searching the web. */
function readLimits(found: AgentFile, data: Layer): void {
  if (data.web_search === 'disabled') {
    addRules(found, 'ask', ['WebSearch']);
    const reason = phrase('lost.asksInstead', { tool: 'WebSearch' });
    found.unhonoured.push({ name: 'web_search', path: found.path, reason, isGuard: true });
  }

  const profiles = new Set(textsIn(data.default_permissions));
  for (const name of profiles) {
    const profile = tableIn(tableIn(data.permissions)[name]);
    for (const parent of textsIn(profile.extends)) profiles.add(parent);

    const hosts = Object.entries(tableIn(tableIn(profile.network).domains)).filter(
      ([, access]) => access === 'deny',
    );
    addRules(found, 'deny', [
      ...closedPaths(tableIn(profile.filesystem), '').map((pattern) => `Read(${pattern})`),
      ...hosts.map(([host]) => `WebFetch(domain:${host})`),
    ]);
  }
}

/** Names that start with a colon are Codex's own. Of those, only the one for the project's folder is a place to us. */
function closedPaths(table: Layer, base: string): string[] {
  return Object.entries(table).flatMap(([path, access]) => {
    const isProject = /^:(workspace|project)_roots$/.test(path);
    if (path.startsWith(':') && !isProject) return [];
    if (isLayer(access))
      return closedPaths(access, isProject ? '' : patternOfPath(path, base).replace(/\/$/, ''));
    return access === 'deny' || access === 'none' ? [patternOfPath(isProject ? '.' : path, base)] : [];
  });
}
