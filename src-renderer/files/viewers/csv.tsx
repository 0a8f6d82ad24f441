import { observer } from 'mobx-react-lite';
import { useMemo, type ReactElement } from 'react';
import { parseTable } from '../../../core/documents/tables/parse-table';
import { formatNumber, t } from '../../app/language';
import { editOf } from '../file-drafts';
import type { ViewerProps } from '../viewer-table';
import { Grid } from './grid';
import { useText } from './use-text';

export const CsvViewer = observer(function CsvViewer(props: ViewerProps): ReactElement {
  const { id, name, turn } = props.file;
  const { part, instead, foot } = useText(props);
  const text = (turn ? undefined : editOf(id, name)?.text) ?? part?.text ?? '';
  const table = useMemo(() => parseTable(text), [text]);
  const count = table.rows.length;

  if (!part) return instead;
  if (count === 0) return <p className="files-note">{t('viewer.noRows')}</p>;

  return (
    <>
      <Grid
        key={part.part}
        label={name}
        table={table}
        hasHeader={part.part === 0}
        firstRow={part.firstLine}
        onSelect={props.onSelect}
      />
      {foot(t('viewer.rows', { count: count === 1 ? 1 : formatNumber(count) }))}
    </>
  );
});
