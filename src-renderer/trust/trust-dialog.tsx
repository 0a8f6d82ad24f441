import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { createPortal } from 'react-dom';
import { visibleLine } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { Callout } from '../controls/callout';
import { Modal } from '../controls/modal';
import { Placeholder } from '../controls/placeholder';
import { TrustGroups } from './trust-groups';
import { useReview } from './use-review';

interface Props {
  path: string;
  onNotNow?: () => void;
}

/** The only way to trust a folder in a window: it opens the list of what that grants. */
export const ReviewButton = observer(function ReviewButton({ path, onNotNow }: Props): ReactElement {
  const [reviewed, setReviewed] = useState<string>();
  const [reading, setReading] = useState(0);
  const close = (): void => setReviewed(undefined);

  return (
    <>
      <Button onClick={() => setReviewed(path)}>{t('trust.review')}</Button>
      {reviewed === path &&
        createPortal(
          <Modal title={t('trust.title')} className="trust" onClose={close}>
            <Review
              key={reading}
              path={path}
              onNotNow={onNotNow}
              onClose={close}
              onReadAgain={() => setReading(reading + 1)}
            />
          </Modal>,
          document.body,
        )}
    </>
  );
});

/** The buttons come after the list and scroll with it, so that nobody reaches Trust without passing every entry. */
const Review = observer(function Review(
  props: Props & Record<'onClose' | 'onReadAgain', () => void>,
): ReactElement {
  const { path, onNotNow, onClose, onReadAgain } = props;
  const review = useReview(path);
  const { run, isBusy, problem } = useAction();
  if (!review.state) return <Placeholder view={review} />;

  const { grants, notes, fingerprint, isTooLong } = review.state;
  const notNow = (): void => {
    onClose();
    onNotNow?.();
  };

  return (
    <div className="trust-body">
      <p>
        <code className="trust-path">{visibleLine(path)}</code>
        {!isTooLong && t('trust.intro')}
      </p>
      <TrustGroups groups={grants} />
      <ul className="trust-notes">
        {notes.map((note) => (
          <li key={note.key}>{say(note)}</li>
        ))}
      </ul>

      {problem && (
        <Callout tone="bad" text={say(problem.message)}>
          <Button onClick={onReadAgain}>{t('trust.showAgain')}</Button>
        </Callout>
      )}
      <footer>
        <small>{!isTooLong && t('trust.takeBackHint')}</small>
        <Button onClick={notNow}>{t('trust.notNow')}</Button>
        {!isTooLong && (
          <Button
            look="primary"
            disabled={isBusy || problem !== undefined}
            onClick={() => run(() => engine.call('folder.trust', { path, fingerprint }).then(onClose))}
          >
            {t('folder.trust')}
          </Button>
        )}
      </footer>
    </div>
  );
});
