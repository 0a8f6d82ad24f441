import { Download, File } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { MadeFiles } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { attempt, showInspector } from '../app/actions';
import { folderName, formatNumber, t } from '../app/language';
import { settings } from '../app/use-view';
import { openFile } from '../code/file-actions';
import { Button } from '../controls/button';

/** The files that a call created, each a click away. */
export const MadeFileList = observer(function MadeFileList(props: {
  sessionId: string;
  made: MadeFiles;
}): ReactElement {
  const { paths, count } = props.made;
  const isDesktop = settings.state?.isDesktop;

  return (
    <div className="made-files">
      {paths.map((path) => {
        const name = visibleText(folderName(path));
        return (
          <Button
            key={path}
            icon={isDesktop ? File : Download}
            title={visibleText(path)}
            aria-label={t(isDesktop ? 'open.named' : 'open.downloadNamed', { name })}
            onClick={() => attempt(openFile(props.sessionId, path))}
          >
            <span className="truncate">{name}</span>
          </Button>
        );
      })}
      {count > paths.length && (
        <Button look="quiet" onClick={() => showInspector('changes')}>
          {t('changes.more', { count: formatNumber(count - paths.length) })}
        </Button>
      )}
    </div>
  );
});
