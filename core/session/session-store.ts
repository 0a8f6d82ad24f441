import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { aboutFile, errorCode, unlessMissing, UserError } from '../errors/user-error';
import { takeLock } from '../files/file-lock';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../files/private-modes';
import { replaceFile } from '../files/replace-file';
import { watchFolder } from '../files/watch-folder';
import type { NewEvent, SessionSettings } from './events';
import { encodeEvent, HEADER } from './log-format';
import { OpenSessions } from './open-sessions';
import { Session } from './session';
import { SessionIndex } from './session-index';
import { SessionLog } from './session-log';

/** An id becomes a folder name, so nothing else may pass for one. A subagent's is `PARENT.NAME`. */
const SESSION_ID = /^[\w-]{1,64}(\.[\da-f]{8})?$/;

/** Subagents' folders lie inside their parent's, and so are listed nowhere and go where it goes. */
const CHILDREN = 'agents';

/** Listing thousands of sessions must not use up the file handles. */
const OPEN_AT_ONCE = 16;

export type NewSession = Partial<SessionSettings> & { tour?: 'en' | 'zh' };

/** Every session in one home. `changed` fires with the id of one that was written to, added or removed. */
export class SessionStore extends EventEmitter<{ changed: [id: string] }> {
  /** For lists that need not open every session. */
  readonly index: SessionIndex;

  private readonly opened = new OpenSessions();

  constructor(private readonly home: string) {
    super();
    this.setMaxListeners(0);
    this.index = new SessionIndex(home, (id) => this.get(id));
  }

  get openIds(): string[] {
    return this.opened.ids;
  }

  create(settings: NewSession): Promise<Session> {
    return this.createFrom(() => firstLine({ type: 'session.changed', ...settings }));
  }

  /** A session whose log starts with these lines, which may name its id. */
  createFrom(linesFor: (id: string) => string): Promise<Session> {
    const id = `${new Date().toISOString().slice(0, 10).replaceAll('-', '')}-${randomBytes(5).toString('hex')}`;
    return this.add(id, linesFor(id));
  }

  /** A subagent's or an attempt's session. `parent` must not be one itself. `earlier` are lines from before `seq`. */
  createChild(
    parent: Session,
    settings: NewSession & { copy?: string },
    earlier = { lines: '', seq: 1 },
  ): Promise<Session> {
    const id = `${parent.id}.${randomBytes(4).toString('hex')}`;
    const own: NewEvent = { type: 'session.changed', ...settings, parent: parent.id };
    return this.add(id, earlier.lines + encodeEvent(own, earlier.seq, Date.now()));
  }

  private async add(id: string, lines: string): Promise<Session> {
    try {
      await replaceFile(this.logPath(id), HEADER + lines, PRIVATE_FILE);
    } catch (error) {
      await rm(this.folder(id), { recursive: true, force: true });
      throw error;
    }
    return this.get(id);
  }

  /** Takes in a folder that holds a whole session, in one step. */
  async adopt(id: string, folder: string): Promise<void> {
    await mkdir(join(this.home, 'sessions'), { recursive: true, mode: PRIVATE_FOLDER });
    await rename(folder, this.folder(id));
    await this.get(id);
  }

  /** Puts a longer copy of a log in its place, in one step, unless the log has grown past `size` since it was copied. */
  async extend({ folder, log }: Session, copy: string, size: number): Promise<void> {
    const unlock = await takeLock(join(folder, 'lock'), 0);
    if (!unlock) throw new UserError('error.sessionBusy');

    try {
      await log.catchUp();
      if (log.progress.offset !== size) throw new UserError('error.sessionBusy');
      await rename(copy, log.path);
      await log.catchUp();
      await log.saveCache();
    } finally {
      await unlock();
    }
  }

  /** It does not open the session. */
  async has(id: string): Promise<boolean> {
    return SESSION_ID.test(id) && (await unlessMissing(stat(this.logPath(id)))) !== undefined;
  }

  async get(id: string): Promise<Session> {
    const session = SESSION_ID.test(id) ? await this.find(id) : undefined;
    if (!session) throw new UserError('error.sessionMissing', { id });
    return session;
  }

  /**
   * Opens every session, and gives them newest first. `index` is far cheaper where a summary will do. A log
   * that the system will not let us read must not hide the others; `get` says what is wrong with it.
   */
  async list(): Promise<Session[]> {
    const names = (await unlessMissing(readdir(join(this.home, 'sessions')))) ?? [];
    const ids = names.filter((name) => SESSION_ID.test(name));
    const sessions = await pLimit(OPEN_AT_ONCE).map(ids, (id) => this.find(id).catch(() => undefined));

    return sessions
      .filter((session) => session !== undefined)
      .sort((a, b) => b.state.updatedAt - a.state.updatedAt);
  }

  /** Moves a session to the home's trash, from where `restore` brings it back. */
  async trash(id: string): Promise<void> {
    const { folder, state } = await this.get(id);
    if (state.parent) throw new UserError('error.subagentSession', { id: state.parent }, 'settings');

    const ids = [id, ...(await this.childrenOf(id))];
    const unlock = await takeLock(join(folder, 'lock'), 0);
    if (!unlock) throw new UserError('error.sessionElsewhere');

    const target = join(this.home, 'trash', id);
    try {
      await mkdir(join(this.home, 'trash'), { recursive: true, mode: PRIVATE_FOLDER });
      await rename(folder, target);
    } catch (error) {
      await unlock();
      throw aboutFile(error, folder);
    }

    const leftovers = [join(target, 'lock'), ...ids.map((each) => this.cachePath(each))];
    await Promise.all(leftovers.map((path) => rm(path, { force: true })));
    for (const each of ids) this.forget(each);
  }

