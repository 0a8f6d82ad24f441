import { compareShallow, observable, reaction, runInAction } from 'mobx';
import type { TextPart } from '../../core/view-models/types';
import { attempt } from '../app/actions';
import { host, openedOn } from '../app/connection';
import { draftsUnder, getDraft, putDraft } from '../drafts/draft-store';
import { sessionKey } from '../drafts/message-drafts';

/** What a second window shows must not be what the first one comes back to. */
const SHOWN = openedOn === null ? 'shown' : 'shownBeside';

/** A version of a file on disk. The engine gives its `basis`, and saves only over that version. */
export interface Saved {
  basis: string;
  text: string;
  isSecret: boolean;
  form?: Pick<TextPart, 'encoding' | 'hasBom' | 'lineEnding'>;
}

/** What the user has typed and not saved, and the version that they typed it into. */
export interface Edit {
  base: Saved;
  text: string;
}

/** The files of keys that have been edited on this page. Their edits are stored nowhere. */
const secretFiles = observable.map<string, { id: string; name: string }>({}, { deep: false });

function unstoredEdits(): string[] {
  return [...secretFiles.values()]
    .filter(({ id, name }) => editOf(id, name)?.base.isSecret)
    .map(({ name }) => name);
}

// A browser asks by itself before it ends the page. The desktop app would refuse in silence, so there the host asks.
if (window.cairnPort)
  reaction(unstoredEdits, (names) => attempt(host.call('window.holding', { names })), {
    equals: compareShallow,
  });
else addEventListener('beforeunload', (event) => unstoredEdits().length > 0 && event.preventDefault());

export function editOf(id: string, name: string): Edit | undefined {
  const edit = getDraft(sessionKey(id, 'files', 'edits', name)) as Partial<Edit> | undefined;
  return typeof edit?.text === 'string' && edit.base ? (edit as Edit) : undefined;
}

export function editedFiles(id: string): string[] {
  return draftsUnder(sessionKey(id, 'files', 'edits'));
}

/** An edit that changes nothing is none. */
export function setEdit(id: string, name: string, edit: Edit | undefined): void {
  const file = `${id}/${name}`;
  if (edit?.base.isSecret && !secretFiles.has(file)) runInAction(() => secretFiles.set(file, { id, name }));

  putDraft(
    sessionKey(id, 'files', 'edits', name),
    edit?.text === edit?.base.text ? undefined : edit,
    edit?.base.isSecret ? 'secret' : 'large',
  );
}

/** The file that was showing, so that a reload comes back to it and to its edit. */
export function lastShown(id: string): string | undefined {
  const path = getDraft(sessionKey(id, 'files', SHOWN));
  return typeof path === 'string' ? path : undefined;
}

export function setLastShown(id: string, path: string | undefined): void {
  putDraft(sessionKey(id, 'files', SHOWN), path);
}
