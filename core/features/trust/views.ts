import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import type { Services } from '../../agent/services';
import { originIn } from '../../config/projects';
import { problemOf, UserError, type Problem } from '../../errors/user-error';
import { command, withServices, type View } from '../../mirror/protocol';
import { knownKeys } from '../../model/providers';
import type { TurnEnd } from '../../session/events';
import { liveView, onChange } from '../../session/live-view';
import { realFolder } from '../../workspace/folder';
import { trustListOf, type TrustList } from './trust-list';

const DISTRUSTED: TurnEnd = {
  outcome: 'stopped',
  problem: { message: phrase('trust.turnStopped'), remedy: 'retry' },
};

export interface FolderTrust extends TrustList {
  /** `changed` was trusted with other settings, and `plain` has nothing that needs trust. */
  status: 'trusted' | 'changed' | 'waiting' | 'plain';
  /** Of exactly what is listed. */
  fingerprint: string;
}

async function reviewFolder(services: Services, path: string): Promise<FolderTrust> {
  const folder = await services.projects.originOf(await realFolder(path));
  const { config, ofFolder, untrusted, extensions } = await services.loadConfig(folder);
  const { trusted } = await services.projects.get(folder);

  const unsettled = trusted === undefined ? 'waiting' : 'changed';
  const settled = extensions.isTrusted ? 'trusted' : 'plain';
  return {
    ...trustListOf(ofFolder, folder, await knownKeys(config, services)),
    status: untrusted ? unsettled : settled,
    fingerprint: ofFolder.fingerprint,
  };
}

export interface TrustedFolder {
  folder: string;
  /** Whether there is trust to take back, which a folder that is gone or broken can have too. */
  hasTrust: boolean;
  /** Missing where there is a problem. */
  status?: FolderTrust['status'];
  problem?: Problem;
}

/** The folders that have trust or saved rules. The key is the folder on screen, which is listed if it has settings. */
function foldersView(services: Services, key: string): Promise<View<{ rows: TrustedFolder[] }>> {
  const read = async (): Promise<{ rows: TrustedFolder[] }> => {
    const projects = await services.projects.all();
    const open = key ? [originIn(projects, await realFolder(key).catch(() => key))] : [];
    const decided = Object.entries(projects).filter(
      ([, { trusted, grants }]) => trusted ?? grants.length > 0,
    );
    const rows: TrustedFolder[] = [];

    for (const folder of new Set([...open, ...decided.map(([each]) => each)])) {
      const hasTrust = projects[folder]?.trusted !== undefined;
      try {
        const { status, limits } = await reviewFolder(services, folder);
        if (hasTrust || status !== 'plain' || limits.length > 0) rows.push({ folder, hasTrust, status });
      } catch (error) {
        if (hasTrust) rows.push({ folder, hasTrust, problem: problemOf(error) });
      }
    }
    return { rows };
  };
  return liveView(read, (refresh) => onChange([services.settings], refresh));
}

async function giveTrust(services: Services, path: string, fingerprint: string): Promise<void> {
  const now = await reviewFolder(services, path);
  if (now.fingerprint !== fingerprint) throw new UserError('trust.changed');
  if (now.isTooLong) throw new UserError('trust.tooLong');

  await services.projects.update(await realFolder(path), (project) => (project.trusted = fingerprint));
}

/** A running turn has the folder's hooks and rules until it ends, so it is stopped too. */
async function takeTrustBack({ projects, turns, sessions, features }: Services, path: string): Promise<void> {
  const origin = await projects.originOf(await realFolder(path).catch(() => path));
  await projects.update(origin, (project) => delete project.trusted);

  const all = await projects.all();
  const folders = Object.keys(all).filter((folder) => originIn(all, folder) === origin);

  const running = await Promise.all(turns.sessionIds.map((id) => sessions.get(id)));
  const there = running.filter(({ state }) => !state.parent && folders.includes(state.workspace ?? ''));
  await Promise.allSettled(there.map((session) => turns.stop(session, DISTRUSTED)));

  await Promise.all(folders.flatMap((folder) => features.map(async (each) => each.afterDistrust?.(folder))));
}

const named = z.object({ path: z.string() });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function trustSurface(services: Services) {
  const announce = (): boolean => services.settings.emit('changed');

  const commands = {
    /** It is no view, so that the list cannot change under the reader's eyes. */
    'folder.review': command(named, ({ path }) => reviewFolder(services, path)),

    /** The fingerprint is of the settings that the user was shown. It is refused if they have changed. */
    'folder.trust': command(named.extend({ fingerprint: z.string() }), ({ path, fingerprint }) =>
      giveTrust(services, path, fingerprint).finally(announce),
    ),

    'folder.distrust': command(named, ({ path }) => takeTrustBack(services, path).finally(announce)),
  };
  return { views: withServices(services, { trustedFolders: foldersView }), commands };
}
