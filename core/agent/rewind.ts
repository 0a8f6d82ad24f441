import { UserError } from '../errors/user-error';
import { netChanges, readChangeRecord, type ChangeRecord, type TurnMark } from '../session/change-record';
import type { Session } from '../session/session';
import { planRestorations, restoreFiles, type Restoration, type RestoreOutcome } from './restore-files';
import type { TurnRunner } from './turn-runner';

export interface RewindServices {
  home: string;
  turns: TurnRunner;
}

export interface RewindPreview {
  /** The message that the turn began with. */
  message: Pick<TurnMark, 'text' | 'images'>;
  /** How many turns would leave the conversation. */
  turns: number;
  files: Restoration[];
  /** Changed with no copy kept, so they stay as they are. */
  leftOut: string[];
  /** The commands whose effects outside the folder, and on ignored files, stay. */
  commands: string[];
}

export interface RewindChoice {
  what: 'files' | 'conversation' | 'both';
  /** Those of the edited and uncertain files that are restored all the same, each as the preview found it. */
  overwrite?: Pick<Restoration, 'path' | 'current'>[];
}

export interface RewindOutcome extends RestoreOutcome {
  /** The files that were left as they are, for want of a choice or a copy. */
  kept: Restoration[];
}

/** What a rewind to just before a turn would do. It changes nothing. */
export async function previewRewind(session: Session, turn: number): Promise<RewindPreview> {
  const record = await readChangeRecord(session);
  const { seq, text, images } = markOf(record, turn);
  const since = <Item extends { seq: number }>(items: Item[]): Item[] =>
    items.filter((item) => item.seq >= seq);

  return {
    message: { text, images },
    turns: since(record.turns).length,
    files: await planRestorations(session, netChanges(record, seq)),
    leftOut: [...new Set(since(record.leftOut).map(({ path }) => path))],
    commands: [...new Set(since(record.beyond).map((command) => command.text))],
  };
}

export function rewind(
  services: RewindServices,
  session: Session,
  turn: number,
  { what, overwrite = [] }: RewindChoice,
): Promise<RewindOutcome> {
  return services.turns.whileIdle(session, async () => {
    const record = await readChangeRecord(session);
    const { seq, todos, endedBefore } = markOf(record, turn);
    const planned = what === 'conversation' ? [] : await planRestorations(session, netChanges(record, seq));

    // This comes first, so that whatever a crash leaves of the rest can be undone.
    const conversation =
      what === 'files' ? undefined : { from: seq, turn: turn - 1, todos, ended: endedBefore };
    session.log.append({ type: 'session.rewound', toTurn: turn, conversation });
    return restoreChosen(services, session, planned, { overwrite, isNews: !conversation });
  });
}

/** Takes the latest rewind back. A file that has been edited since is left alone. */
export function undoRewind(services: RewindServices, session: Session): Promise<RewindOutcome> {
  return services.turns.whileIdle(session, async () => {
    const latest = session.state.undoable.at(-1);
    if (!latest) throw new UserError('history.nothingToUndo');

    const planned = await planRestorations(session, netChanges(await readChangeRecord(session), latest.seq));
    session.log.append({ type: 'rewind.undone' });
    return restoreChosen(services, session, planned, { overwrite: [], isNews: !latest.replaced });
  });
}

async function restoreChosen(
  { home }: RewindServices,
  session: Session,
  planned: Restoration[],
  { overwrite, isNews }: Required<Pick<RewindChoice, 'overwrite'>> & { isNews: boolean },
): Promise<RewindOutcome> {
  const seen = new Map(overwrite.map(({ path, current }) => [path, current?.hash]));
  const isChosen = ({ path, state, current }: Restoration): boolean =>
    state === 'clean' || (state !== 'lost' && seen.has(path) && seen.get(path) === current?.hash);

  return {
    ...(await restoreFiles(session, home, planned.filter(isChosen), isNews)),
    kept: planned.filter((each) => !isChosen(each)),
  };
}

export function markOf({ turns }: ChangeRecord, turn: number): TurnMark {
  const mark = turns.find((each) => each.turn === turn);
  if (!mark) throw new UserError('history.noSuchTurn', { turn, count: turns.length }, 'settings');
  return mark;
}
