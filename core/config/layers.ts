import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { phrase, type Phrase } from '../../resources/translations';
import { visibleLine } from '../../resources/translations/visible-text';
import { isInside, realLocation } from '../files/real-path';
import { jsonDigest } from '../files/digest';
import { isLayer, readConfigFile, type ConfigFile, type Layer } from './config-file';
import {
  foreignFilesOf,
  ownDeclaration,
  type Declaration,
  type Extensions,
  type Origin,
} from './declarations';
import { findExtensions, type ProjectExtensions } from './find-extensions';
import { findGitHelpers, helperName, type GitHelper } from './git-helpers';
import { agentHomesOf, userHomeOf, variable, type Environment } from './home';
import type { AgentFile } from './other-agents/agent-file';
import { loweredMode } from './other-agents/mode-limits';
import { readAgentFiles } from './other-agents/read-files';
import type { Projects } from './projects';
import { configSchema, modeSchema, UNCOMPILED, type Config, type Mode } from './schema';

export interface ConfigSources {
  home: string;
  env: Environment;
  projects: Projects;
  /** Settings from the command line, which beat all others. */
  flags?: Layer;
  /** Trusts every folder for the life of this process. */
  trust?: boolean;
}

export interface LoadedConfig {
  config: Config;
  warnings: Phrase[];
  /** The programs in the folder's git settings, once they are trusted. */
  gitHelpers: string[];
  extensions: Extensions;
  /** Set while the folder has settings that wait for the user's trust. */
  untrusted: { message: Phrase; fingerprint: string } | null;
  ofFolder: FolderFiles;
}

/** What a folder's own files say, trusted or not. The fingerprint is made from this very reading. */
export interface FolderFiles extends ProjectExtensions {
  fingerprint: string;
  /** The settings that need trust, and the rules that do not. */
  settings: Record<'.cairn' | '.claude' | '.codex', { rest: Layer; tightening: Layer }>;
  gitHelpers: GitHelper[];
  hasWorkflows: boolean;
}

/** A notice names only so many settings, each cut short, since the folder chooses their names. */
const MAX_NAMED = 6;
const MAX_NAME_LENGTH = 40;

/** Lowest first. */
const PROJECT_FILES = ['config.yaml', 'config.local.yaml'];

/** Where requests and keys go, whether changes can be undone, and what opens a file is never a project's choice. */
const USER_ONLY_KEYS = [
  'provider',
  'providers',
  'routing',
  'fileHistory',
  'fileHistoryMegabytes',
  'editor',
  'channels',
  'disabled',
  'webSearch',
  'browser',
  'remotes',
  'refreshCatalog',
];

export function userConfigPath(home: string): string {
  return join(home, 'config.yaml');
}

/** Reads every layer afresh and merges them. `where` must be a real path. A worktree has its project's config. */
export async function loadConfig(sources: ConfigSources, where: string | null): Promise<LoadedConfig> {
  const { home, env, projects, flags = {} } = sources;
  const folder = where && isInside(home, where) ? await projects.originOf(where) : where;
  const user = await readConfigFile(userConfigPath(home));
  const project = await readProjectFiles(home, folder);

  const userHome = await realLocation(userHomeOf(env));
  const ofUser = ownDeclaration({ ...user, data: user.layer }, { owner: 'user', path: userConfigPath(home) });
  const homes = agentHomesOf(env, userHome);
  const hasOwnMode = modeIn(user.layer) !== undefined;
  const [found, agentFiles] = await Promise.all([
    findExtensions({ home, homes, folder }, [...ofUser, ...project.declarations]),
    readAgentFiles(foreignFilesOf(homes, folder), { homes, userHome, folder }, hasOwnMode),
  ]);
  const [claude, codex] = [layersOf(agentFiles, 'claude'), layersOf(agentFiles, 'codex')];

  const { tightening, rest } = splitByTrust(project.layer);
  const declared = [
    ...found.toTrust,
    ...[claude.rest, codex.rest].filter((layer) => keyPaths(layer).length > 0),
  ];
  const gitHelpers = folder === null ? [] : await findGitHelpers(folder);
  const helpers = gitHelpers.map(({ id }) => id);
  const names = [
    ...new Set([
      ...[rest, ...declared].flatMap(keyPaths),
      ...helpers.map((helper) => `git ${helperName(helper)}`),
    ]),
  ];
  const fingerprint = jsonDigest([rest, declared, helpers]);
  const hasWorkflows = folder !== null && (await holdsWorkflows(home, folder));
  const needsTrust = folder !== null && !sources.trust && (names.length > 0 || hasWorkflows);
  const isWaiting = needsTrust && (await projects.get(folder)).trusted !== fingerprint;

  const variables = {
    model: variable(env, 'CAIRN_MODEL'),
    systemPrompt: variable(env, 'CAIRN_SYSTEM_PROMPT'),
    refreshCatalog: variable(env, 'CAIRN_NO_CATALOG_REFRESH') ? false : undefined,
  };
  const ofOthers = [codex, claude].flatMap((each) => [
    each.user,
    each.tightening,
    isWaiting ? {} : { permissions: each.rest.permissions },
  ]);
  const own = [user.layer, tightening, isWaiting ? {} : rest, variables, flags];

  const config = configSchema.parse([...ofOthers, ...own].reduce(merge, {}), UNCOMPILED);
  // Other agents' limits give way to what the user has chosen in Cairn. A flag does not lift a ban on itself.
  if (modeIn(user.layer) === 'bypass') config.permissions.ignoreBypassBan ??= true;
  const lowered = own.some(modeIn) ? undefined : loweredMode(agentFiles, config.permissions.mode);
  const isLowered = lowered && !(folder && (await projects.get(folder)).mode);
  if (isLowered) config.permissions.mode = lowered.mode;

  const { warnings, ...extensions } = found.settle(config.disabled, isWaiting);

  return {
    config,
    warnings: [
      ...user.warnings,
      ...project.warnings,
      ...agentFiles.flatMap((file) => file.warnings),
      ...(isLowered ? [lowered.warning] : []),
      ...warnings,
    ],
    gitHelpers: isWaiting ? [] : helpers,
    extensions: {
      ...extensions,
      agentFiles: isWaiting ? agentFiles.map(withoutPowers) : agentFiles,
      isTrusted: sources.trust === true || (needsTrust && !isWaiting),
    },
    untrusted: isWaiting ? { message: whatWaits(names), fingerprint } : null,
    ofFolder: {
      ...found.ofProject,
      fingerprint,
      settings: { '.cairn': { rest, tightening }, '.claude': claude, '.codex': codex },
      gitHelpers,
      hasWorkflows,
    },
  };
}

