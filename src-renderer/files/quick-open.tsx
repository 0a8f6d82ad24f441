import { observer } from 'mobx-react-lite';
import { useRef, useState, type ReactElement } from 'react';
import { visibleLine } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAnswerTo } from '../app/use-answer-to';
import { useView } from '../app/use-view';
import { Placeholder } from '../controls/placeholder';
import { showSheet } from '../palette/action-table';
import { SearchSheet, type Entry } from '../palette/search-sheet';
import { showFile } from '../workbench/workbench-state';

/** Finds a file by name, with the search behind @-mentions. `name:12` opens it at that line. */
export const QuickOpen = observer(function QuickOpen({ id }: { id: string }): ReactElement {
  const [text, setText] = useState('');
  const hasListed = useRef(false);
  const folder = useView('session', id).state?.workspace;
  const [, query = '', line] = /^([^]*?)(?::(\d{0,9}))?$/.exec(text) ?? [];

  const found = useAnswerTo(JSON.stringify([folder === undefined, folder, query]), async () => {
    if (folder === undefined) return undefined;
    const isFresh = !hasListed.current;
    hasListed.current = true;
    return engine.call('files.search', { id, folder, query, isFresh });
  });

  const entries = (found.state?.matches ?? []).map(({ path }, index): Entry => {
    const nameAt = path.lastIndexOf('/', path.length - 2) + 1;
    return {
      id: `file-${index}`,
      group: t('tree.title'),
      label: visibleLine(path.slice(nameAt)),
      aside: <span className="muted truncate">{visibleLine(path.slice(0, nameAt))}</span>,
      run: () => {
        showSheet(null);
        showFile(id, { path, line: Number(line) || undefined });
      },
    };
  });

  return (
    <SearchSheet
      label={t('tree.quickOpen')}
      hint={t('tree.search')}
      text={text}
      entries={entries}
      isStale={found.isStale || folder === undefined}
      onType={setText}
    >
      {entries.length === 0 && <Placeholder view={found} empty={t('tree.noMatch')} />}
    </SearchSheet>
  );
});
