import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Settings } from '../../core/view-models/types';
import { visibleLine } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';

/** The folders that the user has let Cairn work in, each with a button that takes this back. */
export const FolderModeList = observer(function FolderModeList(props: {
  folders: Settings['folderModes'];
}): ReactElement {
  const { run, problem } = useAction();

  return (
    <>
      <h4>
        {t('folderMode.title')}
        <small>{t('folderMode.hint')}</small>
      </h4>
      {problem && <ProblemCard problem={problem} />}
      <ul className="settings-list" aria-label={t('folderMode.title')}>
        {props.folders.length === 0 && <li className="muted">{t('folderMode.none')}</li>}
        {props.folders.map(({ folder, mode }) => (
          <li key={folder}>
            <div>
              <code>{visibleLine(folder)}</code>
              <small>{t('mode.label', { name: t(`mode.${mode}`) })}</small>
            </div>
            <Button onClick={() => run(() => engine.call('folderMode.revoke', { folder }))}>
              {t('folderMode.revoke')}
            </Button>
          </li>
        ))}
      </ul>
    </>
  );
});
