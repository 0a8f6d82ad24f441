import { fitLines, MAX_INDEX_BYTES } from './memory-index';
import { MemoryStore } from './memory-store';
import { placeOf, USER_PLACE } from './places';
import { bytesWithin } from '../../agent/token-budget';
import { MemoryTools } from './tools';
import type { Feature } from '../../agent/feature';
import type { Turn } from '../../agent/turn';
import { windowOf } from '../../agent/prompt';
import { Recall } from './recall';
import type { Router } from '../routing';
import type { Services } from '../../agent/services';
import type { TurnEnd } from '../../session/events';
import { takeInLateEvents } from '../../session/late-events';
import type { Tool } from '../../tools/tool';
import { Reviewer } from './reviewer';
import { SideRequests, type SideServices } from './side-requests';
import type { memorySurface } from './views';

/** Of the window. */
const INDEX_SHARE = 0.04;

/** An index of this size fits any window, so the first request need not wait for the catalog. */
const SMALL_INDEX_BYTES = 2000;

const INTRODUCTION =
  'Memories from earlier sessions, which may be out of date. Read one with memory_search, and keep them right with memory_save and memory_forget.';

/** What the agent knows from earlier sessions: its tools, the index in its prompt, recall, and the review after a turn. */
export class Memories implements Feature {
  readonly store: MemoryStore;
  readonly side: SideRequests;
  readonly reviewer: Reviewer;
  readonly tools: Tool[];
  private readonly recall: Recall;
  private readonly ownTools: MemoryTools;

  constructor(
    private readonly services: SideServices & Pick<Services, 'home' | 'projects' | 'settings'>,
    private readonly router: Router,
    outlivesTurns: boolean,
  ) {
    this.store = new MemoryStore(services.home, services.projects);
    this.side = new SideRequests(services, router, outlivesTurns);
    this.reviewer = new Reviewer(this.store, this.side, services);
    this.recall = new Recall(this.store, this.side, router);
    this.ownTools = new MemoryTools(this.store, services);
    this.tools = this.ownTools.list;
  }

  surface(): Promise<ReturnType<typeof memorySurface>> {
    return import('./views').then((loaded) =>
      loaded.memorySurface({ ...this.services, memories: this.store, reviewer: this.reviewer }),
    );
  }

  promptSections(turn: Turn): Promise<string[]> {
    return indexOf(turn, this.store, this.router);
  }

  /** Events that cannot be logged now stay in their file for the next try, and must not fail the turn. */
  beforeTurn({ session }: Turn): Promise<void> {
    return takeInLateEvents(session).catch(() => {});
  }

  beforeRequest(turn: Turn): Promise<void> {
    return this.recall.deliver(turn);
  }

  beforeCall({ session }: Turn, tool: Tool): Promise<undefined> {
    return this.ownTools.prepare(session, tool);
  }

  async afterTurn(turn: Turn, end: TurnEnd): Promise<void> {
    await this.beforeTurn(turn);
    this.reviewer.afterTurn(turn, end);
  }
}

async function indexOf(turn: Turn, store: MemoryStore, router: Router): Promise<string[]> {
  const { workspace, tour } = turn.session.state;
  if (tour || !turn.config.memory.recall) return [];

  const places = [USER_PLACE, placeOf(await store.ownerOf(workspace))];
  const lists = await Promise.all(
    places.map(async (place) => {
      const { ownLines, memories } = await store.read(place);
      return [...ownLines, ...memories.map(({ name, description }) => `- ${name}: ${description}`)];
    }),
  );
  const all = lists.flat();
  if (all.length === 0) return [];

  const model = router.current(turn);
  const isLarge = Buffer.byteLength(all.join('\n')) > SMALL_INDEX_BYTES;
  const window = isLarge && model ? await windowOf(turn, model, 'catalog too') : turn.window;
  const fitted = fitLines(lists, bytesWithin(window, INDEX_SHARE, MAX_INDEX_BYTES));

  const sections = fitted.flatMap((lines, index) =>
    lines.length > 0
      ? [places[index] === USER_PLACE ? 'For every project:' : 'For this project:', ...lines]
      : [],
  );
  const leftOut = all.length - fitted.flat().length;
  return [
    [INTRODUCTION, ...sections, ...(leftOut > 0 ? [`${leftOut} more are not listed.`] : [])].join('\n'),
  ];
}
