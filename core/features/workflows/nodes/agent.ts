import { z } from 'zod';
import { phrase } from '../../../../resources/translations';
import { loadAgentTypes, delegate, type Task, agentEffects, findType } from '../../subagents';
import type { Turn } from '../../../agent/turn';
import { defineTool, type Tool } from '../../../tools/tool';
import type { Steps } from '../steps';
import type { WorkflowServices } from '../workflows';
import { outputShape } from './output-shape';

/** It has the name and the arguments of the model's own tool, so that rules and hooks for that hold here too. */
export function agentTool(turn: Turn, steps: Steps, services: WorkflowServices): Tool {
  let catalog: ReturnType<typeof loadAgentTypes> | undefined;

  return defineTool({
    name: 'agent',
    description: 'Hand a task to a subagent.',
    schema: z.object({
      description: z.string(),
      prompt: z.string().trim().min(1),
      subagent_type: z.string().trim(),
      outputs: z.record(z.string(), z.unknown()).default({}),
    }),
    isParallel: true,
    label: phrase('tool.agent'),
    subject: ({ description }) => description,
    effects: ({ subagent_type: type }) => agentEffects(type),

    async run({ description: title, prompt, subagent_type: wanted, outputs }, { session, ids }) {
      const call = steps.callOf(ids.call);
      const type = findType((await (catalog ??= loadAgentTypes(services, turn))).types, wanted);
      const outputSchema = Object.keys(outputs).length > 0 ? await outputShape(outputs, title) : undefined;

      const listener: Task['listener'] = (event) => {
        if (event.type === 'call.asked' || event.type === 'call.answered')
          call.onAsking(event.type === 'call.asked');
        if (event.type === 'call.finished')
          for (const path of Object.keys(event.seen ?? {}))
            call.seen[event.diff ? 'writes' : 'reads'].add(path);
      };
      const task = { type, title, prompt, ids, options: { outputSchema }, listener };
      const run = (): ReturnType<typeof delegate> => delegate(turn, task, services);

      // A subagent that is slow to stop can outlast this turn, and still writes its cost and its changes to these logs.
      return session.root.withLock(() => session.withLock(run));
    },
  });
}
