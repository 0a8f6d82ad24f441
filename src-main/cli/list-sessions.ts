import { createEngine } from '../../core/engine';
import type { Session } from '../../core/session/session';
import { visibleText } from '../../resources/translations/visible-text';
import { print, printJson, say, tell } from './terminal';

const HEADINGS = [
  'cli.sessions.id',
  'cli.sessions.updated',
  'cli.sessions.folder',
  'cli.sessions.title',
] as const;

/** `cairn sessions list`. */
export async function listSessions({ json }: { json?: boolean }): Promise<void> {
  const engine = await createEngine({ env: process.env });
  const sessions = await engine.sessions.list().finally(() => engine.close());

  if (json) printJson(sessions.map(entryOf));
  else if (sessions.length === 0) tell(say('cli.sessions.none'));
  else print(table([HEADINGS.map((key) => say(key)), ...sessions.map(rowOf)]));
}

function entryOf({ id, state: { title, workspace, updatedAt } }: Session): object {
  return { id, title, workspace, updatedAt: new Date(updatedAt).toISOString() };
}

function rowOf({ id, state }: Session): string[] {
  const cells = [id, localTime(state.updatedAt), state.workspace ?? '-', state.title];
  return cells.map((cell) => visibleText(cell).replace(/\s/g, ' '));
}

function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().replace(/T(\d\d:\d\d).*/, ' $1');
}

function table(rows: string[][]): string {
  const widths = HEADINGS.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[column])), 0),
  );
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell));

  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** A terminal gives East Asian characters two columns. */
function widthOf(text = ''): number {
  return text.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu, '..').length;
}
