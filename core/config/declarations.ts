import { join } from 'node:path';
import { hint } from '../../resources/translations/hints';
import type { Phrase } from '../../resources/translations';
import { problemOf } from '../errors/user-error';
import { brokenAt, readDataFile, type DataFile, type Keys } from '../files/data-file';
import { claudeProjectKeys } from './claude-project-keys';
import { isLayer } from './config-file';
import type { AgentHomes } from './home';
import type { AgentFile } from './other-agents/agent-file';
import type { Unhonoured } from './unhonoured';

export type Owner = 'built-in' | 'user' | 'project';

/** Where an extension comes from. */
export interface Origin {
  owner: Owner;
  /** The file that defines it. */
  path: string;
  plugin?: { name: string; root: string };
  /** Set for a project's until the user trusts the folder. Nothing of it may run. */
  isWaiting?: boolean;
}

export const SECTIONS = ['hooks', 'mcpServers', 'lspServers'] as const;
export type Section = (typeof SECTIONS)[number];

/** What one file says of programs to run. Each feature checks its own section, so that a fault costs one entry. */
export interface Declaration extends Origin, Partial<Record<Section, unknown>> {
  /** Whose format it is in. */
  dialect: 'cairn' | 'claude' | 'codex';
  /** Set where an editor gave the values. They are on no line of a file, and `${NAME}` in them is no variable. */
  isLiteral?: boolean;
  lineOf(section: Section, keys: Keys): number;
}

export interface Plugin extends Origin {
  name: string;
  /** `claude` is installed by Claude Code. Its `path` is its folder, or its one file. */
  source: Owner | 'installed' | 'claude';
  /** A real path. */
  root: string;
  isEnabled: boolean;
  /** Where it keeps each kind of Markdown file. A manifest may also name one file, or one skill's own folder. */
  folders: Record<'skills' | 'commands' | 'agents', string[]>;
  version?: string;
  description?: string;
  /** `NAME@MARKETPLACE`, where it was installed from one. */
  listedAs?: string;
  /** Differs after an update by Cairn, which keeps the path. What runs the old files must then stop. */
  revision?: number;
  /** The real path of its code. */
  main?: string;
  /** Set where `main` is all of it, and `root` holds other plugins too. */
  isOneFile?: boolean;
  /** The manifest says so, so that no other plugin need be started to find out. */
  isRouter?: boolean;
  /** Of a project's plugin: all its files, as the user is asked to trust them. */
  digest?: string;
  /** What could not be read. The rest of it still loads. */
  problems: Phrase[];
  /** The parts of it that Cairn has no use for. */
  unhonoured: Unhonoured[];
}

/** What the files of a folder and of the user add to Cairn. Each list is in rising order: the last wins a clash. */
export interface Extensions {
  declarations: Declaration[];
  plugins: Plugin[];
  /** Other agents' settings and rules. A project's have no `powers` until it is trusted. */
  agentFiles: AgentFile[];
  /** The files that could not be read at all. */
  broken: (Origin & { message: Phrase })[];
  /** Whether the user has trusted the folder. One with no settings of its own was never put to them. */
  isTrusted: boolean;
}

/** A file of another agent's, and the keys under which it has each section. */
export interface ForeignFile extends Origin, Pick<Declaration, 'dialect'> {
  sections: Partial<Record<Section, Keys>>;
  /** Set where the file is for servers alone, so that whatever else it holds is a mistake. */
  isForServers?: boolean;
}

const CLAUDE_SETTINGS = { dialect: 'claude', sections: { hooks: ['hooks'] } } as const;
const CLAUDE_SERVERS = { dialect: 'claude', sections: { mcpServers: ['mcpServers'] } } as const;
const CODEX = { dialect: 'codex', sections: { mcpServers: ['mcp_servers'], hooks: ['hooks'] } } as const;
const CODEX_HOOKS = { dialect: 'codex', sections: { hooks: ['hooks'] } } as const;

