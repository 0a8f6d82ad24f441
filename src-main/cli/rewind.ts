import type { Restoration } from '../../core/agent/restore-files';
import {
  previewRewind,
  rewind,
  undoRewind,
  type RewindOutcome,
  type RewindPreview,
} from '../../core/agent/rewind';
import { createEngine, type Engine } from '../../core/engine';
import { problemOf } from '../../core/errors/user-error';
import { shortPath } from '../../core/files/real-path';
import type { Session } from '../../core/session/session';
import { visibleText } from '../../resources/translations/visible-text';
import { EXIT, usageError, type ExitCode } from './exit-code';
import { askLine } from './question';
import { inWords, isInteractive, print, say, tell } from './terminal';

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
    const outcome = options.undo
      ? await undoRewind(engine, session)
      : await rewindOnYes(engine, session, options);
    return outcome ? report(session, outcome, options) : EXIT.failed;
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

  const preview = await previewRewind(session, toTurn);
  for (const line of describe(session, preview, only)) tell(line);

  if (!yes && !isInteractive) throw usageError('cli.rewind.needsYes');
  if (!yes && !/^y/i.test((await askLine(say('cli.rewind.confirm'))) ?? '')) return undefined;
  return rewind(engine, session, toTurn, { what: only ?? 'both', overwrite: overwrite ? preview.files : [] });
}

function describe(
  session: Session,
  { turns, files, leftOut, commands }: RewindPreview,
  only: RewindOptions['only'],
): string[] {
  const conversation = only === 'files' ? [] : [say('rewind.turns', { count: turns })];
  if (only === 'conversation') return conversation;

  return [
    ...conversation,
    ...files.filter(isShown).map((file) => lineFor(session, file)),
    ...leftOut.map((path) => `${nameOf(session, path)}: ${say('rewind.leftOut')}`),
    ...(commands.length > 0
      ? [say('rewind.commands'), ...commands.map((command) => `  ${visibleText(command)}`)]
      : []),
  ];
}

/** Folders come and go with their files. */
function isShown({ target, current }: Restoration): boolean {
  return [target, current].some((version) => version && version.kind !== 'folder');
}

function lineFor(session: Session, { path, target, state }: Restoration): string {
  const action = say(target ? 'rewind.restore' : 'rewind.remove');
  return `${nameOf(session, path)}: ${state === 'clean' ? action : say(`rewind.${state}`)}`;
}

function nameOf({ state, scratchFolder }: Session, path: string): string {
  return visibleText(shortPath(state.workspace ?? scratchFolder, path));
}

function report(
  session: Session,
  { restored, kept, failed }: RewindOutcome,
  { undo }: RewindOptions,
): ExitCode {
  for (const { path, error } of failed)
    tell(error ? inWords(problemOf(error).message) : say('history.changedMeanwhile', { path }), 'red');

  const waiting = kept.filter((file) => file.state !== 'lost' && isShown(file));
  const names = waiting.map(({ path }) => nameOf(session, path)).join(', ');
  if (names) tell(say(undo ? 'cli.rewind.keptOnUndo' : 'cli.rewind.kept', { names }), 'yellow');

  print(say(undo ? 'cli.rewind.undone' : 'cli.rewind.done', { count: restored.length, id: session.id }));
  return failed.length > 0 ? EXIT.failed : EXIT.ok;
}
