import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { FolderSettings } from '../../core/view-models/types';
import { attempt } from '../app/actions';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';

/** A config full of unknown keys must not push the composer off the screen. */
const MAX_WARNINGS = 3;

/** What the user should know about the folder and its config before they send. */
export const FolderNotices = observer(function FolderNotices(props: {
  path: string | null;
  folder: FolderSettings;
}): ReactElement {
  const { path, folder } = props;
  const { problem, warnings, untrusted } = folder;

  return (
    <>
      {problem && (
        <ProblemCard problem={problem.remedy === 'folder' ? problem : { ...problem, remedy: 'retry' }}>
          <Button onClick={() => attempt(engine.call('config.reload', {}))}>{t('action.checkAgain')}</Button>
        </ProblemCard>
      )}
      {warnings.length > 0 && (
        <Callout tone="warn" text={warnings.slice(0, MAX_WARNINGS).map(say).join(' ')} />
      )}
      {untrusted && path && (
        <Callout tone="info" text={say(untrusted.message)}>
          <Button
            onClick={() => attempt(engine.call('folder.trust', { path, fingerprint: untrusted.fingerprint }))}
          >
            {t('folder.trust')}
          </Button>
        </Callout>
      )}
    </>
  );
});
