import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import { isSubagent, perTurn, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import type { RanCall } from '../../agent/call-hooks';
import type { Services } from '../../agent/services';
import type { RunnerServices } from '../../agent/turn-runner';
import type { Session } from '../../session/session';
import { defineTool } from '../../tools/tool';
import type { workflowsSurface } from './views';

export type WorkflowServices = RunnerServices & Pick<Services, 'sessions' | 'shells' | 'questions' | 'turns'>;

export interface ScheduleUse {
  id: string;
  name: string;
  folder: string | null;
  action: { prompt: string } | { workflow: string };
}

/** What workflows need of schedules. That feature imports this one, so it is passed in. */
export interface ScheduleList {
  open(): Promise<{
    list(): Promise<ScheduleUse[]>;
    followWorkflow(id: string, workflow: string): Promise<unknown>;
    remove(id: string): Promise<unknown>;
  }>;
}

const TOPIC = 'workflows';

/** The agent's way to run a workflow, and Continue's way to resume one. All the rest loads on first use. */
export function workflows(
  services: WorkflowServices,
  schedules: ScheduleList,
): Feature & { surface(): Promise<ReturnType<typeof workflowsSurface>> } {
  const turnOfCall = new WeakMap<RanCall['ids'], Turn>();
  const withWorkflows = new WeakSet<Session>();
  const indexFor = perTurn((turn) => indexOf(turn, services.home));

  const tool = defineTool({
    name: 'run_workflow',
    description: "Run one of the user's saved workflows, and get its outputs. A wrong name lists them.",
    schema: z.object({
      name: z.string().trim().min(1).max(200),
      inputs: z.record(z.string(), z.unknown()).default({}),
    }),
    // So neither a tool node nor an agent node can call it.
    isRootOnly: true,
    isSetUp: (_, session) => withWorkflows.has(session),
    label: phrase('tool.run_workflow'),
    subject: ({ name }) => name,
    // Each of its nodes' calls passes the gate.
    effects: ({ name }) => ({ names: [name] }),

    async run(args, { ids }) {
      const turn = turnOfCall.get(ids);
      if (!turn) throw new Error('A workflow was asked for outside the tool pipeline');
      return (await import('./for-agent')).runForAgent(services, turn, ids, args);
    },
  });

  return {
    tools: [tool],
    surface: async () => (await import('./views')).workflowsSurface(services, schedules),

    beforeCall(turn, called, _args, ids) {
      if (called === tool) turnOfCall.set(ids, turn);
      return undefined;
    },

    async notes(turn): Promise<Record<string, string>> {
      const index = isSubagent(turn) ? '' : await indexFor(turn);
      if (index) withWorkflows.add(turn.session);
      else withWorkflows.delete(turn.session);

      if (!index && !(TOPIC in turn.conversation.notes)) return {};
      return { [TOPIC]: `Workflows for ${tool.name}:\n${index || 'none'}` };
    },

    async continues(turn) {
      if (!turn.session.state.workflow) return undefined;

      const record = await (await import('./run-record')).recordOf(turn.session);
      if (!record?.isOpen) return undefined;
      return (await (await import('./start-workflow')).resumedTurn(services, turn, record)).script;
    },
  };
}

/** Most people have no workflows, and their turns load nothing. */
async function indexOf(turn: Turn, home: string): Promise<string> {
  const folder = turn.extensions.isTrusted ? turn.folder : null;
  const paths = [join(home, 'workflows'), ...(folder ? [join(folder, '.cairn', 'workflows')] : [])];
  const found = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  if (!found.some(Boolean)) return '';

  // A folder that cannot be read is reported to whoever lists it, and must not fail every turn.
  return (await import('./for-agent')).workflowIndex({ home, folder }, turn.window).catch(() => '');
}
