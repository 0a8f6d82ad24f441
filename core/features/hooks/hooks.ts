import { join } from 'node:path';
import { phrase, type Phrase } from '../../../resources/translations';
import type { ExtensionState } from '../../agent/extension-state';
import { LastFailures } from '../../agent/programs/last-failures';
import { ancestorsOf, notify, perTurn, type Turn } from '../../agent/turn';
import type { CallReview, RanCall } from '../../agent/call-hooks';
import type { CompactionCause, CompactionObserver } from '../compaction';
import type { Feature } from '../../agent/feature';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import { UserError } from '../../errors/user-error';
import { callsOf, textOf, type Reply } from '../../model/protocol';
import type { CallOutcome, TurnEnd } from '../../session/events';
import type { Session } from '../../session/session';
import type { Tool, ToolResult } from '../../tools/tool';
import type { ExtensionServices, Services } from '../../agent/services';
import { fireOnCall } from './call-firing';
import type { HookEvent } from './hook-events';
import { needsOf } from './hook-program';
import { HookRunner, type Outcome, type Scene } from './hook-runner';
import { activeHooks, hookStates } from './hook-states';
import { SessionStarts } from './session-starts';
import { SessionWatch, type WatchServices } from './session-watch';
import { WakeUps } from './wake-ups';

/** In a row, with no call in between. A Stop hook that ignores `stop_hook_active` would otherwise spend the whole step limit. */
const MAX_SENT_BACK = 8;

interface TurnState {
  /** Set once a hook has said `continue: false`. */
  halted?: Phrase;
  /** How often a Stop hook has sent the model back since its last call, and whether one has at all. */
  sentBack: number;
  wasSentBack?: boolean;
  /** A hook that fails at every call is reported once in a turn. */
  warned: Set<string>;
}

/** Attaches the user's hooks to the loop. List it after every check on a reply, so that Stop sees only real answers. */
export class Hooks implements Feature, CompactionObserver {
  readonly stage = 'hooks';
  private readonly failures: LastFailures;
  private readonly runner: HookRunner;
  private readonly starts: SessionStarts;
  private readonly watch: SessionWatch;
  private readonly wakeUps: WakeUps;

  private readonly stateOf = perTurn((): TurnState => ({ sentBack: 0, warned: new Set() }));

  /** For the model. A note may not come between a reply's calls and their results, so these wait for a request. */
  private readonly unsaid = new WeakMap<Session, string[]>();

  constructor(
    private readonly services: ExtensionServices & WatchServices & Pick<Services, 'turns'>,
    outlivesTurns: boolean,
  ) {
    this.wakeUps = new WakeUps(services, outlivesTurns);
    this.failures = new LastFailures(join(services.home, 'hook-failures.json'));
    this.runner = new HookRunner(services, this.failures, ({ settings, session }, signal) => ({
      ...this.watch.sceneOf(settings, session, signal),
      tellModel: (text) => this.keep(session, text),
      wake: (text) => {
        this.keep(session.root, text);
        this.wakeUps.wake(session.root);
      },
    }));
    this.starts = new SessionStarts(this.runner, services);
    this.watch = new SessionWatch(this.runner, services);
  }

  async inspect(settings: WorkspaceSettings): Promise<ExtensionState[]> {
    return hookStates(settings, await this.failures.all(), (hook) => needsOf(hook, settings, this.services));
  }

  beforeTurn(turn: Turn): Promise<void> {
    this.watch.see(turn);
    this.wakeUps.beforeTurn(turn);
    return this.starts.beforeTurn(turn);
  }

