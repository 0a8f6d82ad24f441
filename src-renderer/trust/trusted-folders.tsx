import { ChevronRight } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { TrustedFolder } from '../../core/view-models/types';
import { visibleLine } from '../../resources/translations/visible-text';
import { ui } from '../app/client-state';
import { engine } from '../app/connection';
import { folderName, say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { ReviewButton } from './trust-dialog';
import { TrustGroups } from './trust-groups';
import { useReview } from './use-review';

/** The folders that the user has decided about, and the one on screen, each with its own settings and rules. */
export const TrustedFolders = observer(function TrustedFolders(): ReactElement {
  return (
    <>
      <h4>
        {t('trust.folders')}
        <small>{t('trust.folders.hint')}</small>
      </h4>
      {ui.openSession === null ? <List open={ui.newSession.workspace} /> : <InSession id={ui.openSession} />}
    </>
  );
});

const InSession = observer(function InSession({ id }: { id: string }): ReactElement {
  return <List open={useView('session', id).state?.workspace ?? null} />;
});

const List = observer(function List({ open }: { open: string | null }): ReactElement {
  const view = useView('trustedFolders', open ?? '', { keepsPrevious: true });
  if (!view.state) return <Placeholder view={view} />;

  return (
    <ul className="settings-list" aria-label={t('trust.folders')}>
      {view.state.rows.length === 0 && <li className="muted">{t('trust.noFolders')}</li>}
      {view.state.rows.map((row) => (
        <Row key={row.folder} row={row} />
      ))}
    </ul>
  );
});

const Row = observer(function Row({ row }: { row: TrustedFolder }): ReactElement {
  const { folder, hasTrust, status, problem: unreadable } = row;
  const [isOpen, setOpen] = useState(false);
  const { run, isBusy, problem } = useAction();

  return (
    <li className="trusted-folder">
      <button type="button" className="trusted-open" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight />
        <span className="settings-name">
          {visibleLine(folderName(folder))}
          {status && <span className="badge">{t(`trust.status.${status}`)}</span>}
        </span>
        <small>{visibleLine(unreadable ? say(unreadable.message) : folder)}</small>
      </button>
      {(status === 'waiting' || status === 'changed') && <ReviewButton path={folder} />}
      {hasTrust && (
        <Button disabled={isBusy} onClick={() => run(() => engine.call('folder.distrust', { path: folder }))}>
          {t('trust.takeBack')}
        </Button>
      )}
      {isOpen && <OwnSettings key={status} folder={folder} />}
      {problem && <ProblemCard problem={problem} />}
    </li>
  );
});

const OwnSettings = observer(function OwnSettings({ folder }: { folder: string }): ReactElement {
  const review = useReview(folder);
  const { grants = [], limits = [], isTooLong } = review.state ?? {};
  const groups = [...grants, ...limits];

  return (
    <section className="trusted-settings">
      <TrustGroups groups={groups} />
      {groups.length === 0 && (
        <Placeholder view={review} empty={t(isTooLong ? 'trust.tooLong' : 'trust.nothing')} />
      )}
    </section>
  );
});
