import type { Phrase } from '../../../resources/translations';
import { isLayer, type Layer } from '../config-file';
import type { Origin } from '../declarations';
import type { Mode } from '../schema';
import type { Unhonoured } from '../unhonoured';

/** Every call is matched against every rule. Years of "don't ask again" come to some hundreds. */
export const MAX_RULES = 5000;

/** What a project may choose only once it is trusted. */
interface Powers {
  env?: Record<string, string>;
  disableAllHooks?: boolean;
  autoMemoryDirectory?: string;
}

/** What only turns things off, or adds instructions as a project's Markdown can. */
interface Choices {
  /** By Codex's key for each: the file, the event, and its place there. */
  hooksOff?: string[];
  /** Names in a project's `.mcp.json`. */
  projectServersOff?: string[];
  deniedServers?: Layer[];
  allowedServers?: Layer[];
  /** By name, or by the real path of its file or its folder. */
  skills?: Record<string, 'on' | 'off' | 'manual'>;
  /** Which are meant to be on, by `NAME@MARKETPLACE`. It is only compared with those that are. */
  plugins?: Layer;
  forbidsBypass?: boolean;
  /** The highest default mode that keeps to its `keys`. */
  modeLimit?: { mode: Mode; keys: string[] };
  forbidsInlineCommands?: boolean;
  instructions?: string;
  /** What stands in for a missing `AGENTS.md`. */
  fallbackNames?: string[];
  excludedInstructions?: string[];
  readsMemory?: boolean;
}

/** What Cairn makes of one file of another agent's settings or rules. */
export interface AgentFile extends Origin {
  agent: 'claude' | 'codex';
  kind: 'settings' | 'rules';
  /** In the shape of our own `permissions`, with nothing that is empty. */
  permissions: Layer;
  powers: Powers;
  choices: Choices;
  /** The secrets that it holds, which are masked whether or not Cairn uses them. */
  secrets?: string[];
  /** The keys that it follows. */
  honoured: string[];
  unhonoured: Unhonoured[];
  /** What the user hears without asking. */
  warnings: Phrase[];
}

export function emptyFile(
  { owner, path }: Origin,
  agent: AgentFile['agent'],
  kind: AgentFile['kind'] = 'settings',
): AgentFile {
  return {
    owner,
    path,
    agent,
    kind,
    permissions: {},
    powers: {},
    choices: {},
    honoured: [],
    unhonoured: [],
    warnings: [],
  };
}

export function addRules({ permissions }: AgentFile, list: 'allow' | 'ask' | 'deny', rules: string[]): void {
  if (rules.length > 0) permissions[list] = [...new Set([...textsIn(permissions[list]), ...rules])];
}

/** The texts of a list. A list of one may be written without the list. */
export function textsIn(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string');
}

export function tableIn(value: unknown): Layer {
  return isLayer(value) ? value : {};
}

export function flagIn(value: unknown): boolean | undefined {
  return typeof value === 'boolean' ? value : undefined;
}

/** A path as a sandbox's settings write it, as the pattern of a rule. `base` is the pattern of where a relative one starts. */
export function patternOfPath(path: string, base: string): string {
  const slashed = path.replace(/^[a-z]:[\\/].*/is, (whole) => `/${whole.replaceAll('\\', '/')}`);
  if (/^~(\/|$)/.test(slashed)) return `~/${slashed.slice(2)}`;
  return slashed.startsWith('/')
    ? slashed.replace(/^\/+/, '//')
    : `${base}/${slashed.replace(/^\.(\/|$)/, '')}`;
}

/** The pattern of a folder, to which a slash and more may be added. */
export function patternOfFolder(folder: string): string {
  const route = process.platform === 'win32' ? folder.replaceAll('\\', '/') : folder;
  return `//${route.replace(/^\//, '').replace(/[\\*?[{]/g, '\\$&')}`;
}