  async beforeMessage(turn: Turn, prompt: string): Promise<void> {
    const hooks = activeHooks(turn, 'UserPromptSubmit');
    if (hooks.length === 0) return;

    // What the hooks add belongs to the message, and goes only if that does.
    const { session, signal } = turn;
    const hasBegun = session.state.turn === turn.number;
    const added: string[] = [];
    const sceneOf = (): Scene => ({ ...this.sceneOf(turn), tellModel: (text) => added.push(text) });

    const screen = async (): Promise<Phrase | undefined> => {
      if (!hasBegun) await this.starts.ensure(turn, sceneOf);
      return (await this.runner.fire(sceneOf(), hooks, { fields: () => ({ prompt }) })).block?.message;
    };
    const refusal = await screen().catch((error: unknown) => {
      throw signal.aborted && !hasBegun ? new UserError('turn.stopped') : error;
    });
    if (!refusal) return added.forEach((text) => this.keep(session, text));

    // Whoever has just sent a message gets the error. For one from the queue, the chat must say it.
    const level = session.state.queue.some(({ text }) => text === prompt) ? 'warning' : 'info';
    if (session.state.turn > 0) notify({ ...turn, number: session.state.turn }, level, refusal);
    throw UserError.of({ message: refusal, remedy: 'retry' });
  }

  async beforeStep(turn: Turn): Promise<TurnEnd | undefined> {
    await this.starts.ensure(turn, this.sceneOf);

    const message = this.haltOf(turn);
    return message && { outcome: 'limit', problem: { message, remedy: 'retry' } };
  }

  beforeRequest(turn: Turn): void {
    this.wakeUps.heard(turn.session);
    this.logUnsaid(turn);
  }

  beforeCall(turn: Turn, tool: Tool, args: unknown, ids: RanCall['ids']): Promise<CallReview | undefined> {
    return this.guard(turn, 'PreToolUse', { tool, args, ids });
  }

  beforeAsking(turn: Turn, tool: Tool, args: unknown, ids: RanCall['ids']): Promise<CallReview | undefined> {
    return this.guard(turn, 'PermissionRequest', { tool, args, ids });
  }

  async afterRun(turn: Turn, call: RanCall, result: ToolResult & { outcome: CallOutcome }): Promise<void> {
    const event = result.outcome === 'ok' ? 'PostToolUse' : 'PostToolUseFailure';
    const hooks = activeHooks(turn, event);
    if (hooks.length === 0) return;

    const scene = this.sceneOf(turn);
    const fire = this.runner.fire.bind(this.runner, scene);
    const firing = fireOnCall({ turn, hooks, sources: this.services, fire }, call, result);
    // The call has happened, so its result must reach the log also after a stop.
    const block = (await unlessStopped(turn, firing))?.block;
    if (!block || this.haltOf(turn)) return;

    scene.tellUser('warning', { ...block.message, key: phrase('hook.says').key });
    scene.tellModel(`A ${event} hook objects, after ${call.tool.name} has run:\n${block.reason}`);
  }

  async afterReply(turn: Turn, { blocks }: Reply): Promise<'again' | undefined> {
    const state = this.stateOf(turn);
    if (callsOf(blocks).length > 0) return void (state.sentBack = 0);
    if (!state.halted && this.wakeUps.takes(turn.session)) return 'again';

    const { block } = await this.stop(turn, textOf(blocks));
    if (!block) return undefined;

    if (state.halted || state.sentBack >= MAX_SENT_BACK) {
      notify(turn, 'warning', state.halted ?? phrase('hook.keepsBlocking', { count: MAX_SENT_BACK }));
      return undefined;
    }

    state.sentBack++;
    state.wasSentBack = true;
    notify(turn, 'warning', { ...block.message, key: phrase('hook.sentBack').key });
    this.keep(turn.session, `A hook says that you are not done, so go on.\n${block.reason}`.trim());
    return 'again';
  }

  /** An answer to a schema ends its turn at once, so Stop hooks hear of it and cannot send it back. */
  async afterTurn(turn: Turn, { output }: TurnEnd): Promise<void> {
    const block = output !== undefined && (await unlessStopped(turn, this.stop(turn, output)))?.block;
    if (block) notify(turn, 'warning', { ...block.message, key: phrase('hook.says').key });
    this.logUnsaid(turn);
  }

  async beforeCompaction(turn: Turn, why: CompactionCause): Promise<void> {
    const trigger = triggerOf(why);
    await this.fire(turn, 'PreCompact', { trigger, custom_instructions: why.focus ?? '' }, trigger);
  }

