import { basename } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import type { Environment } from '../../config/home';
import { nameIndex } from '../../agent/name-index';
import { UserError } from '../../errors/user-error';
import type { Effects } from '../../permissions/effects';
import type { Session } from '../../session/session';
import { defineTool, ToolError, type Tool, type ToolContext, type ToolResult } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';
import { loadAgentTypes } from './agent-files';
import { BUILT_IN_TYPES, type AgentType } from './agent-types';
import { delegate, type DelegationServices } from './delegation';
import type { ExtensionState } from '../../agent/extension-state';
import { isSubagent, notify, perTurn, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import type { WorkspaceSettings } from '../../agent/workspace-settings';

/** Each has a whole step limit of its own, so their number is what bounds a turn. */
const MAX_PER_TURN = 50;

const MAX_TITLE = 80;

/** Our name for the default type, and Claude Code's. */
const GENERAL = ['general', 'general-purpose'];

const READ_ONLY = 'Mode: read-only. Whatever would change something is denied.';

const argsSchema = z.object({
  description: z.string().trim().min(1).describe('The task in a few words, for the user'),
  prompt: z.string().trim().min(1).describe('The whole task: it has not seen this conversation'),
  subagent_type: z.string().trim().optional(),
});

/** The `agent` tool, the types that it offers, and what a subagent's own turn lacks. */
export class Subagents implements Feature {
  readonly tools: Tool[] = [
    defineTool({
      name: 'agent',
      description: `Hand a task to a subagent with its own context, and get its report. Calls made together run in parallel. Types: ${listOf(BUILT_IN_TYPES)}.`,
      schema: argsSchema,
      isListed: true,
      isParallel: true,
      isRootOnly: true,
      label: phrase('tool.agent'),
      subject: ({ description }) => description,
      effects: ({ subagent_type: type }) => agentEffects(type),
      run: (args, context) => this.run(args, context),
    }),
  ];

  private readonly running = new Map<Session, Turn>();
  private readonly reported = new WeakMap<Session, Set<string>>();
  private readonly stateOf = perTurn((turn) => ({
    catalog: loadAgentTypes(this.services, turn),
    started: 0,
  }));

  constructor(private readonly services: DelegationServices & { home: string; env: Environment }) {}

  offers({ delegation }: Turn, tool: Tool): boolean {
    return delegation?.allows(tool) ?? true;
  }

  async notes(turn: Turn): Promise<Record<string, string>> {
    // The usual note on plan mode asks for a plan to be put to the user, which a subagent cannot do.
    if (turn.delegation && turn.session.state.mode === 'plan') return { mode: READ_ONLY };
    if (isSubagent(turn)) return {};

    const { types } = await this.stateOf(turn).catalog;
    const own = [...types.values()].filter((type) => !BUILT_IN_TYPES.includes(type));
    if (own.length === 0 && !turn.conversation.notes.agents) return {};
    return {
      agents: `More values of subagent_type for the agent tool:\n${nameIndex(own, turn.window) || 'none'}`,
    };
  }

  /** A broken file is reported once in a session, and not at each of its turns. */
  async beforeRequest(turn: Turn): Promise<void> {
    if (isSubagent(turn)) return;
    this.running.set(turn.session, turn);

    const reported = this.reported.get(turn.session) ?? new Set();
    this.reported.set(turn.session, reported);

    for (const { message: problem } of (await this.stateOf(turn).catalog).problems) {
      if (!reported.has(JSON.stringify(problem))) notify(turn, 'warning', problem);
      reported.add(JSON.stringify(problem));
    }
  }

  async inspect(settings: WorkspaceSettings): Promise<ExtensionState[]> {
    const { types, problems } = await loadAgentTypes(this.services, settings);
    const kind = 'agent';

    return [
      ...problems.map(({ origin, message: detail }): ExtensionState => ({
        kind,
        name: basename(origin.path),
        origin,
        status: 'failed',
        detail,
      })),
      ...[...types.values()].map(
        ({ name, description, unhonoured, origin = { owner: 'built-in', path: '' } }): ExtensionState => ({
          kind,
          name,
          description,
          origin,
          status: 'ready',
          unhonoured,
        }),
      ),
    ];
  }

  afterTurn({ session }: Turn): void {
    this.running.delete(session);
  }

  private async run(args: z.infer<typeof argsSchema>, context: ToolContext): Promise<ToolResult> {
    const { session, ids, hideKeys } = context;
    const parent = this.running.get(session);
    if (!parent) throw new Error('A subagent was asked for outside a turn');

    const state = this.stateOf(parent);
    const type = findType((await state.catalog).types, args.subagent_type || 'general');
    if (state.started++ >= MAX_PER_TURN)
      throw new ToolError(`A turn can start ${MAX_PER_TURN} subagents. Do the rest yourself.`);

    const title = clip(hideKeys(args.description).replace(/\s+/g, ' '), MAX_TITLE);
    // A subagent that is slow to stop can outlast this turn, and still writes its cost to this log.
    return session.withLock(() => delegate(parent, { type, title, prompt: args.prompt, ids }, this.services));
  }
}

/** Each of a subagent's own calls passes the gate. */
export function agentEffects(type: string | undefined): Effects {
  return { names: !type || GENERAL.includes(type.toLowerCase()) ? GENERAL : [type] };
}

export function findType(types: Map<string, AgentType>, written: string): AgentType {
  const name = written.toLowerCase();
  const type = types.get(name) ?? (GENERAL.includes(name) ? types.get('general') : undefined);
  if (type) return type;

  const known = [...types.keys()].join(', ');
  throw new UserError('subagent.unknownType', { name: clip(written, MAX_TITLE), known });
}

function listOf(types: AgentType[]): string {
  return types.map(({ name, description }) => `${name} (${description})`).join('; ');
}
