import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { DiscoveryReport } from '../../../core/view-models/types';
import { engine } from '../../app/connection';
import { t } from '../../app/language';
import { useAnswerTo } from '../../app/use-answer-to';
import { DiffView } from '../../code/file-view';
import { Placeholder } from '../../controls/placeholder';

/** One file of a report's change. Its diff is fetched when it is opened. */
export const ReportFile = observer(function ReportFile(props: {
  id: string;
  file: DiscoveryReport['files'][number];
  startsOpen: boolean;
}): ReactElement {
  const { path, from, kind } = props.file;
  const [isOpen, setOpen] = useState(props.startsOpen);

  return (
    <details
      className="discovery-file"
      open={isOpen}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <span className="mono">{from ? `${from} → ${path}` : path}</span> {t(`discovery.file.${kind}`)}
      </summary>
      {isOpen && <FileChange id={props.id} path={path} />}
    </details>
  );
});

const FileChange = observer(function FileChange({ id, path }: { id: string; path: string }): ReactElement {
  const answer = useAnswerTo(`${id}/${path}`, () => engine.call('discovery.diff', { id, path }));
  const diff = answer.state?.diff;
  return diff ? (
    <DiffView path={path} diff={diff} />
  ) : (
    <Placeholder view={answer} empty={t('discovery.noDiff')} />
  );
});
