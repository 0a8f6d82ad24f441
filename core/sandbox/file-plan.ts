import { readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { foldersAbove, isInside } from '../files/real-path';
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
import { rulesFor, type Rule } from './rules';
import type { Confinement } from './sandbox';
import { scanHome, scanWorkspace } from './scan';
import { AGENT_FOLDERS, watchMissingControls, type MountPlaceholders } from './mount-placeholders';

/** Each is a mount, and bubblewrap takes 9,000 arguments. */
const MAX_PINNED_FOLDERS = 400;

export interface FilePlan {
  rules: Rule[];
  excludes: Order['excludes'];
  /** Call this when the process has ended. */
  tidy: () => Promise<void>;
}

/** Decides what one launch may do in the workspace, its repository and the user's home. */
export async function planFiles(
  confinement: Confinement,
  userHome: string,
  placeholders: MountPlaceholders,
): Promise<FilePlan> {
  const held = await placeholders.hold(await wantedPlaceholders(confinement));
  try {
    return await survey(confinement, userHome, held, () => placeholders.drop(held));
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
  userHome: string,
  held: string[],
  drop: () => Promise<void>,
): Promise<FilePlan> {
  const { workspace } = confinement;
  const [found, logins, repository] = await Promise.all([
    scanWorkspace(confinement),
    scanHome(userHome, confinement),
    repositoryOf(workspace),
  ]);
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
  const secrets = repository ? await unknownToGit(found.hidden, repository) : found.hidden;
  const committed = found.hidden.filter((path) => !secrets.includes(path));

  const rules = await Promise.all([
    rulesFor('write', [workspace, ...shared]),
    rulesFor('read', linked ? [linked.commonDir] : []),
    rulesFor('pin', [
      ...layouts.flatMap((layout) => layout.pinned),
      ...foldersToPin([...secrets, ...readOnly], workspace),
    ]),
    rulesFor('protect', [
      ...controls,
      ...hooks,
      ...readOnly,
      ...committed.filter((path) => confinement.isProtected(path)),
    ]),
    rulesFor('hide', [...secrets, ...logins]),
    openingsInHome(confinement),
  ]);

  // A link with a secret's name must not be able to hide the workspace, or the whole system.
  const hidesWorkspace = ({ access, path }: Rule): boolean => access === 'hide' && isInside(path, workspace);
  const excludes = repository && (await excludesFor(workspace, repository, [...secrets, ...held]));
  const setAsideIntruders = await watchMissingControls(confinement, controls);

  return {
    rules: rules.flat().filter((rule) => !hidesWorkspace(rule)),
    excludes,
    tidy: () => setAsideIntruders().finally(drop),
  };
}

/** Cairn's home is hidden as a whole, so what may be read in it is opened again, without its secrets. */
async function openingsInHome(confinement: Confinement): Promise<Rule[]> {
  const { home, workspace, readable = [] } = confinement;
  const folders = readable.filter((folder) => isInside(home, folder) && !isInside(workspace, folder));
  const opened = await rulesFor('read', folders);

  const scans = await Promise.all(
    opened.map(({ path }) => scanWorkspace({ ...confinement, workspace: path })),
  );
  return [
    ...opened,
    ...(await rulesFor(
      'hide',
      scans.flatMap(({ hidden }) => hidden),
    )),
  ];
}

/** Renaming a folder above a guarded path would take that to where the next launch does not look for it. */
function foldersToPin(guarded: string[], workspace: string): string[] {
  const folders = guarded.flatMap(foldersAbove).filter((folder) => folder.length > workspace.length);
  return [...new Set(folders)].slice(0, MAX_PINNED_FOLDERS);
}

/** Git fails when it adds a file that it cannot read or cleans a folder that it cannot remove, so it ignores these. */
async function excludesFor(
  workspace: string,
  { commonDir }: Repository,
  paths: string[],
): Promise<Order['excludes']> {
  const path = join(commonDir, 'info', 'exclude');
  const [own, [rule]] = await Promise.all([readPlainFile(path), rulesFor('read', [path])]);
  if (!own || rule?.path !== path || paths.length === 0) return undefined;

  const patterns = paths.map(
    (each) =>
      `/${relative(workspace, each)
        .replace(/[\\*?[ ]/g, '\\$&')
        .replaceAll('\n', '?')}`,
  );
  return { path, text: [own.toString(), ...patterns, ''].join('\n') };
}
