import { fitLines, MAX_INDEX_BYTES } from './memory-index';
import { placeOf, USER_PLACE, type MemoryStore } from './memory-store';
import { bytesWithin } from '../../agent/token-budget';
import { memoryTools } from './tools';
import type { Feature, Turn } from '../../agent/feature';
import { windowOf } from '../../agent/prompt';
import { Recall } from './recall';
import type { Router } from '../routing';
import type { SideRequests } from './side-requests';

/** Of the window. */
const INDEX_SHARE = 0.04;

/** An index of this size fits any window, so the first request need not wait for the catalog. */
const SMALL_INDEX_BYTES = 2000;

const INTRODUCTION =
  'Memories from earlier sessions, which may be out of date. Read one with memory_search, and keep them right with memory_save and memory_forget.';

/** What the agent knows from earlier sessions: the tools, the index in its prompt, and recall. */
export function memory(store: MemoryStore, side: SideRequests, router: Router): Feature {
  const recall = new Recall(store, side, router);

  return {
    tools: memoryTools(store),
    promptSections: (turn) => indexOf(turn, store, router),
    beforeRequest: (turn) => recall.deliver(turn),
  };
}

async function indexOf(turn: Turn, store: MemoryStore, router: Router): Promise<string[]> {
  const { workspace, tour } = turn.session.state;
  if (tour || !turn.config.memory.recall) return [];

  const places = [...new Set([USER_PLACE, placeOf(await store.ownerOf(workspace))])];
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
