import system from '../../../resources/prompts/review.md?raw';
import { phrase, type Phrase } from '../../../resources/translations';
import { clipTokens } from '../../agent/compaction-plan';
import { rankByKeywords } from '../../workspace/keywords';
import { logChange } from './changes';
import { freePlaces, type TrustServices } from './free-places';
import { checkedFact, findMemory, type Memory, type MemoryStore } from './memory-store';
import { placeOf, USER_PLACE } from './places';
import { parseReview, type Learnt } from './review-answer';
import { readUnreviewed, type Unreviewed } from './unreviewed';
import { UserError } from '../../errors/user-error';
import { estimateText } from '../../model/estimate';
import { hideKeys } from '../../model/providers';
import type { RemoteModel } from '../../model/remote-model';
import { ruleCovers } from '../../permissions/rules';
import type { TurnEnd } from '../../session/events';
import { recordLate } from '../../session/late-events';
import type { Session } from '../../session/session';
import { hasOpenTurn } from '../../session/session-state';
import type { Aside } from '../routing';
import type { CompactionObserver } from '../compaction';
import type { Turn } from '../../agent/turn';
import type { SideContext, SideRequests } from './side-requests';

/** So many tokens must have been said: for a title or an away summary, and for any other review. */
const ENOUGH_FOR_FIRST = 60;
const ENOUGH = 600;

