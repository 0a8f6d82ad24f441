import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { copyFile, mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { AGENT_NAMES } from '../../../resources/translations/import';
import { UserError } from '../../errors/user-error';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { hideKeys } from '../../model/providers';
import { shortHash } from '../../model/repair-tools';
import type { EventOf, OtherAgent, SessionSettings } from '../../session/events';
import { HEADER } from '../../session/log-format';
import type { Session } from '../../session/session';
import { MAX_TITLE } from '../../session/session-state';
import type { SessionStore } from '../../session/session-store';
import { clip, oneLine } from '../../workspace/bounded-text';
import { isNews, type Item, type Transcript } from './items';
import { StagedLog } from './staged-log';
import { TurnWriter } from './turn-writer';

type Mark = EventOf<'session.imported'>;

export interface SessionImport extends Pick<SessionSettings, 'workspace' | 'mode'> {
  sessions: SessionStore;
  /** A folder in the home that nobody else uses. */
  staging: string;
  agent: OtherAgent;
  key: string;
  transcript: Transcript;
  /** The secrets to mask. */
  keys: string[];
}

export interface Imported {
  /** `split` means that both sides had gone on, so the other agent's has become a session of its own. */
  outcome: 'added' | 'grown' | 'split' | 'unchanged';
  session?: string;
}

/**
 * Brings one session up to date. `known` is where it went last time. An id follows from the original's, so a
 * session that a crash kept out of the ledger is found again, and never made twice.
 */
export async function importSession(job: SessionImport, known?: string): Promise<Imported> {
  const day = new Date(job.transcript.startedAt ?? 0).toISOString().slice(0, 10).replace(/\D/g, '');
  const idAfter = (earlier: string): string => `${day}-${shortHash(job.key + earlier, 10)}`;
  let id = known ?? idAfter('');
  let isSplit = false;

  for (; await job.sessions.has(id); id = idAfter(id)) {
    const session = await job.sessions.get(id);
    const mark = await markOf(session);
    const change = mark ? await changeSince(mark, job.transcript) : 'other';
    if (change === 'none') return { outcome: 'unchanged', session: id };

    const { imported, rewound } = session.state;
    if (mark && change === 'more' && imported?.isLatest && rewound.length === 0) {
      await grow(job, session, mark);
      return { outcome: 'grown', session: id };
    }
    isSplit = true;
  }

  if (!(await create(job, id, isSplit))) return { outcome: 'unchanged' };
  return { outcome: isSplit ? 'split' : 'added', session: id };
}

async function markOf({ log }: Session): Promise<Mark | undefined> {
  let mark: Mark | undefined;
  await log.catchUp();
  await log.follow(
    (event) => {
      if (event.type === 'session.imported') mark = event;
    },
    0,
    log.progress.offset,
  );
  return mark;
}

/** How far a session has been read: how many items, and a digest of which. */
class Position {
  count = 0;
  private readonly hash = createHash('sha256');

  pass({ kind, key }: Item): void {
    this.count++;
    this.hash.update(`${kind} ${key}\n`);
  }

  get digest(): string {
    return this.hash.copy().digest('hex').slice(0, 32);
  }
}

/** `other` means that the original went back to an earlier point, and on from there. */
async function changeSince(mark: Mark, transcript: Transcript): Promise<'none' | 'more' | 'other'> {
  const position = new Position();
  let isSameStart = false;
  let hasNewer = false;

  for await (const item of transcript.items()) {
    if (isNews(item) && isSameStart) return 'more';

    position.pass(item);
    if (position.count === mark.count) isSameStart = position.digest === mark.digest;
    hasNewer ||= isNews(item) && item.time > mark.time;
  }
  return hasNewer && !isSameStart ? 'other' : 'none';
}

async function create(job: SessionImport, id: string, isSplit: boolean): Promise<boolean> {
  const { workspace, mode, transcript, staging } = job;
  await emptyFolder(staging);

  const log = new StagedLog(staging, join(staging, 'images'), HEADER, 0);
  log.add({ type: 'session.changed', workspace, mode }, transcript.startedAt ?? Date.now());

  // Two sessions of one name could not be told apart in a list.
  const own = oneLine(hideKeys(transcript.title ?? '', job.keys)).trim();
  const suffix = isSplit ? ` (${AGENT_NAMES[job.agent]})` : '';
  const name = own || (isSplit ? await firstWords(job) : '');
  const title = name ? clip(name, MAX_TITLE - suffix.length - 1) + suffix : undefined;

  if (!(await writeTurns(job, log, { turn: 0, step: 0, count: 0, unanswered: [] }, title))) return false;
  await job.sessions.adopt(id, staging);
  return true;
}

async function firstWords({ transcript, keys }: SessionImport): Promise<string> {
  for await (const item of transcript.items())
    if (item.kind === 'message' && !item.isCommand) return clip(oneLine(hideKeys(item.text, keys)), 50);
  return '';
}

/** The new turns are added to a copy, which then takes the log's place: a crash leaves all of them or none. */
async function grow(job: SessionImport, session: Session, mark: Mark): Promise<void> {
  const { seq, offset, state, isReadOnly } = session.log.progress;
  const { turn, step } = state;
  if (isReadOnly) throw new UserError('error.sessionNewer');
  await emptyFolder(job.staging);

  // A crash may have left the last line unfinished.
  const start = (await stat(session.log.path)).size > offset ? '\n' : '';
  const log = new StagedLog(job.staging, join(session.folder, 'images'), start, seq);
  await copyFile(session.log.path, log.path, constants.COPYFILE_FICLONE);
  await writeTurns(job, log, { turn, step, count: mark.count, unanswered: [...mark.unanswered] });
  await job.sessions.extend(session, log.path, offset);
}

/** Writes the items after the first `count`, and says whether the log has any turn. */
async function writeTurns(
  { agent, keys, transcript, workspace }: SessionImport,
  log: StagedLog,
  after: Pick<Mark, 'count' | 'unanswered'> & { turn: number; step: number },
  title?: string,
): Promise<boolean> {
  const writer = new TurnWriter(log, agent, keys, after);
  const position = new Position();

  for await (const item of transcript.items()) {
    position.pass(item);
    // A command that came last had no answer yet, and so was not written.
    const wasHeld = position.count === after.count && item.kind === 'message' && item.isCommand;
    if (position.count > after.count || wasHeld) await writer.take(item);
  }
  await writer.finish();

  const { turn, step, time } = writer;
  if (turn === 0) return false;

  // This counts the turns as reviewed, so that no model is paid for a title, a summary or memories of them.
  log.add({ type: 'session.reviewed', through: { seq: log.seq, turn, step }, title }, time);
  log.add(
    {
      type: 'session.imported',
      from: agent,
      goneFolder: (workspace === null && transcript.folder) || undefined,
      count: position.count,
      digest: position.digest,
      unanswered: writer.unanswered.map(({ name: _name, input: _input, ...call }) => call),
      ignorable: true,
    },
    time,
  );
  await log.write(true);
  return true;
}

async function emptyFolder(path: string): Promise<void> {
  await rm(path, { recursive: true, force: true });
  await mkdir(path, { mode: PRIVATE_FOLDER });
}
