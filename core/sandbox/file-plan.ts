import { readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { loginsIn } from '../config/git-helpers';
import { foldersAbove, insideAny, isInside } from '../files/real-path';
import type { Order } from './backend';
import {
  chosenHooks,
  controlsOf,
  foldersForCommit,
  readPlainFile,
  repositoryOf,
  unknownToGit,
  type Repository,
} from './git-layout';
import type { GitStores } from './git-stores';
import { rulesFor, type Rule } from './rules';
import type { Confinement } from './sandbox';
import type { Scanner } from './scan';
import { AGENT_FOLDERS, type MountPlaceholders } from './mount-placeholders';
import { watchMissingControls } from './set-aside';

export interface FilePlan {
  rules: Rule[];
  standIns: Order['standIns'];
  /** Call this when the process has ended. It gives the files that it set aside. */
  tidy: () => Promise<string[]>;
}

/** What an engine's launches share, so that each does not search anew. */
export interface Finders {
  scanner: Scanner;
  stores: GitStores;
}

/** Decides what one launch may do in a working folder and its repository. */
export async function planFiles(
  confinement: Confinement,
  finders: Finders,
  placeholders: MountPlaceholders,
): Promise<FilePlan> {
  // Where nothing can be written, whatever appears is the user's, and no placeholder need stand in their folder.
  if (confinement.readOnly?.includes(confinement.workspace))
    return { ...(await survey(confinement, finders, [], async () => {})), tidy: async () => [] };

  const held = await placeholders.hold([
    ...(await wantedPlaceholders(confinement)),
    ...(confinement.stateFolders ?? []),
  ]);
  try {
    return await survey(confinement, finders, held, () => placeholders.drop(held));
  } catch (error) {
    await placeholders.drop(held);
    throw error;
  }
}

async function wantedPlaceholders(confinement: Confinement): Promise<string[]> {
  const { workspace } = confinement;

  // `git clone` and project generators refuse a folder that is not empty.
  if ((await readdir(workspace)).every((name) => name === '.git')) return [];
  return AGENT_FOLDERS.map((name) => join(workspace, name)).filter((path) => confinement.isProtected(path));
}

async function survey(
  confinement: Confinement,
  { scanner, stores }: Finders,
  held: string[],
  drop: () => Promise<void>,
): Promise<FilePlan> {
  const { workspace } = confinement;
  const scan = (): ReturnType<Scanner['scan']> => scanner.scan(workspace, confinement);
  const [found, repository] = await Promise.all([scan(), repositoryOf(workspace)]);
  const linked = repository && repository.gitDir !== repository.commonDir ? repository : undefined;

  const layouts = await Promise.all(
    [...found.repositories, ...(linked ? [linked.gitDir] : [])].map(controlsOf),
  );
  const controls = [...found.protected, ...layouts.flatMap((layout) => layout.controls)];
  const isOpen = (dotGit: string): boolean => confinement.opensRepository?.(dotGit) ?? false;
  const mayCommit = !confinement.sparesRepository && isOpen(join(workspace, '.git'));
  const shared = linked && mayCommit ? await foldersForCommit(linked) : [];
  const readOnly = [
    ...found.repositories.filter((dotGit) => !isOpen(dotGit)),
    ...(confinement.readOnly ?? []).filter((path) => isInside(workspace, path)),
  ];
  const hooks = repository ? await chosenHooks(workspace, repository) : [];
  const secrets =
    repository && confinement.runsOnlyGit ? await unknownToGit(found.hidden, repository) : found.hidden;
  const committed = found.hidden.filter((path) => !secrets.includes(path));

  const rules = await Promise.all([
    rulesFor('write', [workspace, ...shared, ...found.reopened.filter((path) => !insideAny(readOnly)(path))]),
    rulesFor('read', linked ? [linked.commonDir] : []),
    rulesFor('pin', [
      ...layouts.flatMap((layout) => layout.pinned),
      ...(confinement.stateFolders ?? []),
      ...foldersToPin([...secrets, ...readOnly], workspace),
    ]),
    rulesFor('protect', [
      ...controls,
      ...hooks,
      ...readOnly,
      ...committed.filter((path) => confinement.isProtected(path)),
    ]),
    rulesFor('hide', secrets),
    stores.rulesFor(found, confinement),
  ]);

  // A link with a secret's name must not be able to hide the workspace, or the whole system.
  const hidesWorkspace = ({ access, path }: Rule): boolean => access === 'hide' && isInside(path, workspace);
  const standIns = repository
    ? [
        ...(await excludesFor(workspace, repository, [...secrets, ...held])),
        ...(await withoutLogins(repository)),
      ]
    : [];
  const setAsideIntruders = await watchMissingControls(confinement, controls, async () =>
    (await scan()).repositories.filter((dotGit) => !found.repositories.includes(dotGit)),
  );

  return {
    rules: rules.flat().filter((rule) => !hidesWorkspace(rule)),
    standIns,
    tidy: () => setAsideIntruders().finally(drop),
  };
}

/** Renaming a folder above a guarded path would take that to where the next launch does not look for it. */
function foldersToPin(guarded: string[], workspace: string): string[] {
  const folders = guarded.flatMap(foldersAbove).filter((folder) => folder.length > workspace.length);
  return [...new Set(folders)];
}

/** Git fails when it adds a file that it cannot read or cleans a folder that it cannot remove, so it ignores these. */
async function excludesFor(
  workspace: string,
  { commonDir }: Repository,
  paths: string[],
): Promise<Order['standIns']> {
  const path = join(commonDir, 'info', 'exclude');
  const [own, [rule]] = await Promise.all([readPlainFile(path), rulesFor('read', [path])]);
  if (!own || rule?.path !== path || paths.length === 0) return [];

  const patterns = paths.map(
    (each) =>
      `/${relative(workspace, each)
        .replace(/[\\*?[ ]/g, '\\$&')
        .replaceAll('\n', '?')}`,
  );
  return [{ path, text: [own.toString(), ...patterns, ''].join('\n') }];
}

async function withoutLogins({ commonDir }: Repository): Promise<Order['standIns']> {
  const path = join(commonDir, 'config');
  const config = (await readPlainFile(path))?.toString() ?? '';
  const text = loginsIn(config).reduce((rest, login) => rest.replaceAll(login, ''), config);
  return text === config ? [] : [{ path, text }];
}
