import { phrase } from '../../../resources/translations';
import {
  planDrop,
  planTrim,
  planWith,
  sizeAfter,
  sizeOf,
  summaryTokens,
  type Situation,
} from '../../agent/compaction-plan';
import {
  AIM_FOR,
  COMPACT_AT,
  measureContext,
  roomForOutput,
  totalOf,
  WARN_AT,
} from '../../agent/token-budget';
import { digestOf } from '../../agent/transcript';
import { errorText } from '../../errors/user-error';
import { estimateRequest } from '../../model/estimate';
import { makerOf } from '../../model/protocol';
import { hideKeys } from '../../model/providers';
import { applyCompaction, type Compaction, type Entry } from '../../session/compaction';
import { withMessages } from '../../session/conversation';
import type { ContextUse, EventOf, TurnEnd } from '../../session/events';
import type { Session } from '../../session/session';
import { clip } from '../../workspace/bounded-text';
import { notify, perTurn, type Turn } from '../../agent/turn';
import type { Services } from '../../agent/services';
import type { Feature } from '../../agent/feature';
import { refitPrompt, requestOf } from '../../agent/prompt';
import type { Router } from '../routing';
import type { SlashCommand } from '../../agent/slash-command';
import { tellLiveState } from './live-state';
import { summarise } from './summariser';

/** After this many failures in a row, the rest of the turn does without summaries. */
const MAX_FAILED_SUMMARIES = 3;

/** A compaction that frees less of the messages than this is not worth the provider's cache. */
const MIN_GAIN = 0.1;

/** Where an overflow names no window, it is taken to be this much of what did not fit. */
const GUESSED_WINDOW = 0.9;

/** The messages get at least this share of the window, however large the fixed prompt is. */
const MIN_ROOM = 0.15;

/** A prompt that takes more of the window than this is written again. */
const MAX_PROMPT_SHARE = 0.6;

type Outcome = Pick<EventOf<'context.compacted'>, 'method' | 'summary'> & { plan: Compaction };

/** Why a compaction happens, and what the user asked it to keep. */
export interface CompactionCause {
  cause: EventOf<'context.compacted'>['cause'];
  focus?: string;
}

export interface CompactionObserver {
  /** Messages are about to leave the context. If this throws, the compaction still goes ahead. */
  beforeCompaction(turn: Turn, why: CompactionCause): Promise<void> | void;
  /** Messages have been replaced by `summary`. */
  afterCompaction?(turn: Turn, summary: string, why: CompactionCause): Promise<void>;
  /** The user has been told that the context is nearly full, which happens once in a session. */
  onContextWarning?(turn: Turn, percent: number): Promise<void>;
}

interface Occasion extends CompactionCause {
  /** Set where a summary is wanted whatever the room: how many of the newest messages may stay. */
  maxTail?: number;
}

/** Keeps the context inside the window, in steps that lose more and more: trim, summarise, cut. */
export class Compactor implements Feature {
  readonly stage = 'compaction';
  readonly commands = (): SlashCommand[] => [
    {
      kind: 'turn',
      name: 'compact',
      description: phrase('slash.compact'),
      argument: phrase('slash.compact.argument'),
      run: (turn, focus) => this.onRequest(turn, focus),
    },
  ];

  private readonly failuresIn = perTurn(() => ({ count: 0 }));

  /** The window for which each session's prompt was last tried again. */
  private readonly refittedFor = new WeakMap<Session, number>();

  constructor(
    private readonly services: Pick<Services, 'features' | 'shells'>,
    private readonly router: Router,
    private readonly observers: CompactionObserver[],
  ) {}

  async beforeRequest(turn: Turn): Promise<void> {
    await this.refit(turn);

    const { window, config, conversation, session } = turn;
    const tokens = totalOf(measureContext(conversation, window));

    const { maxMessages = Infinity } = config.compaction;

    if (conversation.messages.length > maxMessages) {
      await this.compact(turn, { cause: 'messages', maxTail: maxMessages / 3 });
    } else if (
      window &&
      config.compaction.auto &&
      tokens + roomForOutput(window, config.maxOutputTokens) > window * COMPACT_AT
    ) {
      await this.compact(turn, { cause: 'window' });
    } else if (window && tokens > window * WARN_AT && !session.state.isContextWarned) {
      const percent = Math.round((100 * tokens) / window);
      notify(turn, 'warning', phrase('notice.contextFull', { percent }));
      for (const observer of this.observers) await observer.onContextWarning?.(turn, percent);
    }
  }

  async onOverflow(turn: Turn, stated: number | undefined): Promise<true | undefined> {
    const model = this.router.current(turn);
    const tokens = totalOf(measureContext(turn.conversation, undefined));
    const isBelievable = stated !== undefined && stated < tokens * 2;
    const window = isBelievable ? stated : Math.round(tokens * GUESSED_WINDOW);

    const known = turn.window;
    turn.window = Math.min(window, known ?? Infinity);
    const hasRefitted = await this.refit(turn);
    const isEnough =
      hasRefitted && totalOf(measureContext(turn.conversation, undefined)) < turn.window * WARN_AT;
    const hasCompacted = isEnough || (await this.compact(turn, { cause: 'overflow' })) || hasRefitted;

    // A guess that made no room would only shrink every later step.
    if (model && (isBelievable || hasCompacted) && window < (known ?? Infinity))
      turn.session.log.append({
        type: 'context.overflowed',
        turn: turn.number,
        maker: makerOf(model.identity),
        window,
      });
    return hasCompacted || undefined;
  }