  /** Removes a session whose first message was refused, so that nothing was ever said in it. */
  async discard({ id, folder, state }: Session): Promise<void> {
    if (state.turn > 0) return;

    await Promise.all([folder, this.cachePath(id)].map((path) => rm(path, { recursive: true, force: true })));
    this.forget(id);
  }

  async restore(id: string): Promise<void> {
    const trashed = join(this.home, 'trash', id);

    if (SESSION_ID.test(id) && (await unlessMissing(stat(trashed)))) {
      await rename(trashed, this.folder(id));
      // A look-up that began while it was in the trash would still say that it is missing.
      await this.find(id);
    }
    await this.get(id);
  }

  /** Follows what other processes do in this home, until the returned function is called. */
  async watch(): Promise<() => void> {
    await this.prepareIndex();
    const stopChecking = checkOwners(this, this.opened);
    const stopWatching = watchFolder(join(this.home, 'index'), async (name) => {
      const id = name.replace(/\.json$/, '');
      if (!SESSION_ID.test(id)) return;

      const session = await this.find(id).catch(() => undefined);
      // A list may still show one that was not in memory when it was deleted.
      if (!session) return void this.emit('changed', id);

      try {
        await session.log.catchUp();
      } catch (error) {
        if (errorCode(error) === 'ENOENT' && this.opened.peek(id) === session) this.forget(id);
      }
    });

    return () => {
      stopChecking();
      stopWatching();
    };
  }

  private async find(id: string): Promise<Session | undefined> {
    const [parentId = id, name] = id.split('.');
    if (name === undefined) return this.load(id);

    const parent = await this.load(parentId);
    return parent && this.load(id, parent);
  }

  private load(id: string, parent?: Session): Promise<Session | undefined> {
    const known = this.opened.get(id);
    if (known) return known;

    const opening = unlessMissing(this.open(id, parent));
    this.opened.add(id, opening);
    opening.then(
      (session) => session && this.emit('changed', id),
      () => {},
    );
    return opening;
  }

  private async open(id: string, parent?: Session): Promise<Session> {
    await this.prepareIndex();
    const session = new Session(
      id,
      this.folder(id),
      await SessionLog.open(this.logPath(id), this.cachePath(id)),
      parent,
    );

    // A process that died in the middle of a turn took that turn's subagents with it.
    const children = session.isOpenElsewhere ? await this.childrenOf(id) : [];
    await session.recover();
    await pLimit(OPEN_AT_ONCE).map(children, (child) => this.load(child, session).catch(() => undefined));

    // This also makes the log hold its session, so that whoever follows the log keeps both in memory.
    session.log.subscribe((event) => {
      if (event.type === 'step.streamed') return;
      this.opened.touch(session);
      this.emit('changed', id);
    });
    return session;
  }

  private async childrenOf(id: string): Promise<string[]> {
    const names = (await unlessMissing(readdir(join(this.folder(id), CHILDREN)))) ?? [];
    return names.map((name) => `${id}.${name}`).filter((child) => SESSION_ID.test(child));
  }

  private forget(id: string): void {
    this.opened.delete(id);
    this.emit('changed', id);
  }

  private async prepareIndex(): Promise<void> {
    // The index is only a cache, so sessions still open on a full disk.
    await mkdir(join(this.home, 'index'), { recursive: true, mode: PRIVATE_FOLDER }).catch(() => {});
  }

  private folder(id: string): string {
    const [root = id, child] = id.split('.');
    return join(this.home, 'sessions', root, ...(child ? [CHILDREN, child] : []));
  }

  private logPath(id: string): string {
    return join(this.folder(id), 'log.jsonl');
  }

  private cachePath(id: string): string {
    return join(this.home, 'index', `${id}.json`);
  }
}

function firstLine(event: NewEvent): string {
  return encodeEvent(event, 1, Date.now());
}

const CHECK_MS = 2000;

/** Polls a turn that another process runs, because no file changes if that process dies. */
function checkOwners(store: EventEmitter<{ changed: [id: string] }>, opened: OpenSessions): () => void {
  const timers = new Map<string, NodeJS.Timeout>();
  let isStopped = false;

  const check = async (id: string): Promise<void> => {
    const session = await opened.get(id);
    if (isStopped || timers.has(id) || !session?.isOpenElsewhere) return;

    const lookIn = (): Promise<void> =>
      session.recover().finally(() => {
        timers.delete(id);
        onChanged(id);
      });
    timers.set(id, setTimeout(() => void lookIn().catch(() => {}), CHECK_MS).unref());
  };
  const onChanged = (id: string): void => void check(id).catch(() => {});

  store.on('changed', onChanged);
  for (const id of opened.ids) onChanged(id);

  return () => {
    isStopped = true;
    store.off('changed', onChanged);
    for (const timer of timers.values()) clearTimeout(timer);
  };
}
