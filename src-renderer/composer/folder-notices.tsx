import { action, observable } from 'mobx';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { FolderSettings } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { attempt } from '../app/actions';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { ReviewButton } from '../trust/trust-dialog';

/** A config full of unknown keys must not push the composer off the screen. */
const MAX_WARNINGS = 3;

/** The offers of trust that the user has put off. They come again when the settings change, or the window reopens. */
const postponed = observable.set<string>();

/** What the user should know about the folder and its config before they send. */
export const FolderNotices = observer(function FolderNotices(props: {
  path: string | null;
  folder: FolderSettings;
}): ReactElement {
  const { path, folder } = props;
  const { problem, warnings, untrusted } = folder;
  const offer = `${path} ${untrusted?.fingerprint}`;
  const postpone = action(() => void postponed.add(offer));

  return (
    <>
      {problem && (
        <ProblemCard problem={problem.remedy === 'folder' ? problem : { ...problem, remedy: 'retry' }}>
          <Button onClick={() => attempt(engine.call('config.reload', {}))}>{t('action.checkAgain')}</Button>
        </ProblemCard>
      )}
      {warnings.length > 0 && (
        <Callout tone="warn" text={warnings.slice(0, MAX_WARNINGS).map(say).map(visibleText).join(' ')} />
      )}
      {untrusted && path && !postponed.has(offer) && (
        <Callout tone="info" text={t('trust.offer')}>
          <Button look="quiet" onClick={postpone}>
            {t('trust.notNow')}
          </Button>
          <ReviewButton path={path} onNotNow={postpone} />
        </Callout>
      )}
    </>
  );
});
