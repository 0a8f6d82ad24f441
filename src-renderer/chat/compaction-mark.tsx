import { FoldVertical } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { ChatItem } from '../../core/view-models/types';
import { formatNumber, t } from '../app/language';
import { Disclosure } from './disclosure';
import { Markdown } from './markdown';

/** The spot from which the model no longer sees all that stands above. */
export const CompactionMark = observer(function CompactionMark({
  item,
}: {
  item: Extract<ChatItem, { kind: 'compaction' }>;
}): ReactElement {
  const sizes = t('compacted.sizes', { before: formatNumber(item.before), after: formatNumber(item.after) });
  const summary = (
    <>
      <span>{t(`compacted.${item.method}`)}</span>
      <small>{sizes}</small>
    </>
  );

  return (
    <div className="compaction">
      <Disclosure icon={<FoldVertical />} summary={summary}>
        <p className="muted">{t(item.summary ? 'compacted.hint' : 'compacted.trimHint')}</p>
        {item.method === 'summary' ? (
          <Markdown text={item.summary} />
        ) : (
          item.summary && <pre>{item.summary}</pre>
        )}
      </Disclosure>
    </div>
  );
});