/** A message like this is worth a look, however short it is. */
const TELLS_OF_USER =
  /\b(remember|always|never|prefer|from now on|next time|in future|call me|my name|I am an?|I['’]m an?|I work|we use)\b|记住|以后|今后|总是|永远|不要再|下次|喜欢|偏好|习惯|我是|我叫|我们用/i;

/** Of the small model's window. */
const INPUT_SHARE = 0.4;
const MAX_INPUT_TOKENS = 12_000;
const UNKNOWN_WINDOW = 16_000;
const KNOWN_SHARE = 0.2;

type Occasion = 'turn' | 'compaction' | 'return';

/**
 * Reads what a session has said since the last time. One request gives all that is wanted of it: the title, the
 * running summary, the away summary and what to remember.
 */
export class Reviewer implements CompactionObserver {
  /** The sessions under review, each with the occasion for another if one has come meanwhile. */
  private readonly busy = new Map<Session, Occasion | undefined>();
  /** The turn at which the user last came back, so that a review which fails is not paid for at every visit. */
  private readonly returnedAt = new WeakMap<Session, number>();

  constructor(
    private readonly store: MemoryStore,
    private readonly side: SideRequests,
    private readonly services: TrustServices,
  ) {}

  afterTurn({ session, script }: Turn, { outcome }: TurnEnd): void {
    if (this.side.outlivesTurns && !script && (outcome === 'answered' || outcome === 'limit'))
      this.schedule(session, 'turn');
  }

  /** The log keeps what leaves the context, so the compaction need not wait for its learnings to be saved. */
  beforeCompaction(turn: Turn): void {
    if (mayExtract(turn)) this.schedule(turn.session, 'compaction');
  }

  /** The user has come back to a session, whose away summary may be missing or out of date. */
  onReturn(session: Session): void {
    if (hasOpenTurn(session.state) || this.returnedAt.get(session) === session.state.turn) return;

    this.returnedAt.set(session, session.state.turn);
    this.schedule(session, 'return');
  }

  /** Resolves when no background work is left. */
  settled(): Promise<void> {
    return this.side.settled();
  }

  private schedule(session: Session, occasion: Occasion): void {
    if (session.state.tour || session.state.parent) return;
    if (this.busy.has(session)) return void this.busy.set(session, occasion);

    this.busy.set(session, undefined);
    this.side.start(session, () =>
      this.review(session, occasion).finally(() => {
        const next = this.busy.get(session);
        this.busy.delete(session);
        if (next) this.schedule(session, next);
      }),
    );
  }

  private async review(session: Session, occasion: Occasion): Promise<void> {
    let read: Unreviewed | undefined;

    const text = await this.side.ask(session, {
      write: async (turn, model) => {
        if (fieldsFor(turn).length === 0) return undefined;

        // Whether it is due is settled first, since a model's window may have to be looked up.
        read = await readUnreviewed(session, MAX_INPUT_TOKENS);
        if (!isDue(turn, read, occasion)) return undefined;

        const tokens = await roomIn(model);
        if (estimateText(read.transcript) > tokens) read = await readUnreviewed(session, tokens);
        return this.requestFor(turn, read, tokens);
      },
    });

    const turn = text === undefined ? undefined : await this.side.contextOf(session);
    if (text === undefined || !turn || !read) return;

    const { memories, ...summaries } = parseReview(text);
    if (mayExtract(turn) && memories.length > 0) await this.keep(turn, memories, read.time);

    const written = turn.config.memory.summaries ? summaries : {};
    await recordLate(session, { type: 'session.reviewed', through: read.through, ...written });
  }

  private async requestFor(
    turn: SideContext,
    { transcript, requests }: Unreviewed,
    tokens: number,
  ): Promise<Aside> {
    const { review, workspace } = turn.session.state;
    const visible = mayExtract(turn) ? await this.store.visibleIn(workspace) : [];
    const known = [...new Set([...(await rankByKeywords(visible, requests.join('\n'))), ...visible])]
      .map(({ name, description }) => `- ${name}: ${description}`)
      .join('\n');

    const parts = [
      known && `<known-memories>\n${clipTokens(known, tokens * KNOWN_SHARE)}\n</known-memories>`,
      review?.summary && `<summary-so-far>\n${review.summary}\n</summary-so-far>`,
      `<transcript>\n${transcript}\n</transcript>`,
      `Give these fields: ${fieldsFor(turn).join(', ')}.`,
    ];
    const text = parts.filter(Boolean).join('\n\n');
    return { label: phrase('aside.review'), system: system.trim(), text };
  }

  /** Nobody can be asked, so what the session may not tell to all is kept for its own folder. */
  private async keep(turn: SideContext, learnt: Learnt[], saidAt: number): Promise<void> {
    const { session, keys, signal } = turn;
    const owner = await this.store.ownerOf(session.state.workspace);
    const free = await freePlaces(this.services, session);
    const hide = (text: string): string => hideKeys(text, keys);

    for (const { name, content: body, description, type, scope = type } of learnt) {
      // With no folder there is no project, and what holds for one task must not be told to others.
      if (scope !== 'user' && owner === null) continue;
      signal.throwIfAborted();

      const meant = scope === 'user' ? USER_PLACE : placeOf(owner);
      const place = [meant, placeOf(owner)].find((each) => free.includes(each));

      const save = async (): Promise<Phrase> => {
        if (!place) return phrase('memory.notLearnt', { name });

        const check = await this.overtakenCheck(place, name, saidAt);
        if (place !== meant) {
          const { memories } = await this.store.read(meant);
          (await this.overtakenCheck(meant, name, saidAt))(findMemory(memories, name));
        }

        const fact = checkedFact(name, { type, description, body, session: session.id }, hide);
        const options = { folder: place === USER_PLACE ? null : owner, check, hideKeys: hide };
        await logChange(session, await this.store.save(place, name, fact, options), fact);
        return phrase('memory.learnt', { name });
      };
      const outcome = await save().catch((error: unknown) =>
        error instanceof UserError ? error.problem.message : Promise.reject(error),
      );
      await this.side.note(session, outcome);
    }
  }

  /** Gives a check that throws if a memory has been deleted, or has changed since the fact was said. */
  private async overtakenCheck(
    place: string,
    name: string,
    saidAt: number,
  ): Promise<(present: Memory | undefined) => void> {
    const wasForgotten = findMemory(await this.store.trash.list(place), name) !== undefined;
    return (present) => {
      if (present ? present.changedAt > saidAt : wasForgotten)
        throw new UserError('memory.overtaken', { name });
    };
  }
}

/** A rule that holds back the tool holds back extraction too, as there is nobody to ask. */
function mayExtract({ config: { memory, permissions }, workspace }: SideContext): boolean {
  const subject = {
    tool: 'memory_save',
    touch: { kind: 'nothing', target: '' },
    workspace,
    userHome: '',
  } as const;
  const isHeldBack = [...permissions.deny, ...permissions.ask].some((rule) =>
    ruleCovers(rule, 'restrict', subject),
  );
  return memory.extract && !isHeldBack;
}

function fieldsFor(turn: SideContext): string[] {
  const title = turn.session.state.titledBy ? [] : ['title'];
  return [
    ...(turn.config.memory.summaries ? [...title, 'summary', 'away'] : []),
    ...(mayExtract(turn) ? ['memories'] : []),
  ];
}

/** What is too little now is not lost: it is read with what comes after it. */
function isDue(turn: SideContext, { transcript, requests }: Unreviewed, occasion: Occasion): boolean {
  const { summaries } = turn.config.memory;
  const { review } = turn.session.state;
  const size = estimateText(transcript);

  if (transcript === '') return false;
  if (occasion === 'compaction') return true;
  if (occasion === 'return') return summaries && (review !== null || size >= ENOUGH_FOR_FIRST);
  if (mayExtract(turn) && requests.some((text) => TELLS_OF_USER.test(text))) return true;
  return size >= (!review && fieldsFor(turn).includes('title') ? ENOUGH_FOR_FIRST : ENOUGH);
}

async function roomIn(model: RemoteModel): Promise<number> {
  return Math.min(((await model.contextWindow()) ?? UNKNOWN_WINDOW) * INPUT_SHARE, MAX_INPUT_TOKENS);
}
