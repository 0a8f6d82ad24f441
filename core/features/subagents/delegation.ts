import role from '../../../resources/prompts/subagent.md?raw';
import { translate } from '../../../resources/translations';
import type { Config, Mode, ModelChoice } from '../../config/schema';
import { parseJson } from '../../model/json';
import { textOf } from '../../model/protocol';
import type { EventOf, TurnEnd } from '../../session/events';
import type { Session } from '../../session/session';
import { continuesReply } from '../../session/turn-summary';
import type { Listener } from '../../session/session-log';
import type { Tool, ToolContext, ToolResult } from '../../tools/tool';
import { allowsTool, denyRulesOf, type AgentType } from './agent-types';
import { narrowerMode } from '../../permissions/policy';
import type { Turn, TurnOptions } from '../../agent/turn';
import type { Services } from '../../agent/services';

export type DelegationServices = Pick<Services, 'sessions' | 'shells' | 'turns'>;

export interface Task {
  type: AgentType;
  title: string;
  prompt: string;
  /** The parent's call that waits for it. */
  ids: ToolContext['ids'];
  /** One with a script is no model, and has all of its parent's settings and tools. */
  options?: Pick<TurnOptions, 'outputSchema' | 'script'>;
  /** Hears the events of its session. */
  listener?: Listener;
}

/** Runs one subagent to its end, in a session of its own, and gives its report. */
export async function delegate(parent: Turn, task: Task, services: DelegationServices): Promise<ToolResult> {
  const { sessions, shells } = services;
  const { state, log } = parent.session;
  const { type, title, prompt, ids, options, listener } = task;

  const child = await sessions.createChild(parent.session.root, {
    title,
    // The session's folder may have changed since this turn began.
    workspace: state.workspace === null ? null : parent.workspace,
    mode: narrowerMode(state.mode, type.mode),
    model: options?.script ? state.model : modelFor(parent, type),
    effort: state.effort,
  });
  log.append({ type: 'agent.started', ...ids, session: child.id, kind: type.name });

  const delegation = {
    parent,
    ids,
    kind: type.name,
    config: options?.script ? parent.config : configFor(parent.config, type),
    allows: ({ name, replaces = name, isRootOnly }: Tool) =>
      options?.script !== undefined || (!isRootOnly && allowsTool(type, replaces)),
  };

  return child.withLock(async () => {
    const lastWords = followWords(child);
    const unlinks = [
      followMode(parent.session, child, type.mode),
      onSpent(child, (spent) => log.append({ type: 'agent.spent', ...ids, ...spent })),
    ];
    if (listener) unlinks.push(child.log.subscribe(listener));

    try {
      const { ended } = await services.turns.start(child, prompt, [], { ...options, delegation });
      return resultOf(await ended, lastWords());
    } finally {
      for (const unlink of unlinks) unlink();
      await shells.end(child.id);
    }
  });
}

function configFor(config: Config, type: AgentType): Config {
  const { systemPrompt, maxSteps, routing, permissions } = config;

  return {
    ...config,
    systemPrompt: [systemPrompt, role.trim(), type.prompt].filter(Boolean).join('\n\n'),
    maxSteps: Math.min(maxSteps, type.maxSteps ?? Infinity),
    routing: type.model === 'inherit' ? { ...routing, subagent: { fallbacks: [] } } : routing,
    permissions: {
      ...permissions,
      ask: [...permissions.ask, ...(type.ask ?? [])],
      deny: [...permissions.deny, ...denyRulesOf(type)],
    },
  };
}

/** With none of its own, a subagent is routed by its scenario. */
function modelFor({ config, session }: Turn, { model }: AgentType): ModelChoice | null {
  const parents = session.state.model;
  if (model === 'inherit') return parents;
  if (model) return { provider: model.provider ?? parents?.provider, model: model.model };
  return config.routing.subagent.model ? null : parents;
}

/** Keeps a subagent's mode at its parent's, or at its type's where that is stricter. */
export function followMode(parent: Session, child: Session, atMost?: Mode): () => void {
  const update = (): void => {
    const mode = narrowerMode(parent.state.mode, atMost);
    if (mode !== child.state.mode) child.log.append({ type: 'session.changed', mode });
  };

  update();
  return parent.log.subscribe((event) => event.type === 'session.changed' && update());
}

/** Hears of each request that a session pays for, its subagents' included. */
export function onSpent(
  child: Session,
  listener: (spent: Pick<EventOf<'agent.spent'>, 'provider' | 'model' | 'usage' | 'cost'>) => void,
): () => void {
  return child.log.subscribe((event) => {
    if (event.type !== 'step.replied' && event.type !== 'aside.replied' && event.type !== 'agent.spent')
      return;
    if (event.type === 'step.replied' && event.isScripted) return;

    const { provider = '', model = '' } =
      (event.type === 'step.replied' ? child.state.lastStep : event) ?? {};
    listener({ provider, model, usage: event.usage, cost: event.cost });
  });
}

/** Gives a way to read the latest thing that a subagent has said, whole also where it came in pieces. */
function followWords(child: Session): () => string {
  let words = '';
  let isToBeContinued = false;

  child.log.subscribe((event) => {
    if (event.type === 'step.replied') words = (isToBeContinued ? words : '') + textOf(event.blocks) || words;
    isToBeContinued = continuesReply(event, isToBeContinued);
  });
  return () => words.trim();
}

function resultOf({ outcome, problem, output }: TurnEnd, words: string): ToolResult {
  if (outcome === 'answered') return { output: words || (output ?? ''), data: output && parseJson(output) };

  const said = words ? `Its last words: ${words}\n` : '';
  if (outcome === 'stopped') return { output: `${said}The user stopped the subagent.`, isStopped: true };

  const why = problem ? translate('en', problem.message) : outcome;
  return {
    output: `${said}The subagent did not finish, and what it has changed stays changed. ${why}`,
    isError: true,
    problem,
  };
}