  async afterCompaction(turn: Turn, summary: string, why: CompactionCause): Promise<void> {
    const trigger = triggerOf(why);
    await this.fire(turn, 'PostCompact', { trigger, compact_summary: summary }, trigger);
    if (!turn.delegation)
      await this.starts.fire(this.sceneOf(turn), activeHooks(turn, 'SessionStart'), 'compact');
    this.beforeRequest(turn);
  }

  async onContextWarning(turn: Turn, percent: number): Promise<void> {
    await this.fire(turn, 'ContextWarning', { percent, context_window: turn.window });
    this.beforeRequest(turn);
  }

  async beforeDelete(sessionId: string): Promise<void> {
    const session = await this.services.sessions.get(sessionId).catch(() => undefined);
    if (session) this.wakeUps.forget(session);
    return this.watch.onDelete(sessionId);
  }

  close(): Promise<void> {
    return this.watch.close();
  }

  private async guard(turn: Turn, event: HookEvent, call: RanCall): Promise<CallReview | undefined> {
    const halted = this.haltOf(turn);
    if (halted) return { ruling: { decision: 'deny', reason: halted } };

    const hooks = activeHooks(turn, event);
    if (hooks.length === 0) return undefined;

    const fire = this.runner.fire.bind(this.runner, this.sceneOf(turn));
    const { block, allow, asks, failures, changed } = await fireOnCall(
      { turn, hooks, sources: this.services, fire },
      call,
    );
    if (block) return { args: changed, ruling: { decision: 'deny', reason: block.message } };

    const doubts = [...failures, ...asks];
    if (!allow && !changed && doubts.length === 0) return undefined;
    return { args: changed, doubts, ruling: allow && { decision: 'allow', reason: allow } };
  }

  private stop(turn: Turn, answer: string): Promise<Outcome> {
    const isActive = this.stateOf(turn).wasSentBack ?? this.wakeUps.hasWoken(turn.session);
    const fields = { stop_hook_active: isActive, last_assistant_message: answer };
    if (!turn.delegation) return this.fire(turn, 'Stop', fields);

    const { kind } = turn.delegation;
    return this.fire(turn, 'SubagentStop', { ...fields, agent_type: kind }, kind);
  }

  private fire(turn: Turn, event: HookEvent, fields: object, name = ''): Promise<Outcome> {
    return this.runner.fire(this.sceneOf(turn), activeHooks(turn, event), {
      names: [name],
      fields: () => fields,
    });
  }

  private readonly sceneOf = (turn: Turn): Scene => ({
    settings: turn,
    session: turn.session,
    signal: turn.signal,
    mayAsk: true,
    tellModel: (text) => this.keep(turn.session, text),
    halt: (reason) => {
      for (const each of [turn, ...ancestorsOf(turn).map(({ parent }) => parent)])
        this.stateOf(each).halted ??= reason;
    },
    tellUser: (level, message) => {
      const { warned } = this.stateOf(turn);
      if (warned.has(JSON.stringify(message))) return;
      if (level === 'warning') warned.add(JSON.stringify(message));
      notify(turn, level, message);
    },
  });

  /** A hook that stops one subagent stops its parent, and so the others. */
  private haltOf(turn: Turn): Phrase | undefined {
    return this.stateOf(ancestorsOf(turn).at(-1)?.parent ?? turn).halted;
  }

  private logUnsaid({ session, number }: Turn): void {
    for (const text of this.unsaid.get(session)?.splice(0) ?? [])
      session.log.append({ type: 'context.nudge', turn: number, text });
  }

  private keep(session: Session, text: string): void {
    this.unsaid.set(session, [...(this.unsaid.get(session) ?? []), text]);
  }
}

function triggerOf({ cause }: CompactionCause): string {
  return cause === 'asked' ? 'manual' : 'auto';
}

function unlessStopped<T>({ signal }: Turn, work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => (signal.aborted ? undefined : Promise.reject(error)));
}
