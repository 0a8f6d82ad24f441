import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Attempt, ChangedFile } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { formatNumber, t } from '../app/language';
import { useAnswerTo } from '../app/use-answer-to';
import { FILE_LOOKS, FileSize } from '../changes/file-look';
import { Disclosure } from '../chat/disclosure';
import { DiffView } from '../code/file-view';
import { Placeholder } from '../controls/placeholder';

/** With more files than this, the list is the better overview. */
const OPEN_UP_TO = 3;

interface Props {
  id: string;
  attempt: Attempt;
}

/** What Keep would do to the folder. */
export const AttemptChanges = observer(function AttemptChanges({ id, attempt }: Props): ReactElement {
  const { changes } = attempt;
  if (!changes?.total)
    return <p className="attempt-note">{t(changes ? 'board.noChanges' : 'board.notYet')}</p>;

  const { files, total, changedTests } = changes;
  const row = (file: ChangedFile): ReactElement => {
    const [Icon, tone] = FILE_LOOKS[file.kind];
    const summary = (
      <>
        <code className="truncate call-subject" title={visibleText(file.name)}>
          {visibleText(file.name)}
        </code>
        <FileSize size={file.size} />
      </>
    );
    return (
      <Disclosure
        key={file.path}
        icon={<Icon className={tone} aria-label={t(`changes.${file.kind}`)} />}
        summary={summary}
        startsOpen={total <= OPEN_UP_TO || changedTests.includes(file.name)}
      >
        <FileChange id={id} attempt={attempt} file={file} />
      </Disclosure>
    );
  };

  const isTest = (file: ChangedFile): boolean => changedTests.includes(file.name);
  return (
    <div className="attempt-scroll attempt-changes">
      {[...files.filter(isTest), ...files.filter((file) => !isTest(file))].map(row)}
      {total > files.length && (
        <p className="quiet-line">{t('changes.more', { count: formatNumber(total - files.length) })}</p>
      )}
    </div>
  );
});

const FileChange = observer(function FileChange(props: Props & { file: ChangedFile }): ReactElement {
  const { id, attempt, file } = props;
  const answer = useAnswerTo(`${attempt.session}/${attempt.steps}/${file.path}`, () =>
    engine.call('compare.diff', { id, attempt: attempt.session, path: file.path }),
  );
  const review = answer.state?.review;

  if (review?.diff) return <DiffView path={file.name} diff={review.diff} />;
  if (file.from) return <p className="muted">{t('changes.movedFrom', { name: visibleText(file.from) })}</p>;
  return <Placeholder view={answer} empty={t(review?.isBinary ? 'changes.binary' : 'board.noLines')} />;
});