function whatWaits(names: string[]): Phrase {
  if (names.length === 0) return phrase('config.untrustedWorkflows');

  const named = names.slice(0, MAX_NAMED).map((name) => {
    const start = Array.from(name).slice(0, MAX_NAME_LENGTH).join('');
    return visibleLine(start === name ? name : `${start}…`);
  });
  return phrase('config.untrusted', {
    names: [...named, ...(names.length > MAX_NAMED ? ['…'] : [])].join(', '),
  });
}

/**
 * The agent is told of them only in a trusted folder, so they are a reason to offer trust.
 * They are no part of the fingerprint, since each of their calls passes the gate.
 */
async function holdsWorkflows(home: string, folder: string): Promise<boolean> {
  const names = await readdir(join(folder, '.cairn', 'workflows')).catch(() => []);
  return (
    names.some((name) => /\.ya?ml$/i.test(name)) && join(folder, '.cairn') !== (await realLocation(home))
  );
}

/** One agent's permissions: the user's, and the project's split as our own are. */
function layersOf(
  files: AgentFile[],
  agent: AgentFile['agent'],
): Record<'user' | 'tightening' | 'rest', Layer> {
  const layerOf = (wanted: Origin['owner']): Layer =>
    files
      .filter((file) => file.agent === agent && file.owner === wanted)
      .map(({ permissions, powers }): Layer => ({ permissions, ...(wanted === 'project' && powers) }))
      .reduce(merge, {});

  return { user: layerOf('user'), ...splitByTrust(layerOf('project')) };
}

/** A project's file while the folder is not trusted. */
function withoutPowers(file: AgentFile): AgentFile {
  const { ask: _ask, deny: _deny, ...loosening } = file.permissions;
  const needsTrust = keyPaths(merge(loosening, { ...file.powers })).length > 0;
  return file.owner === 'project' && needsTrust ? { ...file, powers: {}, isWaiting: true } : file;
}

interface ProjectFiles extends Omit<ConfigFile, 'lineOf'> {
  declarations: Declaration[];
}

async function readProjectFiles(home: string, folder: string | null): Promise<ProjectFiles> {
  const merged: ProjectFiles = { layer: {}, warnings: [], declarations: [] };

  // In the user's own home folder, `.cairn` is the home and not a project's config.
  if (folder === null || join(folder, '.cairn') === (await realLocation(home))) return merged;

  for (const name of PROJECT_FILES) {
    const path = join(folder, '.cairn', name);
    const { layer, warnings, lineOf } = await readConfigFile(path);
    const ignored = removeUserOnly(layer).map((key) => phrase('config.userOnly', { path, name: key }));

    merged.layer = merge(merged.layer, layer);
    merged.declarations.push(...ownDeclaration({ data: layer, lineOf }, { owner: 'project', path }));
    merged.warnings.push(...warnings, ...ignored);
  }
  return merged;
}

function removeUserOnly(layer: Layer): string[] {
  const removed = USER_ONLY_KEYS.filter((key) => key in layer);
  for (const key of removed) delete layer[key];

  const { permissions } = layer;
  const mode = modeIn(layer);
  if (isLayer(permissions) && (mode === 'auto' || mode === 'bypass')) {
    delete permissions.mode;
    removed.push(`permissions.mode: ${mode}`);
  }
  if (isLayer(permissions) && 'ignoreBypassBan' in permissions) {
    delete permissions.ignoreBypassBan;
    removed.push('permissions.ignoreBypassBan');
  }
  return removed;
}

function modeIn({ permissions }: Layer): Mode | undefined {
  return isLayer(permissions) ? modeSchema.safeParse(permissions.mode).data : undefined;
}

function splitByTrust({ permissions, version: _version, ...others }: Layer): {
  tightening: Layer;
  rest: Layer;
} {
  const { ask, deny, ...loosening } = isLayer(permissions) ? permissions : ({} as Layer);
  return { tightening: { permissions: { ask, deny } }, rest: { ...others, permissions: loosening } };
}

function keyPaths(layer: Layer): string[] {
  return Object.entries(layer).flatMap(([key, value]) =>
    isLayer(value) ? Object.keys(value).map((inner) => `${key}.${inner}`) : [key],
  );
}

/** Scalars replace, lists merge without duplicates, and maps merge by key. */
function merge(lower: Layer, higher: Layer): Layer {
  const merged = new Map(Object.entries(lower));

  for (const [key, value] of Object.entries(higher)) {
    const below = merged.get(key);
    if (value === undefined) continue;

    if (isLayer(value)) merged.set(key, merge(isLayer(below) ? below : {}, value));
    else if (Array.isArray(value) && Array.isArray(below))
      merged.set(key, [...new Set([...below, ...value])]);
    else merged.set(key, value);
  }
  return Object.fromEntries(merged);
}