/** What an organisation has set for Claude Code on this computer. */
export const MANAGED_SETTINGS = 'managed-settings.json';
const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export function foreignFilesOf(homes: AgentHomes, folder: string | null): ForeignFile[] {
  const user = (...parts: string[]): Origin => ({ owner: 'user', path: join(...parts) });
  const ofUser: ForeignFile[] = [
    { ...user(homes.codex, 'config.toml'), ...CODEX },
    { ...user(homes.codex, 'hooks.json'), ...CODEX_HOOKS },
    { ...user(homes.claude, 'settings.json'), ...CLAUDE_SETTINGS },
    { ...user(homes.claudeState), ...CLAUDE_SERVERS },
  ];
  const managed = {
    ...user(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', MANAGED_SETTINGS),
    ...CLAUDE_SETTINGS,
  };
  if (folder === null) return [...ofUser, managed];

  const project = (name: string): Origin => ({ owner: 'project', path: join(folder, name) });
  const ofProject: ForeignFile[] = [
    { ...project('.codex/config.toml'), ...CODEX },
    { ...project('.codex/hooks.json'), ...CODEX_HOOKS },
    { ...project('.claude/settings.json'), ...CLAUDE_SETTINGS },
    { ...project('.claude/settings.local.json'), ...CLAUDE_SETTINGS },
    { ...project('.mcp.json'), ...CLAUDE_SERVERS, isForServers: true },
  ];
  return [
    ...ofUser,
    ...claudeProjectKeys(folder).map((key): ForeignFile => ({
      ...user(homes.claudeState),
      dialect: 'claude',
      sections: { mcpServers: ['projects', key, 'mcpServers'] },
    })),
    // In the user's own home folder, these are the user's files.
    ...ofProject.filter(({ path }) => !ofUser.some((file) => file.path === path)),
    managed,
  ];
}

/** It never fails: a file that cannot be read is listed as broken. */
export async function readForeignFiles(
  files: ForeignFile[],
): Promise<Pick<Extensions, 'declarations' | 'broken'>> {
  const broken = new Map<string, Extensions['broken'][number]>();

  const read = async ({
    sections,
    dialect,
    isForServers,
    ...origin
  }: ForeignFile): Promise<Declaration[]> => {
    try {
      const file = await readDataFile(origin.path);
      if (isForServers && file && !('mcpServers' in file.data) && Object.values(file.data).some(isLayer))
        throw brokenAt(origin.path, 1, hint('serversKey'));
      return file ? declarationIn(file, { ...origin, dialect, sections }) : [];
    } catch (error) {
      broken.set(origin.path, { ...origin, message: problemOf(error).message });
      return [];
    }
  };
  return { declarations: (await Promise.all(files.map(read))).flat(), broken: [...broken.values()] };
}

/** The declaration in one of our own config files, if it has one. */
export function ownDeclaration(file: DataFile, origin: Origin): Declaration[] {
  const sections = Object.fromEntries(SECTIONS.map((section) => [section, [section]]));
  return declarationIn(file, { ...origin, dialect: 'cairn', sections });
}

export function declarationIn(file: DataFile, { sections, ...origin }: ForeignFile): Declaration[] {
  const found = Object.entries(sections).flatMap(([section, keys]) => {
    const value = keys.reduce<unknown>((node, key) => (isLayer(node) ? node[key] : undefined), file.data);
    const isEmpty =
      value === undefined || value === null || (isLayer(value) && Object.keys(value).length === 0);
    return isEmpty ? [] : [[section, value] as const];
  });

  const lineOf: Declaration['lineOf'] = (section, keys) =>
    file.lineOf([...(sections[section] ?? []), ...keys]);
  return found.length > 0 ? [{ ...origin, ...Object.fromEntries(found), lineOf }] : [];
}

/** What the user is asked to trust in a declaration. */
export function sectionsOf(declaration: Declaration): Record<string, unknown> {
  return Object.fromEntries(
    SECTIONS.flatMap((name) => (name in declaration ? [[name, declaration[name]]] : [])),
  );
}
