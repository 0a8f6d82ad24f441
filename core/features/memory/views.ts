import { join } from 'node:path';
import { z } from 'zod';
import { editConfigFile } from '../../config/config-file';
import { userConfigPath } from '../../config/layers';
import type { Config } from '../../config/schema';
import { undoChange } from './changes';
import { isOutdated, memoryTypeSchema, versionOf } from './memory-file';
import { findMemory, type Memory, type MemoryStore } from './memory-store';
import type { Forgotten } from './memory-trash';
import { placeSchema } from './places';
import { problemOf, UserError, type Problem } from '../../errors/user-error';
import { watchFolder } from '../../files/watch-folder';
import { command, withServices, type View } from '../../mirror/protocol';
import { hideKeys, knownKeys } from '../../model/providers';
import { liveView, onChange } from '../../session/live-view';
import type { Services } from '../../agent/services';
import type { Reviewer } from './reviewer';

/** The older ones are still in the trash folder. */
const LISTED_FORGOTTEN = 20;

interface ViewServices extends Pick<
  Services,
  'home' | 'env' | 'secrets' | 'sessions' | 'settings' | 'loadConfig'
> {
  memories: MemoryStore;
  reviewer: Reviewer;
}

export type MemoryRow = Pick<Memory, 'place' | 'name' | 'type' | 'description' | 'changedAt'>;

export interface MemoryGroup {
  place: string;
  /** The user's own memories have none, nor do those of sessions with no folder. */
  folder: string | null;
  memories: MemoryRow[];
}

export interface MemoryPage {
  /** `null` while the config cannot be read, which the settings say. */
  switches: Config['memory'] | null;
  groups: MemoryGroup[];
  forgotten: (Forgotten & { folder: string | null })[];
  problems: Problem[];
}

export function memoryView({
  memories: store,
  settings,
  loadConfig,
}: Omit<ViewServices, 'reviewer'>): Promise<View<MemoryPage>> {
  let stopWatching: (() => void)[] = [];
  let refreshView: (() => void) | undefined;

  /** Other processes and editors change these folders too. */
  const watch = (folders: string[]): void => {
    for (const stop of stopWatching) stop();
    stopWatching = refreshView
      ? folders.map((folder) => watchFolder(folder, async () => refreshView?.()))
      : [];
  };

  const read = async (): Promise<MemoryPage> => {
    const loaded = await loadConfig(null).catch(() => null);
    const page: MemoryPage = {
      switches: loaded?.config.memory ?? null,
      groups: [],
      forgotten: [],
      problems: [],
    };

    try {
      const places = await store.places();
      watch([store.root, ...places.map(({ place }) => join(store.root, place))]);

      for (const { place, folder } of places) {
        const { memories, problems } = await store.read(place);
        if (memories.length > 0) page.groups.push({ place, folder, memories: memories.map(rowOf) });
        page.problems.push(...problems);
        page.forgotten.push(
          ...(await store.trash.list(place)).slice(0, LISTED_FORGOTTEN).map((each) => ({ ...each, folder })),
        );
      }
    } catch (error) {
      page.problems.push(problemOf(error));
    }

    page.forgotten = page.forgotten.sort((a, b) => b.forgottenAt - a.forgottenAt).slice(0, LISTED_FORGOTTEN);
    return page;
  };

  return liveView(read, (refresh) => {
    refreshView = refresh;
    const stopListening = onChange([store, settings], refresh);
    return () => {
      stopListening();
      refreshView = undefined;
      watch([]);
    };
  });
}

interface Away {
  /** Nothing while the session has gone on since its latest review. */
  text: string | null;
  summary: string | null;
  updatedAt: number;
}

/** The key is the session's id. */
async function awayView({ sessions }: ViewServices, id: string): Promise<View<Away>> {
  const { state } = await sessions.get(id);
  const read = (): Away => ({
    text: (state.review?.through.step === state.step && state.review.away) || null,
    summary: state.review?.summary ?? null,
    updatedAt: state.updatedAt,
  });
  return liveView(read, (refresh) => onChange([sessions], (changed) => changed === id && refresh()));
}

/** The version of each memory in a place, by name. A chat tells from it which of its changes still stand. */
function versionsView(
  { memories: store }: ViewServices,
  key: string,
): Promise<View<{ versions: [name: string, version: string | null][] }>> {
  const place = placeSchema.parse(key);

  return liveView(
    async () => ({
      versions: (await store.read(place)).memories.map((each): [string, string | null] => [
        each.name,
        versionOf(each),
      ]),
    }),
    (refresh) => {
      const stops = [onChange([store], refresh), watchFolder(join(store.root, place), async () => refresh())];
      return () => stops.forEach((stop) => stop());
    },
  );
}

const named = z.object({ place: placeSchema, name: z.string() });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function memorySurface(services: ViewServices) {
  const { memories: store, sessions, reviewer, settings, home } = services;
  const knownKeysNow = async (): Promise<string[]> =>
    knownKeys((await services.loadConfig(null)).config, services);

  const commands = {
    'memory.read': command(named, async ({ place, name }) => {
      const memory = findMemory((await store.read(place)).memories, name);
      if (!memory) throw new UserError('memory.missing', { name });
      return { ...rowOf(memory), body: hideKeys(memory.body, await knownKeysNow()) };
    }),

    /** `changedAt` is of the text that the user has been editing. */
    'memory.edit': command(
      named.extend({
        type: memoryTypeSchema,
        description: z.string(),
        body: z.string(),
        changedAt: z.number().optional(),
      }),
      async ({ place, name, changedAt, ...fact }) => {
        const keys = await knownKeysNow();

        // Every session reads the description. An empty one is made afresh from the text.
        const before = findMemory((await store.read(place)).memories, name);
        if (before?.description === fact.description && isOutdated(before, fact.body)) fact.description = '';

        await store.save(place, name, fact, {
          hideKeys: (text) => hideKeys(text, keys),
          check(present) {
            if (present && present.changedAt !== changedAt) throw new UserError('memory.changed');
          },
        });
      },
    ),

    'memory.delete': command(named, async ({ place, name }) => {
      await store.forget(place, name);
    }),

    'memory.undo': command(
      named.extend({ before: z.string().nullable(), after: z.string().nullable() }),
      (change) => undoChange(store, change),
    ),

    'memory.restore': command(z.object({ place: placeSchema, id: z.string() }), ({ place, id }) =>
      store.restore(place, id),
    ),

    'memory.switch': command(
      z.object({ name: z.enum(['extract', 'recall', 'summaries']), isOn: z.boolean() }),
      ({ name, isOn }) =>
        editConfigFile(userConfigPath(home), [[['memory', name], isOn]]).finally(() =>
          settings.emit('changed'),
        ),
    ),

    'session.returned': command(z.object({ id: z.string() }), async ({ id }) =>
      reviewer.onReturn(await sessions.get(id)),
    ),
  };
  return {
    views: withServices(services, { memory: memoryView, memoryVersions: versionsView, away: awayView }),
    commands,
  };
}

function rowOf({ place, name, type, description, changedAt }: Memory): MemoryRow {
  return { place, name, type, description, changedAt };
}
