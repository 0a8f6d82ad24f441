import { observer } from 'mobx-react-lite';
import type { ReactElement, ReactNode } from 'react';
import type { FileDiff } from '../../core/view-models/types';
import { remarkOn } from '../../resources/translations/document-diff';
import { t } from '../app/language';
import { Scrollable } from './code-block';
import { linesOf, SIGNS } from './diff-lines';
import { markedPassages, placeColumn, sectionOf, shortPlace } from './passage-text';
import { languageOfFile, useHighlight } from './use-highlight';

interface Line {
  number: number | '';
  kind: 'same' | 'added' | 'removed' | 'gap';
  text: string;
  /** For a passage of a document: its place, and its text as it is shown. */
  where?: string;
  content?: ReactNode;
}

interface FileProps {
  path: string;
  /** Buttons for the corner. */
  actions?: ReactNode;
}

/** Text whose lines read `NUMBER|text`, as a tool gives a file. */
export function FileView({ text, ...file }: FileProps & { text: string }): ReactElement {
  const lines = text.split('\n').map((line): Line => {
    const [, number, rest = ''] = /^(\d+)\|([^]*)$/.exec(line) ?? [];
    return number
      ? { number: Number(number), kind: 'same', text: rest }
      : { number: '', kind: 'gap', text: line };
  });
  return <Lines {...file} lines={lines} />;
}

export const DiffView = observer(function DiffView({
  diff,
  ...file
}: FileProps & { diff: FileDiff }): ReactElement {
  const gap: Line = { number: '', kind: 'gap', text: '⋯' };
  const lines = diff.hunks.flatMap((hunk, index): Line[] => {
    const own = linesOf(hunk);
    const marked = hunk.places && markedPassages(own);
    const text = sectionOf(hunk) ?? (index > 0 ? gap.text : '');
    return [
      ...(text ? [{ ...gap, text }] : []),
      ...own.map((line, at) => ({ ...line, content: marked?.[at] })),
    ];
  });

  const remark = remarkOn(diff);
  if (remark) lines.unshift({ ...gap, text: t(remark) });
  if (diff.omitted > 0)
    lines.push({ number: '', kind: 'gap', text: t('diff.omitted', { count: diff.omitted }) });
  if (lines.length === 0) lines.push({ number: '', kind: 'gap', text: t('diff.none') });
  return <Lines {...file} lines={lines} />;
});

export function ChangeSize({ added, removed }: { added: number; removed: number }): ReactElement {
  return (
    <span className="change-size">
      <span className="tone-good">+{added}</span> <span className="tone-bad">−{removed}</span>
    </span>
  );
}

const Lines = observer(function Lines({ path, actions, lines }: FileProps & { lines: Line[] }): ReactElement {
  const places = lines.flatMap(({ where }) => where ?? []);
  const coloured = useHighlight(
    lines.map((line) => (line.kind === 'gap' ? '' : line.text)).join('\n'),
    languageOfFile(path),
  );

  return (
    <div className={`code code-bounded ${places.length > 0 ? 'passages' : ''}`} style={placeColumn(places)}>
      {actions && <div className="code-head">{actions}</div>}
      <Scrollable>
        {lines.map(({ number, kind, text, where, content }, index) => (
          <div key={index} className={`line line-${kind}`}>
            <span className="line-number">{where === undefined ? number : shortPlace(where)}</span>
            <span className="line-sign">{SIGNS[kind]}</span>
            <span className="line-text">{kind === 'gap' ? text : (content ?? coloured[index])}</span>
          </div>
        ))}
      </Scrollable>
    </div>
  );
});
