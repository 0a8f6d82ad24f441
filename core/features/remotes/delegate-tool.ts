import { z } from 'zod';
import { phrase, type Phrase } from '../../../resources/translations';
import { defineTool, ToolError, type Tool } from '../../tools/tool';
import { remoteNamed, type Remote } from './remote';

/** The user is shown all of it before it goes. */
const MAX_TASK = 100_000;

const schema = z.object({
  task: z.string().trim().min(1).max(MAX_TASK).describe('All that the remote needs to know'),
  remote: z.string().trim().optional().describe('Its name, if there are several'),
  strategy: z
    .enum(['auto', 'research', 'swarm'])
    .optional()
    .describe('Shannon only. research: a report with sources; swarm: a team of agents'),
  depth: z.enum(['quick', 'standard', 'deep', 'academic']).optional().describe('For research'),
});

export type Delegation = z.infer<typeof schema>;

export function delegateTool(run: Tool<Delegation>['run']): Tool {
  return defineTool({
    name: 'cloud_delegate',
    description:
      'Delegate a task that outgrows this machine to a remote server, once a turn. It sees neither this conversation nor these files. Its result goes to the user as it is and ends your turn, so make this your last call.',
    schema,
    isRootOnly: true,
    isLasting: true,
    label: phrase('tool.cloud_delegate'),
    subject: ({ task }) => task,

    effects(args, _workspace, _session, config) {
      const { name, kind } = remoteNamed(config, args.remote);
      if (kind !== 'shannon' && (args.strategy ?? 'auto') !== 'auto')
        throw new ToolError(`${name} is a Cairn daemon, which has no strategies. Leave strategy out.`);
      return { action: { target: name, reason: phrase('remote.leaves', { name }) } };
    },

    preview: async (args, { settings, hideKeys }) => ({
      detail: hideKeys(args.task),
      summary: destinationOf(remoteNamed(settings.config, args.remote), args),
      basis: '',
    }),

    run,
  });
}

function destinationOf(
  { name, url, kind, folder, mode }: Remote,
  { strategy = 'auto', depth }: Delegation,
): Phrase[] {
  if (kind === 'shannon') {
    const how = strategy === 'research' && depth ? `${strategy}, ${depth}` : strategy;
    return [phrase('remote.toShannon', { name, url, strategy: how })];
  }
  return [
    phrase('remote.toCairn', { name, url }),
    ...(folder ? [phrase('remote.inFolder', { folder })] : []),
    ...(mode ? [phrase('remote.inMode', { mode })] : []),
  ];
}
