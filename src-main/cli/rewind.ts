import { createEngine, type Engine } from '../../core/engine';
import { problemOf } from '../../core/errors/user-error';
import {
  folderOf,
  followRenamed,
  groupOf,
  isChoice,
  listed,
  nameIn,
  nameOf,
  previewRewind,
  rewind,
  undoRewind,
  type RewindOutcome,
  type RewindPreview,
} from '../../core/features/history';
import { realLocation } from '../../core/files/real-path';
import type { Session } from '../../core/session/session';
import { visibleText } from '../../resources/translations/visible-text';
import { EXIT, usageError, type ExitCode } from './exit-code';
import { askLine } from './question';
import { inWords, isInteractive, print, say, tell } from './terminal';

/** Of each kind of file that stays. The preview has listed them all. */
const MAX_NAMED = 10;

export interface RewindOptions {
  toTurn?: number;
  only?: 'files' | 'conversation';
  overwrite?: boolean;
  undo?: boolean;
  yes?: boolean;
}

/** `cairn rewind`: shows what would be restored, and does it on a yes. */
export async function rewindSession(id: string, options: RewindOptions): Promise<ExitCode> {
  const engine = await createEngine({ env: process.env });
  try {
    const session = await engine.sessions.get(id);
    const here = await realLocation(process.cwd());
    if (await followRenamed(session, here)) tell(say('cli.rewind.followed', { path: visibleText(here) }));

    const outcome = options.undo
      ? await undoRewind(engine, session)
      : await rewindOnYes(engine, session, options);
    return outcome ? await report(session, outcome, options) : EXIT.failed;
  } finally {
    await engine.close();
  }
}

async function rewindOnYes(
  engine: Engine,
  session: Session,
  { toTurn, only, overwrite, yes }: RewindOptions,
): Promise<RewindOutcome | undefined> {
  if (toTurn === undefined) throw usageError('cli.rewind.noTurn');

  // A rewind that was cut short is finished first, and counts towards this one.
  const resumed = await (await engine.history.keeper()).settle(session);
  if (resumed) tell(say('cli.rewind.resumed', { count: resumed.restored.length }));

  const preview = await previewRewind(engine, session, toTurn);
  if (preview.obstacle && only !== 'conversation') throw preview.obstacle;
  for (const line of describe(await folderOf(session), preview, only)) tell(line);

  if (!yes && !isInteractive) throw usageError('cli.rewind.needsYes');
  if (!yes && !/^y/i.test((await askLine(say('cli.rewind.confirm'))) ?? '')) return undefined;

  const outcome = await rewind(engine, session, toTurn, {
    what: only ?? 'both',
    overwrite: overwrite ? preview.files : [],
  });
  return { ...outcome, restored: [...new Set([...(resumed?.restored ?? []), ...outcome.restored])] };
}

function describe(
  folder: string,
  { turns, files, leftOut, commands, filesWith, isImported }: RewindPreview,
  only: RewindOptions['only'],
): string[] {
  const conversation = only === 'files' || turns === 0 ? [] : [say('rewind.turns', { count: turns })];
  if (only === 'conversation') return conversation;

  return [
    ...conversation,
    ...(filesWith ? [`${say('rewind.filesWithOriginal')} (${filesWith})`] : []),
    ...(isImported ? [say('import.filesStay')] : []),
    ...listed(files).map((file) => `${visibleText(nameOf(folder, file))}: ${say(`rewind.${groupOf(file)}`)}`),
    ...leftOut.map((path) => `${visibleText(nameIn(folder, path))}: ${say('rewind.leftOut')}`),
    ...(commands.length > 0
      ? [say('rewind.commands'), ...commands.map((command) => `  ${visibleText(command)}`)]
      : []),
  ];
}

/** Only a rewind that has put every file back succeeds. */
async function report(
  session: Session,
  { restored, kept, failed, leftOut, trashed }: RewindOutcome,
  { undo }: RewindOptions,
): Promise<ExitCode> {
  const folder = await folderOf(session);
  const names = (paths: string[]): string => {
    const shown = paths.slice(0, MAX_NAMED).map((path) => visibleText(nameIn(folder, path)));
    return [
      ...shown,
      ...(paths.length > MAX_NAMED ? [say('changes.more', { count: paths.length - MAX_NAMED })] : []),
    ].join(', ');
  };

  for (const { error } of failed.slice(0, MAX_NAMED))
    tell(visibleText(inWords(problemOf(error).message)), 'red');
  if (failed.length > 0) tell(say('cli.rewind.retry'), 'yellow');

  const staying = listed(kept);
  for (const group of new Set(staying.map(groupOf))) {
    const paths = staying.filter((file) => groupOf(file) === group).map(({ path }) => path);
    tell(say('cli.rewind.stays', { why: say(`rewind.${group}`), names: names(paths) }), 'yellow');
  }
  if (leftOut.length > 0)
    tell(say('cli.rewind.stays', { why: say('rewind.leftOut'), names: names(leftOut) }), 'yellow');
  if (!undo && staying.some(isChoice)) tell(say('cli.rewind.overwrite'), 'yellow');
  if (trashed) tell(say('cli.rewind.trashed', { count: trashed.count, path: visibleText(trashed.folder) }));

  const [count, left] = [restored.length, failed.length + staying.length + leftOut.length];
  const { id } = session;
  if (left === 0) print(say(undo ? 'cli.rewind.undone' : 'cli.rewind.done', { count, id }));
  else print(say(undo ? 'cli.rewind.partlyUndone' : 'cli.rewind.partlyDone', { count, left, id }));
  return left === 0 ? EXIT.ok : EXIT.failed;
}
