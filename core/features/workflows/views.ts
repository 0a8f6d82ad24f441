import { z } from 'zod';
import { settingsAt } from '../../agent/workspace-settings';
import { command, withServices } from '../../mirror/protocol';
import { realFolder } from '../../workspace/folder';
import { checkWorkflow } from './check';
import { placedNodes, workflowSchema } from './format';
import { findWorkflow, listWorkflows, saveWorkflow, type Shelves } from './library';
import { WorkflowMover } from './move-workflow';
import { runCommands, workflowRunsView, workflowRunView } from './run-views';
import { nodeTools } from './workflow-tools';
import type { ScheduleList, WorkflowServices } from './workflows';

const inFolder = z.object({ folder: z.string().nullable().default(null) });

const ownFile = z.enum(['project', 'user']);

const named = inFolder.extend({
  name: z.string(),
  owner: z.enum(['project', 'user', 'built-in']).optional(),
});

const own = named.extend({ owner: ownFile });

/** The library of workflows, and what the editor must know to draw one. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function workflowsSurface(services: WorkflowServices, schedules: ScheduleList) {
  const { home, features } = services;
  const shelvesOf = async (folder: string | null): Promise<Shelves> => ({
    home,
    folder: folder && (await realFolder(folder)),
  });
  const moverIn = async (folder: string | null): Promise<WorkflowMover> =>
    new WorkflowMover(services, schedules, await shelvesOf(folder));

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

    'workflow.schedules': command(own, async ({ folder, ...file }) =>
      (await (await moverIn(folder)).schedulesOf(file)).map(({ id, name }) => ({ id, name })),
    ),

    'workflow.rename': command(own.extend({ to: z.string() }), async ({ folder, to, ...file }) =>
      (await moverIn(folder)).rename(file, to),
    ),

    /** `schedules` are those that may be deleted with it. Gives the id that `workflow.restore` takes. */
    'workflow.delete': command(
      own.extend({ schedules: z.array(z.string()).default([]) }),
      async ({ folder, schedules: agreed, ...file }) => (await moverIn(folder)).trash(file, agreed),
    ),

    'workflow.restore': command(
      inFolder.extend({ owner: ownFile, id: z.uuid() }),
      async ({ folder, owner, id }) => (await moverIn(folder)).restore(owner, id),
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
