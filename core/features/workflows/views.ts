import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, rmdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { settingsAt } from '../../agent/workspace-settings';
import { command, withServices } from '../../mirror/protocol';
import { realFolder } from '../../workspace/folder';
import { unlessMissing, UserError } from '../../errors/user-error';
import { moveEntry } from '../../files/move-entry';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { checkWorkflow } from './check';
import { placedNodes, workflowSchema } from './format';
import { findWorkflow, listWorkflows, saveWorkflow, folderFor, workflowFiles, type Shelves } from './library';
import { runCommands, workflowRunsView, workflowRunView } from './run-views';
import { nodeTools } from './workflow-tools';
import type { WorkflowServices } from './workflows';

const inFolder = z.object({ folder: z.string().nullable().default(null) });

const ownFile = z.enum(['project', 'user']);

const named = inFolder.extend({
  name: z.string(),
  owner: z.enum(['project', 'user', 'built-in']).optional(),
});

/** The library of workflows, and what the editor must know to draw one. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function workflowsSurface(services: WorkflowServices) {
  const { home, features } = services;
  const shelvesOf = async (folder: string | null): Promise<Shelves> => ({
    home,
    folder: folder && (await realFolder(folder)),
  });

  const commands = {
    ...runCommands(services),

    'workflow.list': command(inFolder, async ({ folder }) => listWorkflows(await shelvesOf(folder))),

    'workflow.read': command(named, async ({ folder, name, owner }) =>
      findWorkflow(await shelvesOf(folder), name, owner),
    ),

    'workflow.save': command(
      named.extend({
        owner: ownFile,
        workflow: workflowSchema,
        basis: z.string().optional(),
      }),
      async ({ folder, ...saved }) => saveWorkflow(await shelvesOf(folder), saved),
    ),

    /** Gives the id that `workflow.restore` takes. */
    'workflow.delete': command(named.extend({ owner: ownFile }), async ({ folder, owner, name }) =>
      trashWorkflow(await shelvesOf(folder), owner, name),
    ),

    'workflow.restore': command(
      inFolder.extend({ owner: ownFile, id: z.uuid() }),
      async ({ folder, owner, id }) => restoreWorkflow(await shelvesOf(folder), owner, id),
    ),

    'workflow.check': command(inFolder.extend({ workflow: workflowSchema }), async ({ folder, workflow }) => {
      const wanted = placedNodes(workflow.nodes).flatMap(({ node }) => node.tool ?? []);
      const { tools, problems } = await nodeTools(features, await settingsAt(services, folder), wanted);
      return { ...checkWorkflow(workflow, tools), problems };
    }),

    /** For the palette. A server's tools are there once its prefix is among `load`. */
    'workflow.tools': command(
      inFolder.extend({ load: z.array(z.string()).default([]) }),
      async ({ folder, load }) => {
        const { tools, ...rest } = await nodeTools(features, await settingsAt(services, folder), load);
        return {
          ...rest,
          tools: [...tools.values()].map(({ name, description }) => ({ name, description })),
        };
      },
    ),
  };
  return {
    views: withServices(services, { workflowRun: workflowRunView, workflowRuns: workflowRunsView }),
    commands,
  };
}

/** One small file is moved, and only a disk that hangs could take this long. */
const MOVE_MS = 60_000;

type Owner = 'project' | 'user';

/** Moves a workflow's file, broken or not, to the trash. Gives the id that brings it back. */
async function trashWorkflow(shelves: Shelves, owner: Owner, name: string): Promise<string> {
  const file = (await workflowFiles(shelves)).find((each) => each.owner === owner && each.name === name);
  if (!file?.path)
    throw new UserError('workflow.missing', { path: join(folderFor(owner, shelves), `${name}.yaml`) });

  const id = randomUUID();
  await mkdir(trashOf(shelves, id), { recursive: true, mode: PRIVATE_FOLDER });
  await moveEntry(file.path, join(trashOf(shelves, id), basename(file.path)), AbortSignal.timeout(MOVE_MS));
  return id;
}

/** It never replaces a file that has taken the name since. */
async function restoreWorkflow(shelves: Shelves, owner: Owner, id: string): Promise<void> {
  const trash = trashOf(shelves, id);
  const name = (await unlessMissing(readdir(trash)))?.find((each) => /\.ya?ml$/i.test(each));
  if (name === undefined) throw new UserError('library.notInTrash', { path: trash });

  const [trashed, path] = [join(trash, name), join(folderFor(owner, shelves), name)];
  if (await unlessMissing(lstat(path))) throw new UserError('library.inTheWay', { path, trashed });

  await mkdir(folderFor(owner, shelves), { recursive: true });
  await moveEntry(trashed, path, AbortSignal.timeout(MOVE_MS));
  if ((await readdir(trash)).length === 0) await rmdir(trash);
}

function trashOf({ home }: Shelves, id: string): string {
  return join(home, 'trash', 'workflows', id);
}
