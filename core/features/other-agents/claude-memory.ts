import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Phrase } from '../../../resources/translations';
import { loadablePath, namesIn } from '../../agent/instruction-folders';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import { agentHomesOf, userHomeOf } from '../../config/home';
import { deciding } from '../../config/other-agents/choices';
import { problemOf, UserError } from '../../errors/user-error';
import { isInside, realLocation } from '../../files/real-path';
import { readText } from '../../files/text-file';
import type { PolicySources } from '../../permissions/folder-policy';
import { repositoryOf } from '../../sandbox/git-layout';
import { instructionFoldersIn } from '../instructions';

/** Claude Code loads as much of the index. */
const MAX_LINES = 200;
const MAX_MEGABYTES = 1;

/** It cuts a longer folder name here, and adds a hash of its own. */
const MAX_NAME = 200;

export interface ClaudeMemory {
  /** A real path. */
  folder: string;
  /** Its notes, apart from the index. */
  notes: string[];
  /** The start of `MEMORY.md`, unless it is turned off or cannot be read. */
  index?: string;
  offIn?: string;
  problem?: Phrase;
}

export async function findClaudeMemory(
  settings: WorkspaceSettings,
  sources: PolicySources,
): Promise<ClaudeMemory | undefined> {
  const given = await memoryFolder(settings, sources);
  const names = given ? await namesIn(given) : [];
  if (!given || !names.includes('MEMORY.md')) return undefined;

  const folder = await realLocation(given);
  const memory = { folder, notes: names.filter((name) => name.endsWith('.md') && name !== 'MEMORY.md') };
  const switched = deciding(settings.extensions, 'claude', ({ choices }) => choices.readsMemory);
  if (switched?.choices.readsMemory === false) return { ...memory, offIn: switched.path };

  try {
    const path = join(folder, 'MEMORY.md');
    const real = await loadablePath(path, 'user', await instructionFoldersIn(settings, sources));
    // The whole folder is opened for reading.
    const isTooWide = [sources.home, await realLocation(userHomeOf(sources.env))].some((home) =>
      isInside(folder, home),
    );
    if (!real || isTooWide) throw new UserError('instructions.withheld', { path });

    const lines = ((await readText(real, MAX_MEGABYTES)) ?? '').split(/\r?\n/);
    return { ...memory, index: lines.slice(0, MAX_LINES).join('\n').trim() };
  } catch (error) {
    return { ...memory, problem: problemOf(error).message };
  }
}

/** A repository's subfolders and worktrees all share the memory of its main checkout. */
async function memoryFolder(
  settings: WorkspaceSettings,
  sources: PolicySources,
): Promise<string | undefined> {
  const { folder, extensions } = settings;
  const { env } = sources;
  const chosen = deciding(extensions, 'claude', ({ powers }) => powers.autoMemoryDirectory)?.powers
    .autoMemoryDirectory;
  const path = chosen?.replace(/^~(?=[/\\])/, () => userHomeOf(env));
  if (path && isAbsolute(path)) return path;

  const projects = join(agentHomesOf(env).claude, 'projects');
  const names = folder === null ? [] : await namesIn(projects);
  if (folder === null || names.length === 0) return undefined;

  const { root } = await instructionFoldersIn(settings, sources);
  const repository = await repositoryOf(root);
  const wanted = (
    repository && basename(repository.commonDir) === '.git' ? dirname(repository.commonDir) : root
  ).replace(/[^a-z\d]/gi, '-');
  const isCut = wanted.length > MAX_NAME;
  const [name, rival] = names.filter((each) =>
    isCut ? each.startsWith(`${wanted.slice(0, MAX_NAME)}-`) : each === wanted,
  );
  return name && !rival ? join(projects, name, 'memory') : undefined;
}
