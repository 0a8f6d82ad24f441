import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { editConfigFile } from '../../config/config-file';
import { userConfigPath } from '../../config/layers';
import { textCacheOf } from '../../documents/text-cache';
import { UserError } from '../../errors/user-error';
import { MEGABYTE } from '../../files/text-file';
import { command, type View } from '../../mirror/protocol';
import { liveView, onChange } from '../../session/live-view';
import type { FileOpener } from '../../agent/feature';
import type { Services } from '../../agent/services';
import { emptyTrash, listTrash, type TrashKind } from './trash';
import { measure } from './tree';
import { measureHistory, sortHome, type UsageKind } from './usage';

/** In gigabytes. A number outside these is far likelier a slip than a wish. */
const BUDGET_RANGE = { min: 0.01, max: 100_000 };

export interface StorageServices extends Pick<
  Services,
  'home' | 'sessions' | 'marks' | 'settings' | 'loadConfig'
> {
  history: { keeper(): Promise<Record<'trim' | 'clear' | 'removeUnused', () => Promise<void>>> };
}

export interface StoragePage {
  home: string;
  bytes: Record<UsageKind, number>;
  /** Whether something could not be read, and so is not counted. */
  isPartial: boolean;
  /** File history's, in bytes. `null` while the config cannot be read, which the settings say. */
  budget: number | null;
  /** `storage.emptyTrash` takes the stamps of the items that the user was shown. */
  trash: { kind: TrashKind; stamp: string }[];
}

function storageView({ home, settings, loadConfig }: StorageServices): Promise<View<StoragePage>> {
  const read = async (): Promise<StoragePage> => {
    const loaded = await loadConfig(null).catch(() => null);
    const sorted = await sortHome(home);
    const trash = await listTrash(sorted.trash[0]);

    const page: StoragePage = {
      home,
      bytes: { history: 0, trash: 0, sessions: 0, worktrees: 0, copies: 0, caches: 0, other: 0 },
      isPartial: false,
      budget: loaded && loaded.config.fileHistoryMegabytes * MEGABYTE,
      trash: trash.map(({ kind, stamp }) => ({ kind, stamp })),
    };

    for (const kind of Object.keys(sorted) as UsageKind[]) {
      const sizes = kind === 'trash' ? trash.map(({ size }) => size) : [await measure(sorted[kind])];
      page.bytes[kind] = sizes.reduce((sum, { bytes }) => sum + bytes, 0);
      page.isPartial ||= sizes.some(({ isPartial }) => isPartial);
    }
    return page;
  };

  return liveView(read, (refresh) => onChange([settings], refresh));
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function storageSurface(services: StorageServices, native?: FileOpener) {
  const { home, sessions, marks, history, settings } = services;

  /** Has the views read again after a change, also one that failed halfway. */
  const announce = <T>(change: Promise<T>): Promise<T> => change.finally(() => settings.emit('changed'));

  const setBudget = async (megabytes: number): Promise<void> => {
    await editConfigFile(userConfigPath(home), [[['fileHistoryMegabytes'], megabytes]]);
    await (await history.keeper()).trim();
  };

  const empty = async (stamps: string[]): Promise<{ kept: number }> => {
    const { deleted, kept, failure } = await emptyTrash((await sortHome(home)).trash[0], new Set(stamps));
    await (await history.keeper()).removeUnused();

    const ids = deleted.filter(({ kind }) => kind === 'sessions').map(({ name }) => name);
    if (ids.length > 0) {
      await marks.forget(ids);
      // The stored list of sessions keeps their titles until it is next read.
      await sessions.index.all();
    }

    if (failure) throw failure;
    return { kept };
  };

  const commands = {
    /** A budget below what file history uses is saved only with `mayExpire`, so that the user is told first. */
    'storage.setBudget': command(
      z.object({ gigabytes: z.number(), mayExpire: z.boolean().default(false) }),
      async ({ gigabytes, mayExpire }): Promise<{ isSaved: boolean }> => {
        if (gigabytes < BUDGET_RANGE.min || gigabytes > BUDGET_RANGE.max)
          throw new UserError('storage.badBudget', BUDGET_RANGE);

        const megabytes = gigabytes * 1024;
        if (!mayExpire && (await measureHistory(home)).bytes > megabytes * MEGABYTE)
          return { isSaved: false };

        await announce(setBudget(megabytes));
        return { isSaved: true };
      },
    ),

    'storage.clearHistory': command(z.object({}), async () => {
      // It is the only other copy that Cairn keeps of what the user's files held.
      await rm(textCacheOf(home), { recursive: true, force: true });
      return announce((await history.keeper()).clear());
    }),

    'storage.emptyTrash': command(z.object({ stamps: z.array(z.string()) }), ({ stamps }) =>
      announce(empty(stamps)),
    ),

    'storage.showTrash': command(z.object({}), () => {
      if (!native) throw new UserError('storage.desktopOnly', { path: join(home, 'trash') });
      return native.openFile(join(home, 'trash'));
    }),
  };
  return { views: { storage: () => storageView(services) }, commands };
}