  private async onRequest(turn: Turn, focus: string): Promise<TurnEnd> {
    turn.window = turn.session.state.context?.window;
    if (!(await this.compact(turn, { cause: 'asked', focus, maxTail: 0 })))
      notify(turn, 'warning', phrase('notice.nothingToCompact'));
    return { outcome: 'answered' };
  }

  private async refit(turn: Turn): Promise<boolean> {
    const { window, session, conversation } = turn;
    if (!window || this.refittedFor.get(session) === window) return false;

    const { system, tools } = measureContext(conversation, window);
    if (system + tools <= window * MAX_PROMPT_SHARE) return false;

    this.refittedFor.set(session, window);
    return refitPrompt(turn, this.services.features);
  }

  /** Says whether it has made room. */
  private async compact(turn: Turn, occasion: Occasion): Promise<boolean> {
    const { conversation, session, window } = turn;
    const { cause } = occasion;
    const before = totalOf(measureContext(conversation, window));
    const situation = { conversation, todos: session.state.todos, room: roomFor(turn, occasion, before) };

    const { plan: chosen, ...outcome } = await this.choose(turn, situation, occasion);
    turn.signal.throwIfAborted();

    // The model has not seen the latest results, so they are trimmed only once the provider has refused them.
    const isStillOver =
      cause === 'overflow' && totalOf(measureAfter(turn, chosen)) > (window ?? Infinity) * COMPACT_AT;
    const plan = isStillOver ? { ...chosen, trimmedThrough: session.log.progress.seq } : chosen;
    if (!isWorthwhile(situation, occasion, plan)) return false;

    const after = measureAfter(turn, plan);
    session.log.append({
      type: 'context.compacted',
      turn: turn.number,
      cause,
      ...outcome,
      ...plan,
      before,
      after,
    });

    // Even a trim can cut off the line that named a task or a folder.
    await tellLiveState(turn, this.services.shells);

    if (outcome.summary !== undefined)
      for (const observer of this.observers)
        await observer.afterCompaction?.(turn, outcome.summary, occasion);
    return true;
  }

  /** The gentlest step that is enough. */
  private async choose(turn: Turn, situation: Situation, occasion: Occasion): Promise<Outcome> {
    const { conversation, room } = situation;
    const helps = (plan: Compaction): boolean => isWorthwhile(situation, occasion, plan);

    // The newest results would not survive a summary either, so trimming them too comes before one.
    const trims = occasion.maxTail === undefined ? [planTrim(conversation), planTrim(conversation, 0)] : [];
    const trim = trims.find((plan) => sizeAfter(conversation, plan) <= room && helps(plan));
    if (trim) return { method: 'trim', plan: trim };

    const drop = planDrop(situation, occasion.maxTail);
    if (!drop || !helps(planWith(situation, drop.through, '')))
      return { method: 'trim', plan: planTrim(conversation, 0) };

    notify(turn, 'info', phrase('compacted.running'));
    await Promise.allSettled(
      this.observers.map(async (observer) => observer.beforeCompaction(turn, occasion)),
    );

    const outcomeOf = (method: Outcome['method'], summary: string): Outcome => ({
      method,
      summary,
      plan: planWith(situation, drop.through, summary),
    });
    const written = await this.trySummary(turn, drop.older, room, occasion.focus);
    const digest = digestOf(conversation.summary, drop.older, summaryTokens(room));

    const outcomes = [...(written ? [outcomeOf('summary', written)] : []), outcomeOf('cut', digest)];
    return outcomes.find(({ plan }) => helps(plan)) ?? outcomeOf('cut', '');
  }

  private async trySummary(
    turn: Turn,
    older: Entry[],
    room: number,
    focus?: string,
  ): Promise<string | undefined> {
    const failures = this.failuresIn(turn);
    if (failures.count >= MAX_FAILED_SUMMARIES) return undefined;

    try {
      const summary = await summarise(turn, await this.router.modelsFor(turn, 'small'), {
        older,
        tokens: summaryTokens(room),
        focus,
      });
      failures.count = 0;
      return summary;
    } catch (error) {
      turn.signal.throwIfAborted();
      failures.count++;
      notify(
        turn,
        'info',
        phrase('notice.noSummary', { detail: clip(hideKeys(errorText(error), turn.keys), 200) }),
      );
      return undefined;
    }
  }
}

/** How many estimated tokens the messages may take afterwards. */
function roomFor(turn: Turn, { cause }: Occasion, tokens: number): number {
  const { window = Infinity, conversation } = turn;
  const request = requestOf(turn);
  const scale = Math.min(Math.max(tokens / estimateRequest(request), 1), 2);

  const fixed = estimateRequest({ ...request, messages: [] });
  const byWindow = Math.max((window * AIM_FOR) / scale - fixed, (window * MIN_ROOM) / scale);
  const size = sizeOf(conversation.messages);
  return cause === 'window' ? byWindow : Math.min(byWindow, size / 2);
}

function isWorthwhile({ conversation }: Situation, { cause }: Occasion, plan: Compaction): boolean {
  if (cause === 'messages') return plan.dropped !== undefined;
  return sizeAfter(conversation, plan) < sizeOf(conversation.messages) * (1 - MIN_GAIN);
}

function measureAfter({ conversation, window }: Turn, plan: Compaction): ContextUse {
  return measureContext(withMessages(conversation, applyCompaction(conversation.messages, plan)), window);
}
