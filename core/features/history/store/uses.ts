import { createReadStream, existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../../../errors/user-error';
import type { LoggedEvent } from '../../../session/events';
import { decodeLine } from '../../../session/log-format';
import { readPending } from '../recording/pending';
import { readJournal } from '../restore/journal';
import { NOTES_FILE, notesOf } from '../session-notes';

/** The contents that one turn's changes name, with those of the rewinds and tasks that followed it. */
export interface TurnUse {
  /** The session's folder. */
  folder: string;
  /** Of its last change. */
  time: number;
  /** Just past its last change. */
  endSeq: number;
  hashes: string[];
}

export interface SessionUse {
  folder: string;
  workingFolders: string[];
  /** Those that have ended and have not expired. */
  turns: TurnUse[];
  /** What a turn or a restore that is in progress needs. */
  pinned: string[];
  /** The ids of the snapshots that calls and tasks in progress began with. */
  snapshots: string[];
}

const OF_INTEREST = /"type":"(files\.changed|turn\.started|turn\.ended)"/;

/** A session can go to the trash or come back while this runs, so it is looked for in both, and then again. */
const PLACES = ['sessions', 'trash', 'sessions'];

export async function sessionFolders(home: string): Promise<string[][]> {
  const ids = new Set<string>();
  for (const place of PLACES)
    for (const id of (await unlessMissing(readdir(join(home, place)))) ?? []) ids.add(id);
  return [...ids].map((id) => PLACES.map((place) => join(home, place, id)));
}

/** What each session in the home, the deleted ones too, needs of the store. */
export async function readUses(home: string): Promise<SessionUse[]> {
  const uses: SessionUse[] = [];

  for (const folders of await sessionFolders(home)) {
    for (const folder of folders) {
      if (![NOTES_FILE, 'history'].some((name) => existsSync(join(folder, name)))) continue;
      const use = await unlessMissing(readUse(folder));
      if (!use || !existsSync(folder)) continue;

      uses.push(use);
      break;
    }
  }
  return uses;
}

async function readUse(folder: string): Promise<SessionUse> {
  const { expiredBefore, folders } = await notesOf(folder).read();
  const turns: TurnUse[] = [];
  let turn: TurnUse | undefined;
  let isInProgress = false;

  for await (const event of fileEventsIn(folder)) {
    if (event.type === 'turn.started') turn = undefined;
    if (event.type !== 'files.changed') isInProgress = event.type === 'turn.started';
    else if (event.seq >= expiredBefore && event.changes.length > 0) {
      if (!turn) turns.push((turn = { folder, time: 0, endSeq: 0, hashes: [] }));
      Object.assign(turn, { time: event.time, endSeq: event.seq + 1 });
      for (const { before, after } of event.changes) turn.hashes.push(before?.hash ?? '', after?.hash ?? '');
    }
  }

  const steps = (await readJournal(folder))?.plan.operations ?? [];
  return {
    folder,
    workingFolders: Object.keys(folders),
    turns: turns.filter((each) => !isInProgress || each !== turn),
    pinned: [
      ...((isInProgress && turn?.hashes) || []),
      ...steps.flatMap((step) => ('to' in step ? [] : [step.before?.hash ?? '', step.after?.hash ?? ''])),
    ],
    snapshots: (await readPending(folder)).flatMap(({ pending }) =>
      pending.roots.map(({ snapshot }) => snapshot),
    ),
  };
}

/** Parses only the few lines that matter, since this reads every log of the home. */
export async function* fileEventsIn(sessionFolder: string): AsyncIterable<LoggedEvent> {
  let rest = '';

  for await (const text of createReadStream(join(sessionFolder, 'log.jsonl'), 'utf8')) {
    const lines = (text as string).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines.flatMap(eventsIn);
  }
  yield* eventsIn(rest);
}

function eventsIn(line: string): LoggedEvent[] {
  const records = OF_INTEREST.test(line) ? decodeLine(line, 0) : [];
  return records.flatMap((record) =>
    record.kind === 'event' && OF_INTEREST.test(`"type":"${record.event.type}"`) ? [record.event] : [],
  );
}
