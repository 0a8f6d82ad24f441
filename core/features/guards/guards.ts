import { phrase } from '../../../resources/translations';
import { callsOf, textOf, type Call, type Reply } from '../../model/protocol';
import type { LoggedEvent, TurnEnd } from '../../session/events';
import { notify, perTurn, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import { LoopWatch } from './loop-watch';
import { CORRECTIONS, findMadeUpWork, type Facts } from './made-up-work';
import { pastCallOf, type PastCall } from './past-call';

const MAX_CORRECTIONS = 2;

const LAST_ANSWER =
  'You are going in circles, so this turn ends now. Call no tool. Tell the user what is done, what is not, and what is in the way.';

const STUCK: TurnEnd = { outcome: 'limit', problem: { message: phrase('turn.stuck'), remedy: 'retry' } };

/** Kept apart from the conversation, which a compaction trims. */
interface Watch {
  loops: LoopWatch;
  calls: PastCall[];
  /** The calls of the latest reply. */
  written: Call[];
  /** The ids of those that ran with side effects other than a file tool's. */
  acted: Set<string>;
  hasTools: boolean;
  isStopping: boolean;
  corrections: number;
  /** What the log has gained since we last looked. */
  unread: LoggedEvent[];
  unsubscribe?: () => void;
}

/** Watches a turn for loops and for made-up work. */
export function guards(hasRunningTasks: (turn: Turn) => boolean): Feature {
  const watchOf = perTurn((): Watch => ({
    loops: new LoopWatch(),
    calls: [],
    written: [],
    acted: new Set(),
    hasTools: true,
    isStopping: false,
    corrections: 0,
    unread: [],
  }));

  // The log, unlike `afterCall`, also has the calls that named no tool, and how each one ended.
  const catchUp = (turn: Turn): Watch => {
    const watch = watchOf(turn);
    watch.unsubscribe ??= turn.session.log.subscribe((event) => watch.unread.push(event));

    for (const event of watch.unread.splice(0)) {
      if (event.type === 'step.started') watch.hasTools = event.quirks?.tools !== false;
      if (event.type === 'step.replied') watch.written = callsOf(event.blocks);
      if (event.type === 'turn.steered') Object.assign(watch, { loops: new LoopWatch(), isStopping: false });
      if (event.type !== 'call.finished') continue;

      const written = watch.written.find(({ id }) => id === event.call);
      const made = written && pastCallOf(turn, written, event);
      if (!made) continue;

      const isOpaque =
        watch.acted.delete(event.call) && made.outcome === 'ok' && made.activity?.kind !== 'wait';
      const call = { ...made, isBusy: hasRunningTasks(turn), isOpaque };
      watch.calls.push(call);
      watch.loops.add(call);
    }
    return watch;
  };

  return {
    beforeStep(turn, taken) {
      const watch = catchUp(turn);
      const alarm = watch.loops.verdict(taken);
      if (!alarm) return undefined;

      watch.isStopping = alarm.kind === 'stop';
      for (const notice of alarm.notices) notify(turn, watch.isStopping ? 'warning' : 'info', notice);

      const nudge =
        alarm.kind === 'stop' ? { text: LAST_ANSWER, forbidsCalls: true } : { text: alarm.advice };
      turn.session.log.append({ type: 'context.nudge', turn: turn.number, ...nudge });
      return undefined;
    },

    afterReply(turn, reply) {
      const watch = catchUp(turn);
      const hasCalls = watch.written.length > 0;

      // Not every server heeds `tool_choice`. Calls that are left open are closed as not started.
      if (hasCalls) return turn.conversation.forbidsCalls ? STUCK : undefined;
      if (watch.isStopping) return reply.stop.reason === 'length' && textOf(reply.blocks) ? undefined : STUCK;
      return correct(turn, reply, watch);
    },

    aroundEffects(turn, { ids, effects }) {
      if (!effects || effects.command || effects.action) watchOf(turn).acted.add(ids.call);
      return undefined;
    },

    afterTurn: (turn) => watchOf(turn).unsubscribe?.(),
  };
}

function correct(turn: Turn, reply: Reply, watch: Watch): 'again' | undefined {
  const mayCall = watch.hasTools && !turn.conversation.forbidsCalls;
  if (!mayCall || reply.stop.reason !== 'done' || watch.corrections >= MAX_CORRECTIONS) return undefined;

  const kind = findMadeUpWork(textOf(reply.blocks), factsOf(turn, watch.calls));
  if (!kind) return undefined;

  watch.corrections++;
  notify(turn, 'warning', phrase(`guard.${kind}`));
  turn.session.log.append({ type: 'context.nudge', turn: turn.number, text: CORRECTIONS[kind] });
  return 'again';
}

function factsOf({ conversation, tools, text = '' }: Turn, calls: PastCall[]): Facts {
  const { messages, currentRequest, prompt } = conversation;

  // A turn that continues the last has all of that one behind it.
  const start = text === '' ? Infinity : (currentRequest[0] ?? 0);
  const before = messages.filter(({ seq }) => seq < start);

  return {
    request: text,
    calls,
    tools: [...(prompt?.tools ?? []), ...tools.unlisted()].map(({ name }) => name),
    hadCalls: before.some(({ role, origin }) => role === 'tool' || origin === 'recap'),
    wasMentioned: (name) =>
      before.some((entry) => {
        // What a compaction dropped could have been anything.
        if (entry.role === 'user') return entry.origin === 'recap';
        return (entry.role === 'tool' ? entry.output : JSON.stringify(entry.blocks)).includes(name);
      }),
  };
}
