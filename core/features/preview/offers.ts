import { existsSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { isInside } from '../../files/real-path';
import type { View } from '../../mirror/protocol';
import { liveView } from '../../session/live-view';
import type { Session } from '../../session/session';
import { filePattern } from '../../workspace/file-pattern';
import { walkSearch } from '../../workspace/search-walk';
import { folderOf, LiveRecord } from '../history';
import type { PreviewServices } from './previews';

const MAX_PAGES = 50;

/** Nothing says when a port opens. They are looked for often after a command has started, ended or printed, and else seldom. */
const POLL_MS = 1000;
const EAGER_POLLS = 5;
const IDLE_POLLS = 10;

export interface Offers {
  folder: string;
  /** The ports that the session's commands listen on. */
  ports: number[];
  /** Relative to the folder, with forward slashes. */
  pages: string[];
  /** The page that the session wrote last. */
  written: string | null;
}

export async function portsOf({ sandbox, shells }: PreviewServices, sessionId: string): Promise<number[]> {
  const [forwarded, { own }] = await Promise.all([
    sandbox.forwardedPorts(sessionId),
    shells.ports([sessionId]),
  ]);
  return [...new Set([...forwarded, ...own])].sort((one, other) => one - other);
}

/** What a session has to preview. The key is its id. */
export async function offersView(services: PreviewServices, id: string): Promise<View<Offers>> {
  const { sessions, shells } = services;
  const session = await sessions.get(id);
  const closing = new AbortController();
  let found: Omit<Offers, 'ports'> | undefined;
  let isStale = true;

  const read = async (): Promise<Offers> => {
    if (isStale || !found) {
      isStale = false;
      found = await findPages(services, session, closing.signal);
    }
    return { ...found, ports: await portsOf(services, id) };
  };

  return liveView(read, (refresh) => {
    let quietPolls = 0;
    const onActivity = (sessionId: string): void => {
      if (sessionId === id) quietPolls = 0;
    };
    shells.on('changed', onActivity).on('printed', onActivity);

    const unsubscribe = session.log.subscribe(({ type }) => {
      isStale ||= /^files\.|^session\.(changed|rewound)$|^turn\.ended$/.test(type);
    });
    const timer = setInterval(() => {
      if (quietPolls++ < EAGER_POLLS || quietPolls % IDLE_POLLS === 0 || isStale) refresh();
    }, POLL_MS).unref();

    return () => {
      closing.abort();
      clearInterval(timer);
      unsubscribe();
      shells.off('changed', onActivity).off('printed', onActivity);
    };
  });
}

async function findPages(
  { env }: PreviewServices,
  session: Session,
  signal: AbortSignal,
): Promise<Omit<Offers, 'ports'>> {
  const folder = await folderOf(session);
  const nameOf = (path: string): string => relative(folder, path).replaceAll(sep, '/');

  const changed = await LiveRecord.borrow(session, (live) => live.files(0));
  const written = changed
    .filter(({ path, last }) => last && /\.html?$/i.test(path) && isInside(folder, path))
    .sort((one, other) => (other.changes.at(-1)?.seq ?? 0) - (one.changes.at(-1)?.seq ?? 0))
    .map(({ path }) => nameOf(path));

  const pages = new Set(written.slice(0, MAX_PAGES));
  const context = { workspace: folder, env, signal, isInWorkingFolders: () => false };
  // A scratch folder is made only when something is written there.
  if (existsSync(folder) && pages.size < MAX_PAGES)
    await walkSearch(
      folder,
      filePattern('**/*.{html,htm}'),
      context,
      ({ path }) => pages.add(nameOf(path)).size < MAX_PAGES,
    );

  return { folder, pages: [...pages], written: written[0] ?? null };
}
