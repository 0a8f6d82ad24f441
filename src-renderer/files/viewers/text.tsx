import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import type { TextPart } from '../../../core/view-models/types';
import { showLater, showToast } from '../../app/actions';
import { engine } from '../../app/connection';
import { folderName, t } from '../../app/language';
import { useAction } from '../../app/use-action';
import { Button } from '../../controls/button';
import { Callout, ProblemCard } from '../../controls/callout';
import { showFile, shownFiles } from '../../workbench/workbench-state';
import { editOf, setEdit, type Edit, type Saved } from '../file-drafts';
import type { ViewerProps } from '../viewer-table';
import { CodeEditor } from './code-editor';
import { useText } from './use-text';

/** A copy would be refused for the same reason. */
const ABOUT_THE_TEXT = /^edit\.un(encodable|readable)/;

/** Code and plain text. Today's version of a small file can be edited. */
export const TextViewer = observer(function TextViewer(props: ViewerProps): ReactElement {
  const { file, target, onSelect } = props;
  const { id, name, turn } = file;
  const { part, isLoading, instead, foot, reading, reread } = useText(props);
  const action = useAction();
  const [overlapIn, setOverlapIn] = useState<string>();

  // What was just saved stands for the disk until that has been read again.
  const [justSaved, setJustSaved] = useState<{ reading: object | undefined; saved: Saved }>();
  const read = part && !turn ? savedIn(part) : undefined;
  const saved = justSaved && justSaved.reading === reading ? justSaved.saved : read;

  const edit = turn ? undefined : editOf(id, name);
  const isMoot = edit !== undefined && edit.text === saved?.text;
  useEffect(() => {
    if (isMoot) setEdit(id, name, undefined);
  }, [isMoot, id, name]);

  if (isLoading || (!part && !edit)) return instead;
  const isInConflict = edit && !isMoot && edit.base.basis !== saved?.basis && !action.isBusy;

  const type = (text: string): void => {
    const base = editOf(id, name)?.base ?? saved;
    if (base) setEdit(id, name, { base, text });
  };

  const save = (): void => {
    if (!edit || isInConflict || action.isBusy) return;
    const { base, text } = edit;

    action.run(async () => {
      const now = {
        ...base,
        basis: await engine.call('file.save', { id, path: name, basis: base.basis, text }),
        text,
      };
      setJustSaved({ reading, saved: now });
      reread();
      setEdit(id, name, { base: now, text: editOf(id, name)?.text ?? text });
    });
  };

  const saveCopy = ({ base, text }: Edit): void =>
    action.run(async () => {
      const [show, before] = [showLater(), shownFiles.get(id)];
      const path = await engine.call('file.saveCopy', { id, path: name, text, form: base.form });
      if (editOf(id, name)?.text === text) setEdit(id, name, undefined);
      showToast({ text: t('edit.savedAs', { name: path }) });
      if (shownFiles.get(id) === before) show(() => showFile(id, { path }));
    });

  /** The result is an edit like any other, to look over and then save. */
  const combine = (newer: Saved): void =>
    action.run(async () => {
      const { combined } = await import('./combine');
      const { base, text } = editOf(id, name) ?? { base: newer, text: newer.text };
      const both = combined(base.text, text, newer.text);

      if (typeof both === 'string') setEdit(id, name, { base: newer, text: both });
      else setOverlapIn(newer.basis);
    });

  const discard = (): void => {
    setEdit(id, name, undefined);
    action.clear();
    showToast({
      text: t('edit.discarded', { name: folderName(name) }),
      action: { label: t('action.undo'), run: () => setEdit(id, name, editOf(id, name) ?? edit) },
    });
  };

  const overlaps = saved !== undefined && overlapIn === saved.basis;
  const conflict = overlaps ? 'edit.overlaps' : 'edit.conflict';
  const shared = { name, target, onSelect };

  return (
    <>
      {isInConflict && (
        <Callout tone="warn" text={t(saved ? conflict : 'edit.gone')}>
          {saved && !overlaps && <Button onClick={() => combine(saved)}>{t('edit.combine')}</Button>}
          <Button onClick={() => saveCopy(edit)}>{t('edit.saveCopy')}</Button>
        </Callout>
      )}
      {action.problem && edit && !(isInConflict && action.problem.message.key === 'edit.newer') && (
        <ProblemCard problem={action.problem}>
          {!isInConflict && !ABOUT_THE_TEXT.test(action.problem.message.key) && (
            <Button onClick={() => saveCopy(edit)}>{t('edit.saveCopy')}</Button>
          )}
        </ProblemCard>
      )}

      {isInConflict && saved && (
        <>
          <h3 className="file-caption">{t('past.today')}</h3>
          <CodeEditor {...shared} label={t('past.today')} text={saved.text} />
          <h3 className="file-caption">{t('edit.yours')}</h3>
        </>
      )}
      <CodeEditor
        key={edit || saved ? 'editable' : part?.part}
        {...shared}
        label={name}
        text={edit?.text ?? saved?.text ?? part?.text ?? ''}
        firstLine={edit ? 1 : part?.firstLine}
        isPart={!edit && part?.basis === null}
        onChange={edit || saved ? type : undefined}
        onSave={save}
      />

      {edit ? (
        <div className="viewer-foot">
          <span className="truncate spacer">{t('edit.unsaved')}</span>
          <Button look="quiet" disabled={action.isBusy} onClick={discard}>
            {t('edit.discard')}
          </Button>
          <Button look="primary" disabled={isInConflict || action.isBusy} onClick={save}>
            {t('action.save')}
          </Button>
        </div>
      ) : (
        foot()
      )}
    </>
  );
});

function savedIn({ basis, text, isSecret, encoding, hasBom, lineEnding }: TextPart): Saved | undefined {
  return basis ? { basis, text, isSecret, form: { encoding, hasBom, lineEnding } } : undefined;
}
