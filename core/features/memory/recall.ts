import system from '../../../resources/prompts/recall.md?raw';
import { phrase } from '../../../resources/translations';
import { rankByKeywords, termsOf } from '../../workspace/keywords';
import { fitLines, MAX_INDEX_BYTES } from './memory-index';
import type { Memory, MemoryStore } from './memory-store';
import { bytesWithin } from '../../agent/token-budget';
import { isLocal } from '../../model/base-url';
import { hideKeys } from '../../model/providers';
import type { Session } from '../../session/session';
import { describeMemory } from './tools';
import { clip, clipBytes } from '../../workspace/bounded-text';
import { notify, perTurn, type Turn } from '../../agent/turn';
import type { Router } from '../routing';
import type { SideRequests } from './side-requests';

/** In one turn. */
const MAX_RECALLED = 5;

/** The first step does not wait for the model's choice, and gets this many of the best matches meanwhile. */
const WHILE_CHOOSING = 2;

/** One shared word in a body is more often chance than not. */
const LEAST_MATCH = 2;

/** Shares of a window: for one recalled memory, and for the list that the small model chooses from. */
const MEMORY_SHARE = 0.02;
const LIST_SHARE = 0.3;
const MAX_MEMORY_BYTES = 6000;

const MAX_MESSAGE = 2000;
const TIMEOUT_MS = 20_000;

/** Hands the model the memories that bear on the user's message, each at most once in a session. */
export class Recall {
  private readonly progressIn = perTurn(() => ({ hasBegun: false, count: 0 }));

  /** What the small model has chosen. It goes with the next step, which may be in the next turn. */
  private readonly chosen = new WeakMap<Session, string[]>();

  constructor(
    private readonly store: MemoryStore,
    private readonly side: SideRequests,
    private readonly router: Router,
  ) {}

  async deliver(turn: Turn): Promise<void> {
    const { session, config } = turn;
    const progress = this.progressIn(turn);
    const chosen = this.chosen.get(session) ?? [];
    if (session.state.tour || session.state.parent) return;
    if (!config.memory.recall || (progress.hasBegun && chosen.length === 0)) return;

    const isFirst = !progress.hasBegun;
    progress.hasBegun = true;
    this.chosen.delete(session);

    const unseen = (await this.store.visibleIn(session.state.workspace)).filter(
      (each) => !isKnown(turn, each),
    );
    const matches = isFirst && unseen.length > 0 ? await this.begin(turn, unseen) : [];
    const picks = chosen.flatMap((topic) => unseen.filter((each) => topicOf(each) === topic));
    const due = [...new Set([...matches, ...picks])].slice(0, MAX_RECALLED - progress.count);
    if (due.length === 0) return;

    progress.count += due.length;
    for (const each of due)
      session.log.append({
        type: 'context.note',
        turn: turn.number,
        topic: topicOf(each),
        text: noteOf(turn, each),
      });
    notify(turn, 'info', phrase('memory.recalled', { names: due.map(({ name }) => name).join(', ') }));
  }

  /** Gives what is to go with the first step, and asks the small model for the rest where that delays nothing. */
  private async begin(turn: Turn, unseen: Memory[]): Promise<Memory[]> {
    const { session, text = '' } = turn;
    const matches = await rankByKeywords(unseen, text, LEAST_MATCH);
    const first = matches.slice(0, WHILE_CHOOSING);
    const rest = [...new Set([...matches, ...unseen])].slice(first.length);
    if (rest.length === 0 || termsOf(text).length < LEAST_MATCH) return matches;

    const [model] = await this.router.modelsFor(turn, 'small');
    if (!model || isLocal(model.endpoint.baseUrl)) return matches;

    this.side.start(session, async () => {
      let picks: Memory[] | undefined;
      try {
        picks = await this.choose(session, text, rest);
      } finally {
        this.chosen.set(session, (picks ?? matches).map(topicOf));
      }
    });
    return first;
  }

  private async choose(session: Session, message: string, memories: Memory[]): Promise<Memory[] | undefined> {
    const lines = memories.map(({ name, description }, index) => `${index + 1}. ${name}: ${description}`);

    const answer = await this.side.ask(session, {
      isForThisTurn: true,
      async write(_, model) {
        const list = fitLines(
          [lines],
          bytesWithin(await model.contextWindow(), LIST_SHARE, MAX_INDEX_BYTES),
        ).flat();
        const text = `<memories>\n${list.join('\n')}\n</memories>\n\n<message>\n${clip(message, MAX_MESSAGE)}\n</message>`;
        return { label: phrase('aside.recall'), system: system.trim(), text, timeoutMs: TIMEOUT_MS };
      },
    });
    if (answer === undefined) return undefined;

    const list = /\[[\d\s,"]*\]/.exec(answer)?.[0];
    if (!list) throw new Error(`it answered ${JSON.stringify(clip(answer, 60))}`);
    return (list.match(/\d+/g) ?? []).flatMap((number) => memories[Number(number) - 1] ?? []);
  }
}

function topicOf({ place, file }: Memory): string {
  return `memory ${place}/${file}`;
}

/** Whether it has been recalled, or was learnt from messages that the model still has. */
function isKnown({ conversation: { notes, messages }, session }: Turn, memory: Memory): boolean {
  if (topicOf(memory) in notes) return true;
  return memory.session === session.id && !messages.some(({ origin }) => origin === 'recap');
}

function noteOf({ window, keys }: Turn, memory: Memory): string {
  const text = hideKeys(describeMemory(memory), keys).replace(/<(?=\/?note>)/gi, '&lt;');
  return `A memory, which may be out of date: ${clipBytes(text, bytesWithin(window, MEMORY_SHARE, MAX_MEMORY_BYTES))}`;
}
