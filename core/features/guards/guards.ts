import { phrase } from '../../../resources/translations';
import { callsOf, textOf, type Call, type Reply } from '../../model/protocol';
import type { LoggedEvent, TurnEnd } from '../../session/events';
import { notify, perTurn, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';
import { BARE_CALL, CALL_TOKEN } from './call-markup';
import { LoopWatch } from './loop-watch';
import { CORRECTIONS, findMadeUpWork, type Facts } from './made-up-work';
import { pastCallOf, type PastCall } from './past-call';

const MAX_CORRECTIONS = 2;

const LAST_ANSWER =
  'You are going in circles, so this turn ends now. Call no tool. Tell the user what is done, what is not, and what is in the way.';

const STUCK: TurnEnd = { outcome: 'limit', problem: { message: phrase('turn.stuck'), remedy: 'retry' } };

const NO_TOOLS = 'You wrote a tool call as text, but you can call no tool now. Answer in words.';

const NO_REAL_CALL: TurnEnd = {
  outcome: 'failed',
  problem: { message: phrase('guard.keepsWriting'), remedy: 'retry' },
};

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
  /** How many replies in a row have written a call as text. */
  miswritten: number;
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
    miswritten: 0,
    unread: [],
  }));

  // The log, unlike `afterCall`, also has the calls that named no tool, and how each one ended.
  const catchUp = (turn: Turn): Watch => {
    const watch = watchOf(turn);
    watch.unsubscribe ??= turn.session.log.subscribe((event) => watch.unread.push(event));

    for (const event of watch.unread.splice(0)) {
      if (event.type === 'step.started') watch.hasTools = event.quirks?.tools !== false;
      if (event.type === 'step.replied') watch.written = event.isAside ? [] : callsOf(event.blocks);
      if (event.type === 'turn.steered' || event.type === 'goal.checked')
        Object.assign(watch, { loops: new LoopWatch(), isStopping: false });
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

    async rereadReply(turn, reply) {
      const { blocks, stop } = reply;
      if (stop.reason !== 'done' || callsOf(blocks).length > 0 || !mayCall(turn, catchUp(turn)))
        return undefined;

      const text = textOf(blocks);
      if (!CALL_TOKEN.test(text) && !BARE_CALL.test(text)) return undefined;
      return (await import('./written-calls')).withWrittenCalls(turn, reply);
    },

    afterReply(turn, reply) {
      const watch = catchUp(turn);
      const hasCalls = watch.written.length > 0;
      if (hasCalls) watch.miswritten = 0;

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

function mayCall(turn: Turn, watch: Watch): boolean {
  return watch.hasTools && !turn.conversation.forbidsCalls;
}

function correct(turn: Turn, reply: Reply, watch: Watch): TurnEnd | 'again' | undefined {
  if (reply.stop.reason !== 'done') return undefined;

  const kind = findMadeUpWork(textOf(reply.blocks), factsOf(turn, watch.calls));
  if (!kind) return undefined;

  // A doubtful claim may stand in the end, but a call is never an answer.
  if (kind === 'writtenCall') {
    if (++watch.miswritten > MAX_CORRECTIONS) return NO_REAL_CALL;
  } else if (!mayCall(turn, watch) || ++watch.corrections > MAX_CORRECTIONS) return undefined;

  const text = mayCall(turn, watch) ? CORRECTIONS[kind] : NO_TOOLS;
  notify(turn, 'warning', phrase(`guard.${kind}`));
  turn.session.log.append({ type: 'context.nudge', turn: turn.number, text });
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
