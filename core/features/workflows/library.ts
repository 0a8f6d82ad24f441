import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { problemOf, unlessMissing, UserError, type Problem } from '../../errors/user-error';
import { expandHome } from '../../files/expand-home';
import { replaceFile } from '../../files/replace-file';
import { MEGABYTE, readText } from '../../files/text-file';
import type { Workflow } from './format';

const MAX_MEGABYTES = 1;
const MAX_PER_FOLDER = 500;
const EXTENSION = /\.ya?ml$/i;

/** What the editor may name a file. One that was saved by hand can be called anything. */
export const FILE_NAME = /^(?!(con|prn|aux|nul|com\d|lpt\d)$)[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/iu;

const SAMPLES = import.meta.glob<string>('../../../resources/workflows/*.yaml', {
  query: '?raw',
  import: 'default',
  eager: true,
});

export interface WorkflowFile {
  /** Its file's name, less the extension. */
  name: string;
  owner: 'project' | 'user' | 'built-in';
  /** A built-in one has none. */
  path: string | null;
}

export interface OpenWorkflow extends WorkflowFile {
  workflow: Workflow;
  /** Identifies the text that was read, so that a save never overwrites what somebody else has written since. */
  basis: string;
}

export interface Shelves {
  home: string;
  /** The project, if there is one. */
  folder: string | null;
}

export function folderFor(owner: 'project' | 'user', { home, folder }: Shelves): string {
  if (owner === 'user') return join(home, 'workflows');
  if (folder === null) throw new UserError('workflow.needsFolder', {}, 'folder');
  return join(folder, '.cairn', 'workflows');
}

/** The project's, then the user's, then the samples. Of two with one name, the first is meant. */
export function workflowFiles(shelves: Shelves): Promise<WorkflowFile[]> {
  return firstFiles(shelves, MAX_PER_FOLDER);
}

async function firstFiles(shelves: Shelves, perFolder: number): Promise<WorkflowFile[]> {
  const filesOf = async (owner: 'project' | 'user'): Promise<WorkflowFile[]> => {
    const folder = folderFor(owner, shelves);
    const names = ((await unlessMissing(readdir(folder))) ?? []).filter((name) => EXTENSION.test(name));
    return names
      .sort()
      .slice(0, perFolder)
      .map((name) => ({ name: nameOf(name), owner, path: join(folder, name) }));
  };

  const hasOwn = shelves.folder !== null && folderFor('project', shelves) !== folderFor('user', shelves);
  return [
    ...(hasOwn ? await filesOf('project') : []),
    ...(await filesOf('user')),
    ...Object.keys(SAMPLES).map((key): WorkflowFile => ({
      name: nameOf(key),
      owner: 'built-in',
      path: null,
    })),
  ];
}

/** One that is broken is listed too, with what is wrong, and so is the first that a full folder has no room for. */
export async function listWorkflows(
  shelves: Shelves,
): Promise<(WorkflowFile & Pick<Workflow, 'title' | 'description'> & { problem?: Problem })[]> {
  const entries = [];
  const counts = { project: 0, user: 0, 'built-in': 0 };

  for (const file of await firstFiles(shelves, MAX_PER_FOLDER + 1)) {
    if (++counts[file.owner] > MAX_PER_FOLDER) {
      const { problem } = new UserError('workflow.tooMany', { limit: MAX_PER_FOLDER });
      entries.push({ ...file, problem });
      continue;
    }

    const about = await openWorkflow(file).then(
      ({ workflow: { title, description } }) => ({ title, description }),
      (error: unknown) => ({ problem: problemOf(error) }),
    );
    entries.push({ ...file, ...about });
  }
  return entries;
}

export async function findWorkflow(...wanted: Parameters<typeof locateWorkflow>): Promise<OpenWorkflow> {
  return openWorkflow(await locateWorkflow(...wanted));
}

/** Finds a workflow by its name, or by its file's path from the project. */
export async function locateWorkflow(
  shelves: Shelves,
  wanted: string,
  owner?: WorkflowFile['owner'],
): Promise<WorkflowFile> {
  const path = expandHome(wanted);
  if (isPath(wanted) && (shelves.folder !== null || isAbsolute(path)))
    return { name: nameOf(path), owner: 'project', path: resolve(shelves.folder ?? '', path) };

  const files = (await workflowFiles(shelves)).filter((file) => file.owner === (owner ?? file.owner));
  const found = files.find(({ name }) => name === wanted) ?? files.find(({ name }) => isSame(name, wanted));
  if (!found)
    throw new UserError('workflow.unknown', {
      name: wanted,
      names: files.map(({ name }) => name).join(', '),
    });
  return found;
}

/** With no `basis` it is a new file, and must not replace one. */
export async function saveWorkflow(
  shelves: Shelves,
  {
    name,
    owner,
    workflow,
    basis,
  }: { name: string; owner: 'project' | 'user'; workflow: Workflow; basis?: string },
): Promise<OpenWorkflow> {
  const namesakes = (await workflowFiles(shelves)).filter(
    (file) => file.owner === owner && isSame(file.name, name),
  );
  const present = namesakes.find((file) => file.name === name) ?? namesakes[0];
  if (!present && !FILE_NAME.test(name)) throw new UserError('workflow.badName');

  const path = present?.path ?? join(folderFor(owner, shelves), `${name}.yaml`);
  const before = await readText(path, MAX_MEGABYTES);
  if (before !== undefined && basisOf(before) !== basis)
    throw new UserError(basis === undefined ? 'workflow.exists' : 'workflow.changed', { path });

  const text = (await import('./workflow-file')).formatWorkflow(workflow, before);
  if (Buffer.byteLength(text) > MAX_MEGABYTES * MEGABYTE)
    throw new UserError('workflow.tooLarge', { megabytes: MAX_MEGABYTES });
  await replaceFile(path, text);
  return { name: nameOf(path), owner, path, workflow, basis: basisOf(text) };
}

async function openWorkflow(file: WorkflowFile): Promise<OpenWorkflow> {
  const { name, path } = file;
  const text = path
    ? await readText(path, MAX_MEGABYTES)
    : SAMPLES[`../../../resources/workflows/${name}.yaml`];
  if (text === undefined) throw new UserError('workflow.missing', { path: path ?? name });

  const { parseWorkflow } = await import('./workflow-file');
  return { ...file, workflow: parseWorkflow(text, path ?? name), basis: basisOf(text) };
}

export function isPath(wanted: string): boolean {
  return EXTENSION.test(wanted);
}

export function nameOf(path: string): string {
  return basename(path).replace(EXTENSION, '');
}

export function isSame(a: string, b: string): boolean {
  return a.normalize().toLowerCase() === b.normalize().toLowerCase();
}

function basisOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}
