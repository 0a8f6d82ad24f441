import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { FileDiff } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { Scrollable } from './code-block';
import { languageOfFile, useHighlight } from './use-highlight';

interface Line {
  number: number | '';
  kind: 'same' | 'added' | 'removed' | 'gap';
  text: string;
}

const SIGNS: Record<Line['kind'], string> = { same: '', added: '+', removed: '−', gap: '' };
const KINDS: Record<string, Line['kind'] | undefined> = { '+': 'added', '-': 'removed' };

/** Text whose lines read `NUMBER|text`, as a tool gives a file. */
export function FileView({ path, text }: { path: string; text: string }): ReactElement {
  const lines = text.split('\n').map((line): Line => {
    const [, number, rest = ''] = /^(\d+)\|([^]*)$/.exec(line) ?? [];
    return number
      ? { number: Number(number), kind: 'same', text: rest }
      : { number: '', kind: 'gap', text: line };
  });
  return <Lines path={path} lines={lines} />;
}

export const DiffView = observer(function DiffView({
  path,
  diff,
}: {
  path: string;
  diff: FileDiff;
}): ReactElement {
  const lines: Line[] = [];

  for (const hunk of diff.hunks) {
    let { oldStart: before, newStart: after } = hunk;
    if (lines.length > 0) lines.push({ number: '', kind: 'gap', text: '⋯' });

    for (const line of hunk.lines) {
      const kind = KINDS[line.charAt(0)] ?? 'same';
      lines.push({ number: kind === 'removed' ? before : after, kind, text: visibleText(line.slice(1)) });
      if (kind !== 'added') before++;
      if (kind !== 'removed') after++;
    }
  }

  if (diff.omitted > 0)
    lines.push({ number: '', kind: 'gap', text: t('diff.omitted', { count: diff.omitted }) });
  if (lines.length === 0) lines.push({ number: '', kind: 'gap', text: t('diff.none') });
  return <Lines path={path} lines={lines} />;
});

export function ChangeSize({ added, removed }: { added: number; removed: number }): ReactElement {
  return (
    <span className="change-size">
      <span className="tone-good">+{added}</span> <span className="tone-bad">−{removed}</span>
    </span>
  );
}

function Lines({ path, lines }: { path: string; lines: Line[] }): ReactElement {
  const coloured = useHighlight(
    lines.map((line) => (line.kind === 'gap' ? '' : line.text)).join('\n'),
    languageOfFile(path),
  );

  return (
    <div className="code code-bounded">
      <Scrollable>
        {lines.map(({ number, kind, text }, index) => (
          <div key={index} className={`line line-${kind}`}>
            <span className="line-number">{number}</span>
            <span className="line-sign">{SIGNS[kind]}</span>
            <span className="line-text">{kind === 'gap' ? text : coloured[index]}</span>
          </div>
        ))}
      </Scrollable>
    </div>
  );
}
